//! A tournament's page as a widget, from a phone to a projector.

use std::time::Duration;

use ratatui::layout::Size;

use super::podium::Podium;
use super::rows::StandingsTable;
use super::standings::StandingsPage;
use super::wall::{Grid, Wall};
use crate::protocol::{Entrance, EntrantActivity, Standing, TournamentFormat, TournamentStatus, words};
use crate::ui::boards;
use crate::ui::prelude::*;
use crate::ui::table::clock::to_next_second;
use crate::ui::table::preview::MatchPreview;
use crate::ui::widgets::{BlockText, Centered, Letters, QrCode};

/// A longer wait is told in words.
const LONGEST_COUNTDOWN: Duration = Duration::from_hours(10);
/// Deadlines that are this close are told as one.
const SAME_DEADLINE: Duration = Duration::from_secs(2);
const NARROWEST_PANEL: u16 = 26;
/// On a projector, what stands beside the table has room for the code in large letters.
const WALL_PANEL: u16 = 60;
/// The code in large letters, with a line above it.
const CODE_ROWS: u16 = 8;
/// How long a projector shows each page of a field that does not fit.
const PAGE_TIME: Duration = Duration::from_secs(8);

/// A sentence to append, on the first of these players whom the round will stop waiting for.
fn first_deadline(awaited: &[Standing]) -> String {
    let Some(left) = awaited.iter().filter_map(|row| row.awaited_for).min() else { return String::new() };
    let is_first = |row: &&Standing| row.awaited_for.is_some_and(|own| own <= left + SAME_DEADLINE);
    let first: Vec<_> = awaited.iter().filter(is_first).cloned().collect();
    let whose = if first.len() < awaited.len() {
        format!(" for {}", Standing::names(&first, 4))
    } else {
        String::new()
    };
    format!(" Time left{whose}: {}.", words::clock(left))
}

impl StandingsPage {
    /// "12:40", and what that is the time until. It asks for the frame of its next second.
    fn countdown(&self, ui: &mut Ui) -> Option<(String, &'static str)> {
        let card = &self.view.standings.card;
        let (time, what) = match (card.status, card.next_round) {
            (TournamentStatus::Open, _) => (card.due?, "to go"),
            (TournamentStatus::Running, Some(start)) => (start, "to the next round"),
            (TournamentStatus::Running, None) => (card.due?, "left"),
            (TournamentStatus::Finished | TournamentStatus::Cancelled, _) => return None,
        };
        let left = words::until(time);
        (left < LONGEST_COUNTDOWN).then(|| {
            ui.wake_at(ui.now + to_next_second(left));
            (words::clock(left), what)
        })
    }

