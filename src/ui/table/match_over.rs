//! The end of a match, told beside or under the board so that the board stays in view.

use super::next_steps::NextStep;
use crate::games::{PlayerNames, Seat};
use crate::protocol::{Decision, OfferKind, Outcome, Reason, TableState, words};
use crate::ui::boards::{self, Scene};
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

const QUESTION: &str = "Play again? Y/N";

/// "ann 2, bob 1, drawn 1": the matches that each has won, from the start of the first rematch on.
pub(super) fn tally(state: &TableState) -> Option<String> {
    let draws = state.tally_draws;
    let played = state.seats.iter().map(|seat| seat.tally).sum::<u32>() + draws;
    let wins = state.seats.iter().map(|seat| format!("{} {}", seat.info.name, seat.tally));
    let parts: Vec<_> = wins.chain((draws > 0).then(|| format!("drawn {draws}"))).collect();
    (played > u32::from(state.outcome.is_some())).then(|| parts.join(", "))
}

/// Puts the emoji for a result before its words, where the terminal can show one. `yours` are the viewer's seats.
pub(super) fn with_emoji(words: String, result: Option<Decision>, yours: &[Seat], look: Look) -> String {
    let emoji = match result {
        _ if !look.emoji => return words,
        Some(Decision::Win(seat)) if yours.is_empty() || yours.contains(&seat) => "🎉",
        Some(Decision::Draw) => "🤝",
        Some(Decision::Win(_)) | None => "🏁",
    };
    format!("{emoji} {words}")
}

/// Who won, and how.
fn split_verdict(words: &str) -> (&str, &str) {
    let end = words.find(": ").or_else(|| words.find(" with ")).unwrap_or(words.len());
    let (winner, how) = words.split_at(end);
    (winner, how.trim_start_matches([':', ' ']))
}

/// The winner on one line, and how they won on the next.
fn in_two_lines(verdict: &Span, look: Look) -> Text<'static> {
    let (winner, how) = split_verdict(&verdict.content);
    let mut text = Text::from(Span::styled(winner.to_owned(), verdict.style));
    text.extend((!how.is_empty()).then(|| Span::styled(how.to_owned(), look.muted)));
    text
}

#[derive(Clone, Copy)]
pub(super) struct MatchOver<'a> {
    pub(super) state: &'a TableState,
    pub(super) outcome: &'a Outcome,
    pub(super) steps: &'a [NextStep],
    pub(super) scene: &'a Scene<'a>,
    pub(super) look: Look,
}

