//! The standings as a table: with each player's latest scores, or as a crosstable in a round robin.

use std::cmp::Ordering;

use crate::protocol::{
    EntrantActivity, Points, Standing, Standings, StandingsView, TournamentFormat, TournamentStatus,
};
use crate::ui::prelude::*;
use crate::ui::widgets::{Centered, Footer, Listing, Selection};

const NAME: u16 = 15;
const POINTS: u16 = 6;
const ACTIVITY: u16 = 9;
const TIE_BREAK: u16 = 9;
/// "12.5 then 10.25"
const TWO_TIE_BREAKS: u16 = 15;
const OWN_MARK: &str = " (you)";

pub(super) struct StandingsTable<'a> {
    pub(super) view: &'a StandingsView,
    pub(super) selection: &'a mut Selection,
    pub(super) focused: bool,
}

fn is_crosstable(standings: &Standings) -> bool {
    standings.card.plan.format == TournamentFormat::RoundRobin
        && standings.card.status != TournamentStatus::Open
}

/// Ranks can be shared, so a crosstable's rows and columns have letters.
fn letter(row: usize) -> char {
    ('a'..='z').chain('A'..='Z').nth(row).unwrap_or(' ')
}

/// With the space before it. Where a pair meets several times, a total such as 1½ needs one more column.
fn cell_width(standings: &Standings) -> usize {
    if standings.card.plan.cycles > 1 { 3 } else { 2 }
}

fn crosstable_width(standings: &Standings) -> u16 {
    if is_crosstable(standings) { (cell_width(standings) * standings.players.len() + 1) as u16 } else { 0 }
}

/// The length of a player's bar, if the leader's has `longest` columns.
pub(super) fn bar_length(standings: &Standings, standing: &Standing, longest: u16) -> usize {
    let best = standings.players.first().map_or(0, |leader| leader.points.0);
    (u64::from(longest) * standing.points.0 / best.max(1)) as usize
}

pub(super) fn activity_word(standings: &Standings, row: usize, look: Look) -> Line<'static> {
    let standing = &standings.players[row];
    if standings.has_bye(row) && standing.activity != EntrantActivity::Away {
        return Line::styled("sits out", look.muted);
    }
    let style = match standing.activity {
        EntrantActivity::Playing => look.accent,
        EntrantActivity::Ready => look.good,
        _ => look.muted,
    };
    Span::styled(standing.activity.word(), style).into()
}

/// "0", "½", "1", "1½" and so on.
fn in_halves(halves: u64, look: Look) -> String {
    let whole = if halves == 1 { String::new() } else { (halves / 2).to_string() };
    whole + if halves % 2 == 1 { look.pick("½", "=") } else { "" }
}

impl StandingsTable<'_> {
    /// With its border, and the whole of a crosstable.
    pub(super) fn least_width(standings: &Standings) -> u16 {
        NAME + POINTS + crosstable_width(standings).max(10) + 17
    }
}

fn crosstable_row(standings: &Standings, row: usize, look: Look) -> Line<'static> {
    let in_match = standings.players[row].in_match;
    let cell = |(other, standing): (usize, &Standing)| {
        let (text, style) = match standings.players[row].crosstable.get(other).copied().flatten() {
            _ if other == row => (look.glyphs.shade.to_owned(), look.border),
            _ if in_match.is_some() && in_match == standing.in_match => {
                (look.glyphs.dot.to_owned(), look.accent)
            }
            Some(meetings) => {
                let style = match meetings.own_halves.cmp(&meetings.matches) {
                    Ordering::Less => look.bad,
                    Ordering::Equal => look.text,
                    Ordering::Greater => look.good,
                };
                (in_halves(meetings.own_halves, look), style)
            }
            None => (look.glyphs.separator.to_owned(), look.faint),
        };
        Span::styled(format!("{text:>width$}", width = cell_width(standings)), style)
    };
    let label = Span::styled(letter(row).to_string(), look.faint);
    std::iter::once(label).chain(standings.players.iter().enumerate().map(cell)).collect()
}

fn latest_scores(standing: &Standing, format: TournamentFormat, width: u16, look: Look) -> Line<'static> {
    let win = if format == TournamentFormat::Arena { 2 * Points::ONE.0 } else { Points::ONE.0 };
    let score = |points: &Option<Points>| {
        let Some(points) = points else { return Span::styled(" -", look.faint) };
        let style = match points.0.cmp(&win) {
            _ if points.0 == 0 => look.faint,
            Ordering::Less => look.text,
            Ordering::Equal => look.good,
            Ordering::Greater => look.notable,
        };
        Span::styled(format!(" {}", in_halves(points.0 / Points::HALF.0, look)), style)
    };
    standing
        .latest
        .iter()
        .skip(standing.latest.len().saturating_sub(usize::from(width / 2)))
        .map(score)
        .collect()
}