    /// What the player, or else the organiser, should know now.
    fn advice(&self, is_small: bool, world: &World) -> Option<Line<'static>> {
        let look = world.look;
        let standings = &self.view.standings;
        let card = &standings.card;
        let tie_break_note = || standings.tie_break_note(standings.podium().flatten().chain(self.own()));
        let text = match (card.status, self.own().map(|own| own.activity)) {
            (TournamentStatus::Cancelled, _) => return None,
            (TournamentStatus::Finished, _) => {
                let place = self.own().map(|own| match standings.podium().next() {
                    Some([winner]) if winner == own => "You have won!".to_owned(),
                    _ => format!("You are in place {} of {}.", own.rank, card.entrants),
                });
                place
                    .into_iter()
                    .chain(card.why_ended_early())
                    .chain(tie_break_note())
                    .reduce(|one, other| format!("{one} {other}"))?
            }
            (_, None) if self.view.is_removed && !self.view.may_run => words::REMOVED.to_owned(),
            (TournamentStatus::Open, None) if self.view.may_run => {
                "When everybody is in, press S.".to_owned()
            }
            (_, activity @ (None | Some(EntrantActivity::Ready)))
                if let Some(rounds) = card.rounds.filter(|_| card.next_round.is_some()) =>
            {
                let advice = if activity.is_some() { " Wait here for your next match." } else { "" };
                // In a small window it would push the table out.
                let note =
                    tie_break_note().filter(|_| !is_small).map(|note| format!(" {note}")).unwrap_or_default();
                format!("Round {} of {} is over.{advice}{note}", rounds.current, rounds.total)
            }
            // The organiser's screen may be on a wall, where others would take a key as meant for them.
            (_, None) if self.view.may_run => self.holdup()?,
            (_, None) => return self.is_open().then(|| Line::styled("Press E to enter.", look.notable)),
            (_, Some(EntrantActivity::Paused)) => "You are paused. Press E to play on.".to_owned(),
            (_, Some(EntrantActivity::Withdrawn)) if card.is_in_last_round() => {
                "You are withdrawn, and this is the last round.".to_owned()
            }
            (_, Some(EntrantActivity::Withdrawn)) if card.rounds.is_some() => {
                "You are withdrawn. Press E to play the next round.".to_owned()
            }
            (_, Some(EntrantActivity::Withdrawn)) => "You are out of this tournament.".to_owned(),
            (_, Some(EntrantActivity::Done)) => words::NO_MORE_MATCHES.to_owned(),
            (_, Some(EntrantActivity::Playing)) => {
                "Your match has begun. Pick your row, and press Enter.".to_owned()
            }
            _ if !card.plan.is_live() => "You are in. Your matches will wait in the lobby.".to_owned(),
            (TournamentStatus::Open, _) => {
                let own = self.own()?;
                let renaming = match world.welcome.entrance {
                    _ if own.is_name_fixed => "",
                    Entrance::Browser => " To change your name, choose Search and type name.",
                    Entrance::Ssh | Entrance::Local => " To change your name, type /name.",
                };
                format!("You are in as {}. Wait here for your first match.{renaming}", own.name)
            }
            (TournamentStatus::Running, _) if let Some(id) = self.own()?.in_match => {
                let is_awaited = |row: &&Standing| row.in_match == Some(id) && row.awaited_for.is_some();
                let awaited: Vec<_> = standings.players.iter().filter(is_awaited).cloned().collect();
                format!("Waiting for your opponent.{}", first_deadline(&awaited))
            }
            (TournamentStatus::Running, _) if standings.has_bye(self.view.you?) => {
                format!("{} Wait for the next.", words::BYE)
            }
            (TournamentStatus::Running, _) if card.rounds.is_some() => {
                "The next round starts when every match of this one is over.".to_owned()
            }
            (TournamentStatus::Running, _) => "Waiting until an opponent is free.".to_owned(),
        };
        let missed = self.view.you.and_then(|row| standings.missed_round_note(row));
        let text = match missed {
            Some(missed) => format!("{missed} {text}"),
            None => text,
        };
        Some(Line::styled(text, look.notable))
    }

    /// Who has been paired and is not connected.
    fn holdup(&self) -> Option<String> {
        let standings = &self.view.standings;
        let is_awaited = |row: &&Standing| row.in_match.is_some() && row.activity == EntrantActivity::Away;
        let awaited: Vec<_> = standings.players.iter().filter(is_awaited).cloned().collect();
        (standings.card.plan.is_live() && !awaited.is_empty()).then(|| {
            format!("Waiting for {} to connect.{}", Standing::names(&awaited, 4), first_deadline(&awaited))
        })
    }

    /// It has no border, which would be copied along with the line to share.
    fn heading(&self, area: Rect, progress: Option<String>, world: &World) -> Paragraph<'static> {
        let look = world.look;
        let card = &self.view.standings.card;
        let is_small = area.width < 60 || area.height < 20;
        let progress = progress.map(|progress| Span::styled(format!("  {progress}"), look.key));
        let room = area.width.saturating_sub(progress.as_ref().map_or(0, Measure::columns));
        let mut title = ellipsize(Span::styled(card.plan.title(), look.title), room, look);
        title.extend(progress);
        let mut text = Text::from(title);
        if !is_small || card.status == TournamentStatus::Open {
            text.push_line(Line::styled(
                format!("{}. By {}.", card.plan.summary(), card.organiser),
                look.muted,
            ));
        }
        // Once entry has closed, those who lose their connection still need the line, and look for it on the projector.
        let is_way_back = !self.is_open() && self.view.may_run && !card.status.is_over();
        let has_room = !is_small || (self.view.may_run && card.status == TournamentStatus::Open);
        if has_room && (self.is_open() || is_way_back) {
            text.extend(
                is_way_back.then(|| Line::styled("Entry is closed, but players can come back.", look.muted)),
            );
            let address = &world.welcome.address;
            if let Some(url) = address.join_url(card.code) {
                text.push_line(Span::styled("In a browser: ", look.muted) + Span::styled(url, look.key));
            }
            let reach = match () {
                () if address.loopback => "From this machine: ",
                () if is_way_back => "To come back: ",
                () => "To enter: ",
            };
            text.push_line(
                Span::styled(reach, look.muted) + Span::styled(address.join_line(card.code), look.key),
            );
        }
        text.extend(self.advice(is_small, world));
        if let Some(pass) = world.shown_pass().filter(|_| self.own().is_some() && !card.status.is_over()) {
            let (label, way_back) = match world.way_back().filter(|_| !is_small) {
                Some(line) => ("To come back: ", line),
                None => ("Your pass: ", pass.to_string()),
            };
            let hiding = Span::styled(if is_small { "" } else { " (Ctrl-P hides)" }, look.muted);
            text.push_line(Span::styled(label, look.muted) + Span::styled(way_back, look.key) + hiding);
        }
        wrapped(text)
    }

    fn scoring(&self) -> &'static str {
        match self.view.standings.card.plan.format {
            TournamentFormat::Arena => {
                "A win is 2 points and a draw is 1. After two wins in a row, you get double points for as long as you keep winning."
            }
            TournamentFormat::Swiss => {
                "A win is 1 point and a draw is half. In each round you meet somebody with about your score. If two players tie after a round, the one who met stronger opponents is ahead."
            }
            TournamentFormat::RoundRobin => {
                "A win is 1 point and a draw is half. If two players tie, the one who beat stronger opponents is ahead."
            }
        }
    }

    /// The link that enters it, while it takes entrants.
    fn link(&self, ui: &Ui) -> Option<String> {
        ui.world().welcome.address.join_url(self.view.standings.card.code).filter(|_| self.is_open())
    }

    /// Large enough to read from the back of a room, under the line or link that ends in it.
    fn render_code(&self, way_in: String, area: Rect, buf: &mut Buffer, look: Look) {
        let code = self.view.standings.card.code;
        let [line, large] = Layout::vertical([2, CODE_ROWS - 2]).flex(Flex::Center).areas(area);
        Line::styled(way_in, look.key).centered().render(line, buf);
        Letters { text: code.as_str(), style: look.accent, look }.render(large, buf);
    }

    /// Renders what stands beside the table, if anything fits, and returns the rest.
    fn render_aside(&self, area: Rect, is_wall: bool, buf: &mut Buffer, ui: &mut Ui) -> Rect {
        let standings = &*self.view.standings;
        let spare =
            area.width.saturating_sub(StandingsTable::least_width(standings) + 1).min(area.width * 2 / 5);
        // At the end and in a break there is no match to show, and the tie-breaks need the room.
        let is_between_matches = standings.card.status.is_over() || standings.card.next_round.is_some();
        if spare < NARROWEST_PANEL || is_between_matches {
            return area;
        }
        self.render_panel(area, spare, is_wall, buf, ui)
    }

    /// Fills a projector with the players. The panel beside them gives way if they need its room.
    fn render_wall(&self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let standings = &*self.view.standings;
        let status = standings.card.status;
        // Without the table's border and padding.
        let whole = Size::new(area.width.saturating_sub(4), area.height.saturating_sub(2));
        let beside_panel = Size::new(whole.width.saturating_sub(WALL_PANEL + 1), whole.height);
        let large = |room| Grid::large(standings, room).filter(|_| !look.ascii);
        let with_panel = match status {
            TournamentStatus::Open => large(beside_panel).or_else(|| Grid::plain(standings, beside_panel)),
            TournamentStatus::Running if large(whole).is_some() => large(beside_panel),
            TournamentStatus::Running => Grid::plain(standings, beside_panel),
            TournamentStatus::Finished | TournamentStatus::Cancelled => None,
        };
        let table =
            if with_panel.is_some() { self.render_panel(area, WALL_PANEL, true, buf, ui) } else { area };
        let grid = with_panel.or_else(|| large(whole)).or_else(|| Grid::plain(standings, whole));
        let grid = grid.unwrap_or_else(|| Grid::paged(standings, whole));

        let count = standings.players.len();
        let turns = (ui.now.saturating_duration_since(self.opened).as_secs() / PAGE_TIME.as_secs()) as u32;
        let shown = grid.page(count, turns as usize);
        let mut title = words::count(count, "entrant");
        if shown.len() < count {
            title += &format!(", {} to {}", shown.start + 1, shown.end);
            ui.wake_at(self.opened + PAGE_TIME * (turns + 1));
        }
        let inner = panel(title, true, look).surround(table, buf);
        Wall { view: &self.view, grid, shown }.render(inner, buf, ui);
    }

    /// Renders the top match, the code or the scoring in `spare` columns at the right, and returns the rest.
    fn render_panel(&self, area: Rect, spare: u16, is_wall: bool, buf: &mut Buffer, ui: &mut Ui) -> Rect {
        let look = ui.look;
        let standings = &*self.view.standings;
        let [table, aside] = Layout::horizontal([Min(0), Length(spare)]).spacing(1).areas(area);
        let room = Size::new(spare - 4, aside.height.saturating_sub(4));
        let fits = |view| boards::fits_in(boards::of(view).size(room), room);
        match standings.top_board.as_ref().filter(|top| fits(&top.view)) {
            Some(top) => {
                let inner = panel("Top board", false, look).surround(aside, buf);
                MatchPreview { state: top, has_clocks: is_wall }.render(inner, buf, ui);
                ui.clickable(inner, 'w');
            }
            None if let Some(url) = self.link(ui)
                && let Some(code) =
                    QrCode::new(&url, look).filter(|code| code.fits_in(aside.inner(Margin::new(2, 1)))) =>
            {
                let inner = panel("Scan to enter", false, look).surround(aside, buf);
                let [picture, letters] = Layout::vertical([Min(0), Length(CODE_ROWS)]).areas(inner);
                if is_wall && code.fits_in(picture) {
                    code.render(picture, buf);
                    self.render_code(url, letters, buf, look);
                } else {
                    code.render(inner, buf);
                }
            }
            None => {
                let shows_code = is_wall && self.is_open();
                let inner =
                    panel(if shows_code { "To enter" } else { "Scoring" }, false, look).surround(aside, buf);
                let [picture, text] =
                    Layout::vertical([Constraint::Fill(is_wall.into()), Min(8)]).areas(inner);
                if shows_code {
                    let line = ui.world().welcome.address.join_line(standings.card.code);
                    self.render_code(line, picture, buf, look);
                } else {
                    boards::Illustration(standings.card.plan.terms.game).render(picture, buf, ui);
                }
                Centered(Text::styled(self.scoring(), look.muted)).render(text, buf);
            }
        }
        table
    }
}

