//! The end of a match, told beside or under the board so that the board stays in view.

use super::options::LookBack;
use crate::games::Seat;
use crate::protocol::{OfferKind, Outcome, Suggestion, SuggestionKind, TableState, words};
use crate::ui::boards::{self, Scene};
use crate::ui::prelude::*;
use crate::ui::widgets::{Button, Buttons};

pub(super) fn verdict(state: &TableState, outcome: &Outcome) -> String {
    let seats: Vec<_> = state.seats.iter().map(|seat| seat.info.clone()).collect();
    let is_helped =
        state.hinted && outcome.winner.is_some() && outcome.winner == state.against_computer().map(|it| it.0);
    words::outcome(&seats, outcome) + if is_helped { ", with help" } else { "" }
}

/// "Tally 2-1, 1 drawn", from the start of the first rematch on.
pub(super) fn tally(state: &TableState) -> Option<String> {
    let seats = &state.seats;
    let draws = state.tally_draws;
    let played = seats.iter().map(|seat| seat.tally).sum::<u32>() + draws;
    (played > u32::from(state.outcome.is_some())).then(|| {
        let wins: Vec<_> = seats.iter().map(|seat| seat.tally.to_string()).collect();
        let drawn = if draws > 0 { format!(", {draws} drawn") } else { String::new() };
        format!("Tally {}{drawn}", wins.join("-"))
    })
}

/// What the key that takes a suggestion is called.
pub(super) fn label(suggestion: &Suggestion) -> &'static str {
    match suggestion.kind {
        SuggestionKind::NextLevel => "next level",
        SuggestionKind::LevelBelow => "easier",
        SuggestionKind::OtherSeat => "other seat",
        SuggestionKind::UsualBoard => "usual board",
    }
}

/// What the key would start, after the reason if there is room for that.
pub(super) fn advice(suggestion: &Suggestion, columns: u16) -> String {
    let offer = match suggestion.kind {
        SuggestionKind::OtherSeat => "P takes the other seat.".to_owned(),
        SuggestionKind::UsualBoard => "P plays on the usual board.".to_owned(),
        _ => format!("P plays {}.", words::level(suggestion.terms.game, suggestion.level)),
    };
    Some(format!("{} {offer}", suggestion.reason)).filter(|both| both.columns() <= columns).unwrap_or(offer)
}

#[derive(Clone, Copy)]
pub(super) struct MatchOver<'a> {
    pub(super) state: &'a TableState,
    pub(super) outcome: &'a Outcome,
    pub(super) suggestion: Option<&'a Suggestion>,
    pub(super) scene: &'a Scene<'a>,
    pub(super) look: Look,
}