impl<'a> MatchOver<'a> {
    /// Who has won. A match of one round that was played to its end also says how.
    fn verdict(self) -> Span<'a> {
        let state = self.state;
        let by_name = PlayerNames { you: None, ..state.cast() };
        let is_one_round = state.terms.to == 1 && self.outcome.reason == Reason::Played;
        let seats: Vec<_> = state.seats.iter().map(|seat| seat.info.clone()).collect();
        let ending = state.view.ending(&by_name).filter(|_| is_one_round);
        let verdict = ending.unwrap_or_else(|| words::outcome(&state.terms, &seats, self.outcome));
        Span::styled(with_emoji(verdict, self.outcome.result(), &state.yours, self.look), self.look.notable)
    }

    /// What has become of a rematch.
    fn news(self) -> Option<Span<'a>> {
        let state = self.state;
        let absent = self.state.absent_seats();
        let (text, style) = match state.offering(OfferKind::Rematch) {
            _ if state.terms.tournament.is_some() => return None,
            _ if !absent.is_empty() => {
                let may_return = absent.iter().all(|seat| state.seats[seat.index()].is_cut_off);
                let what = if may_return { "may reconnect" } else { "left" };
                (format!("{} {what}.", state.names_of(&absent)), self.look.muted)
            }
            [] => return None,
            _ if state.has_offered(OfferKind::Rematch) => ("Rematch offered.".to_owned(), self.look.accent),
            [seat] => (format!("{} wants a rematch.", state.name_of(*seat)), self.look.accent),
            seats => (format!("{} want a rematch.", state.names_of(seats)), self.look.accent),
        };
        Some(Span::styled(text, style))
    }

    fn question(self) -> Option<Span<'a>> {
        self.state.can_ask_for_rematch().then(|| Span::styled(QUESTION, self.look.strong))
    }

    /// "1512? +12"
    fn rating_change(self, seat: Seat) -> Option<Span<'a>> {
        let change = self.outcome.ratings.iter().find(|change| change.seat == seat)?;
        let gain = change.after.points - change.before.points;
        let style = if gain < 0 { self.look.bad } else { self.look.good };
        Some(Span::styled(format!("{} {gain:+}", change.after), style))
    }

    /// Each player, with their score if the match has one, and their new rating.
    fn players(self, width: u16) -> Text<'a> {
        let state = self.state;
        let board = boards::of(&state.view);
        let mut text = Text::default();
        for (seat, player) in state.each_seat() {
            let ink = self.scene.hue(seat).ink;
            let rounds = (state.terms.to > 1).then_some(player.score.into());
            let score = rounds.or(board.points(seat));
            let score = score.map(|score| score.to_string()).unwrap_or_default();
            let name = match board.shows_marks() {
                true => Span::styled(format!("{} {}", self.scene.mark(seat), player.info.name), ink),
                false => Span::styled(player.info.name.as_str(), ink),
            };
            let mut line = ellipsize(name, width.saturating_sub(3), self.look);
            let room = usize::from(width.saturating_sub(line.columns()));
            line.push_span(Span::styled(format!("{score:>room$}"), ink.bold()));
            text.push_line(line);
            text.extend(self.rating_change(seat).map(|change| Span::raw("  ") + change));
        }
        text
    }

    /// Renders a panel at the top of `area`, and returns the rows that it leaves.
    pub(super) fn render_panel(
        self,
        mut selection: Selection,
        area: Rect,
        buf: &mut Buffer,
        ui: &mut Ui,
    ) -> Rect {
        let look = self.look;
        let width = area.width.saturating_sub(4);
        let heading = wrapped(in_two_lines(&self.verdict(), look)).centered();
        let players = self.players(width);
        let notes = wrapped(Text::from_iter([self.news(), self.question()].into_iter().flatten()));
        let heading_rows = wrapped_rows(&heading, width);
        let step_rows = self.steps.len() as u16;
        let bottom_rows = wrapped_rows(&notes, width) + step_rows;

        let needed = heading_rows + players.height() as u16 + bottom_rows + 2;
        let gap = u16::from(needed + 2 <= area.height);
        let [frame, rest] = Layout::vertical([Length(needed + 2 * gap), Min(0)]).areas(area);
        let inner = panel("Match over", true, look).surround(frame, buf);
        let [top, middle, bottom] =
            Layout::vertical([Length(heading_rows), Min(0), Length(bottom_rows)]).spacing(gap).areas(inner);
        let [above_steps, steps] = Layout::vertical([Min(0), Length(step_rows)]).areas(bottom);
        heading.render(top, buf);
        players.render(middle, buf);
        notes.render(above_steps, buf);
        let row = |index: usize| {
            let step = &self.steps[index];
            [Line::styled(step.help.cap, look.key), step.text.as_str().into()]
        };
        Listing::new(&mut selection, self.steps.len(), [Length(1), Min(0)], row).render(steps, buf, ui);
        rest
    }

    /// Renders two rows, for a narrow window. The footer has the other choices. A `detail` that had no room above is
    /// shown where there is no question.
    pub(super) fn render_bar(self, detail: Option<Span<'a>>, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let change = self.state.you.and_then(|seat| self.rating_change(seat));
        let [above, below] = Layout::vertical([Min(0), Length(1)]).areas(area);
        buf.set_style(area, self.look.raised);
        let mut verdict = self.verdict();
        if wrapped_rows(&wrapped(verdict.clone()), above.width) > above.height {
            verdict.content = split_verdict(&verdict.content).0.to_owned().into();
        }
        wrapped(verdict).centered().render(above, buf);

        let question = self.question();
        let note = self.news().or(change).unwrap_or_default();
        let detail = detail.filter(|it| note.columns() + 2 + it.columns() <= below.width);
        let ending = question.clone().or(detail).unwrap_or_default();
        let room = below.width.saturating_sub(question.as_ref().map_or(0, |it| it.columns() + 2));
        let note = ellipsize(note, room, self.look);
        let widths = [note.columns(), ending.columns()];
        let spacing = if widths.contains(&0) { 0 } else { 2 };
        let [left, right] = Layout::horizontal(widths).spacing(spacing).flex(Flex::Center).areas(below);
        note.render(left, buf);
        ending.render(right, buf);
        if question.is_some() {
            let [yes, no] = Layout::horizontal([Min(0), Length(2)]).areas(right);
            ui.button(yes, buf, 'y');
            ui.button(no, buf, 'n');
        }
    }
}