impl StatefulWidget for &mut StandingsPage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let standings = self.view.standings.clone();
        let is_wall = area.width >= 140 && area.height >= 40;
        let (widest, tallest) = if is_wall { (area.width, area.height) } else { (120, 36) };
        // The top row is for toasts.
        let [_, area] = Layout::vertical([Length((area.height > 17).into()), Min(0)]).areas(area);
        let stage = area.centered(Length(area.width.saturating_sub(2).min(widest)), Length(tallest));

        if let Some(url) = self.link(ui) {
            ui.offer_to_copy(&url);
        }
        let countdown = self.countdown(ui);
        let card = &standings.card;
        let progress = countdown.as_ref().map_or(card.progress(), |(time, what)| format!("{time} {what}"));
        let shows_round = card.status == TournamentStatus::Running && card.rounds.is_some() && !look.ascii;
        let large = match &countdown {
            Some((time, _)) => Some((time, 2)),
            None => shows_round.then_some((&progress, 1)),
        };
        let large = large.filter(|_| is_wall).map(|(text, scale)| BlockText {
            text,
            scale,
            style: look.accent,
            look,
        });
        let clock_size = large.as_ref().map_or(Size::ZERO, BlockText::size);
        let [words, clock] = Layout::horizontal([Min(0), Length(clock_size.width)]).areas(stage);
        // A large countdown is only digits, so the heading says what it counts.
        let is_in_heading = large.is_none() || countdown.is_some();
        let heading = self.heading(words, is_in_heading.then(|| progress.clone()), &world);
        let [top, body] =
            Layout::vertical([Length(wrapped_rows(&heading, words.width).max(clock_size.height)), Min(0)])
                .spacing(u16::from(is_wall))
                .areas(stage);
        heading.render(words.intersection(top), buf);
        large.render(clock.intersection(top), buf);

        let podium = Podium { standings: &standings, is_large: is_wall, look };
        let [above, body] = Layout::vertical([Length(podium.height(body)), Min(0)]).areas(body);
        podium.render(above, buf);
        // Somebody who selects a row is at the keyboard, and gets the table with all its columns.
        if is_wall && !self.has_picked && !standings.players.is_empty() {
            return self.render_wall(body, buf, ui);
        }
        let table = self.render_aside(body, is_wall, buf, ui);
        let title = words::count(standings.card.entrants, "entrant");
        let table = if stage.width < 58 { table } else { panel(title, true, look).surround(table, buf) };
        let selection = &mut self.selection;
        StandingsTable { view: &self.view, selection, focused: self.has_picked }.render(table, buf, ui);
    }
}