impl<'a> MatchOver<'a> {
    /// What has become of a rematch.
    fn news(self) -> Option<Span<'a>> {
        let state = self.state;
        let absent = self.state.absent_seats();
        let (text, style) = match state.offering(OfferKind::Rematch) {
            _ if state.terms.tournament.is_some() => return None,
            _ if !absent.is_empty() => (format!("{} left.", state.names_of(&absent)), self.look.muted),
            [] => return None,
            _ if state.has_offered(OfferKind::Rematch) => ("Rematch offered.".to_owned(), self.look.accent),
            [seat] => (format!("{} wants a rematch.", state.name_of(*seat)), self.look.accent),
            seats => (format!("{} want a rematch.", state.names_of(seats)), self.look.accent),
        };
        Some(Span::styled(text, style))
    }

    fn question(self) -> Option<Span<'a>> {
        self.state.can_ask_for_rematch().then(|| Span::styled("Play again? Y/N", self.look.strong))
    }

    fn tally(self) -> Option<Span<'a>> {
        tally(self.state).map(|tally| Span::styled(tally, self.look.muted))
    }

    /// "1512? +12"
    fn rating_change(self, seat: Seat) -> Option<Span<'a>> {
        let change = self.outcome.ratings.iter().find(|change| change.seat == seat)?;
        let gain = change.after.points - change.before.points;
        Some(Span::styled(
            format!("{} {gain:+}", change.after),
            if gain < 0 { self.look.bad } else { self.look.good },
        ))
    }

    fn buttons(self) -> Vec<Button<'a>> {
        let look_back =
            self.state.look_back().map(|it| if it == LookBack::Review { "Review" } else { "Replay" });
        let buttons = [
            self.state.can_ask_for_rematch().then_some(("Y", "Yes", 'y')),
            self.state.is_seated().then_some((
                "N",
                if self.state.terms.tournament.is_some() { "Standings" } else { "Lobby" },
                'n',
            )),
            look_back.map(|label| ("V", label, 'v')),
        ];
        buttons
            .into_iter()
            .flatten()
            .map(|(cap, label, key)| Button::boxed(cap, label, key, self.look))
            .collect()
    }

    fn results(self, width: u16) -> Text<'a> {
        let state = self.state;
        let mut text = Text::default();
        for (seat, player) in (0..).map(Seat::new).zip(&state.seats) {
            let ink = self.scene.hue(seat).ink;
            let points = boards::of(&state.view).points(seat).filter(|_| state.terms.to == 1);
            let points = points.unwrap_or(player.score.into()).to_string();
            let name = Span::styled(format!("{} {}", player.info.mark, player.info.name), ink);
            let mut line = ellipsize(name, width.saturating_sub(3), self.look);
            let room = usize::from(width.saturating_sub(line.columns()));
            line.push_span(Span::styled(format!("{points:>room$}"), ink.bold()));
            text.push_line(line);
            text.extend(self.rating_change(seat).map(|change| Span::raw("  ") + change));
        }
        text
    }

    /// Renders a panel at the top of `area`, and returns the rows that it leaves.
    pub(super) fn render_panel(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) -> Rect {
        let look = self.look;
        let width = area.width.saturating_sub(4);
        let verdict = verdict(self.state, self.outcome);
        let styled = verdict
            .splitn(2, ": ")
            .zip([look.notable, look.muted])
            .map(|(text, style)| Span::styled(text, style));
        let heading = wrapped(Text::from_iter(styled)).centered();
        let results = self.results(width);
        let notes =
            wrapped(Text::from_iter([self.tally(), self.news(), self.question()].into_iter().flatten()))
                .centered();
        let mut buttons = self.buttons();
        let second_row = buttons.split_off(buttons.len().min(2));
        let third_row = self.suggestion.map(|suggestion| {
            let label = match suggestion.kind {
                SuggestionKind::NextLevel => "Next level",
                SuggestionKind::LevelBelow => "Easier level",
                SuggestionKind::OtherSeat => "Other seat",
                SuggestionKind::UsualBoard => "Usual board",
            };
            Button::boxed("P", label, 'p', look)
        });
        let button_rows = [!buttons.is_empty(), !second_row.is_empty(), third_row.is_some()].map(u16::from);

        let bottom = wrapped_rows(&notes, width) + button_rows.iter().sum::<u16>();
        let heights = [wrapped_rows(&heading, width), results.height() as u16, bottom];
        let needed = heights.iter().sum::<u16>() + 2;
        let gap = u16::from(needed + 2 <= area.height);
        let [frame, rest] = Layout::vertical([Length(needed + 2 * gap), Min(0)]).areas(area);
        let inner = panel("Match over", true, look).surround(frame, buf);
        let [top, middle, bottom] =
            Layout::vertical([Length(heights[0]), Min(0), Length(heights[2])]).spacing(gap).areas(inner);
        let [text, first, second, third] =
            Layout::vertical([Min(0)].into_iter().chain(button_rows.map(Length))).areas(bottom);
        heading.render(top, buf);
        results.render(middle, buf);
        notes.render(text, buf);
        Buttons::new(buttons).flex(Flex::Center).render(first, buf, ui);
        Buttons::new(second_row).flex(Flex::Center).render(second, buf, ui);
        Buttons::new(third_row).flex(Flex::Center).render(third, buf, ui);
        rest
    }
}

/// Two rows, for a narrow window. The footer has the buttons.
impl Widget for MatchOver<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let verdict = Span::styled(verdict(self.state, self.outcome), self.look.notable);
        let change = self.state.you.and_then(|seat| self.rating_change(seat));
        let advice = self.suggestion.map(|it| Span::styled(advice(it, area.width), self.look.accent));
        let below = if advice.is_some() {
            [advice, self.question()]
        } else {
            [self.question(), self.news().or(self.tally())]
        };
        let pairs = [[Some(verdict), change], below];
        buf.set_style(area, self.look.raised);
        for (pair, row) in pairs.into_iter().zip(area.rows()) {
            let mut line =
                Line::from_iter(pair.into_iter().flatten().flat_map(|span| ["  ".into(), span]).skip(1));
            if line.columns() > row.width {
                line.spans.truncate(1);
            }
            ellipsize(line, row.width, self.look).centered().render(row, buf);
        }
    }
}