impl StatefulWidget for StandingsTable<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let standings = &*self.view.standings;
        let you = self.view.you;
        let players = &standings.players;
        let has_begun = standings.card.status != TournamentStatus::Open;
        if players.is_empty() {
            return Centered(Text::styled("Nobody has entered yet.", look.muted)).render(area, buf);
        }
        // The columns are given room in this order, and a name gives way to a crosstable.
        let rank = players.len().to_string().columns() + 1;
        let points = if has_begun { POINTS } else { 0 };
        let bots = players.iter().filter(|standing| standing.is_bot);
        let marked_name = bots.map(|bot| bot.name.as_str().columns() + bot.bot_mark().columns()).max();
        let least_name = marked_name.unwrap_or(0).max(if area.width < 50 { 10 } else { NAME + 2 });
        let mut room = area.width.saturating_sub(2 + rank + 1 + least_name + 1 + points);
        let mut take = |least: u16, most: u16| {
            let given = if room > least { most.min(room - 1) } else { 0 };
            room -= given + u16::from(given > 0);
            given
        };
        let crosstable = take(crosstable_width(standings), crosstable_width(standings));
        let has_activity = !standings.card.status.is_over();
        let activity = take(ACTIVITY, if has_activity { ACTIVITY } else { 0 });
        let has_latest = has_begun && crosstable == 0;
        let longest = players.iter().map(|standing| 2 * standing.latest.len() as u16).max().unwrap_or(0);
        let widest_latest = if has_latest { longest.max(8) } else { 0 };
        let is_swiss = standings.card.plan.format == TournamentFormat::Swiss;
        let widest_tie_break = if is_swiss { TWO_TIE_BREAKS } else { TIE_BREAK };
        let (latest, tie_break);
        // At the end, the tie-break says why the places are as they are.
        if standings.card.status == TournamentStatus::Finished {
            tie_break = take(TIE_BREAK, widest_tie_break);
            latest = take(6, widest_latest);
        } else {
            latest = take(6, widest_latest);
            tie_break = take(TIE_BREAK, if has_begun { widest_tie_break } else { 0 });
        }
        let results = crosstable + latest;
        let bar = take(16, if has_begun { u16::MAX } else { 0 });
        let name_width = least_name + room;

        let row = |index: usize| {
            let standing = &players[index];
            let is_placed = standing.is_placed();
            let number = if has_begun { standing.rank } else { index + 1 };
            let streak = if standing.on_streak { format!(" {}", look.glyphs.star) } else { String::new() };
            let bot_mark = Span::styled(standing.bot_mark(), look.accent);
            let name = if you == Some(index) {
                // Players know their own name, so it gives way to the mark.
                let marks = Span::styled(streak + OWN_MARK, look.notable);
                let room = name_width.saturating_sub(marks.columns());
                ellipsize(Span::styled(standing.name.as_str(), look.key) + bot_mark, room, look) + marks
            } else {
                Span::styled(standing.name.as_str(), look.text)
                    + bot_mark
                    + Span::styled(streak, look.notable)
            };
            let length = bar_length(standings, standing, bar);
            let tie_break_text = Some(standings.tie_break_of(standing))
                .filter(|text| text.columns() <= tie_break)
                .unwrap_or_else(|| standing.tie_break.to_string());
            [
                Line::styled(format!("{number} "), if is_placed { look.notable } else { look.muted })
                    .right_aligned(),
                name,
                Line::styled(standing.points.to_string(), look.strong).right_aligned(),
                if crosstable > 0 {
                    crosstable_row(standings, index, look)
                } else {
                    latest_scores(standing, standings.card.plan.format, results, look)
                },
                Line::styled(tie_break_text, look.muted).right_aligned(),
                Line::styled(
                    look.glyphs.heavy_line.horizontal.repeat(length),
                    if is_placed { look.gold.ink } else { look.accent },
                ),
                activity_word(standings, index, look).right_aligned(),
            ]
        };
        let above = match crosstable {
            0 => " Latest".to_owned(),
            _ => (0..players.len()).fold(" ".to_owned(), |above, row| {
                format!("{above}{:>width$}", letter(row), width = cell_width(standings))
            }),
        };
        let right = |text| Line::from(text).right_aligned();
        let header = [
            right("# "),
            "Player".into(),
            right("Points"),
            above.into(),
            right("Tie-break"),
            "".into(),
            "".into(),
        ];
        let widths = [
            Length(rank),
            Min(0),
            Length(points),
            Length(results),
            Length(tie_break),
            Length(bar),
            Length(activity),
        ];
        let own = you.filter(|_| players.len() >= area.height.into());
        let own = own.map(|index| Footer { cells: row(index), index: Some(index) });
        Listing::new(self.selection, players.len(), widths, row)
            .header(header)
            .footer(own)
            .focused(self.focused)
            .render(area, buf, ui);
    }
}
