//! The end of a match, told beside or under the board so that the board stays in view.

use super::TablePage;
use super::score::is_away;
use super::status::Line;
use crate::games::Seat;
use crate::protocol::{OfferKind, Outcome, words};
use crate::ui::boards::Scene;
use crate::ui::kit::{Area, Canvas, width, wrap};
use crate::ui::look::Look;

impl TablePage {
    pub(super) fn verdict(&self, outcome: &Outcome) -> String {
        let seats: Vec<_> = self.state.seats.iter().map(|seat| seat.info.clone()).collect();
        words::outcome(&seats, outcome)
    }

    fn gone(&self) -> Vec<Seat> {
        let seats = self.state.seats.iter().enumerate();
        seats.filter(|(_, seat)| is_away(seat)).map(|(index, _)| Seat::new(index)).collect()
    }

    pub(super) fn can_ask_for_rematch(&self) -> bool {
        self.is_seated() && !self.has_offered(OfferKind::Rematch) && self.gone().is_empty()
    }

    /// The question, and before it what the others have said to it.
    fn question(&self, look: &Look) -> (Option<Line>, Option<Line>) {
        let gone = self.gone();
        let keen = self.state.offer.as_ref().filter(|it| it.kind == OfferKind::Rematch).map(|it| &it.seats);
        let news = match keen {
            _ if !gone.is_empty() => Some((format!("{} left.", self.names(&gone)), look.muted)),
            Some(_) if self.has_offered(OfferKind::Rematch) => {
                Some(("Rematch offered.".to_owned(), look.accent))
            }
            Some(by) => {
                let verb = if by.len() == 1 { "wants" } else { "want" };
                Some((format!("{} {verb} a rematch.", self.names(by)), look.accent))
            }
            None => None,
        };
        (news, self.can_ask_for_rematch().then(|| ("Play again? Y/N".to_owned(), look.strong)))
    }

    fn buttons(&self) -> impl Iterator<Item = (&'static str, &'static str, char)> {
        let back = self
            .look_back()
            .map(|(_, label)| ("V", if label == "review" { "Review" } else { "Replay" }, 'v'));
        let again = self.can_ask_for_rematch().then_some(("Y", "Again", 'y'));
        [again, self.is_seated().then_some(("N", "Lobby", 'n')), back].into_iter().flatten()
    }

    /// "Tally 2-1, 1 drawn", from the start of the first rematch on.
    pub(super) fn tally(&self) -> Option<String> {
        let (seats, draws) = (&self.state.seats, self.state.tally_draws);
        let wins: Vec<_> = seats.iter().map(|seat| seat.tally.to_string()).collect();
        let drawn = if draws > 0 { format!(", {draws} drawn") } else { String::new() };
        let played = seats.iter().map(|seat| seat.tally).sum::<u32>() + draws;
        (played > u32::from(self.state.outcome.is_some())).then(|| format!("Tally {}{drawn}", wins.join("-")))
    }

    /// "1512? +12"
    fn rating_change(outcome: &Outcome, seat: Seat, look: &Look) -> Option<Line> {
        let change = outcome.ratings.iter().find(|change| change.seat == seat)?;
        let gain = change.after.points - change.before.points;
        Some((format!("{} {gain:+}", change.after), if gain < 0 { look.bad } else { look.good }))
    }

    /// Draws from the top of `area`, and returns the rows that it leaves.
    pub(super) fn draw_finale(
        &self,
        canvas: &mut Canvas,
        area: Area,
        outcome: &Outcome,
        scene: &Scene,
    ) -> Area {
        let (look, columns, state) = (canvas.look, area.width - 4, &self.state);
        let verdict = self.verdict(outcome);
        let (headline, reason) = verdict.split_once(": ").unwrap_or((&verdict, ""));
        let (news, question) = self.question(look);
        let rated = !outcome.ratings.is_empty();

        let rows_of = |text: &str| if text.is_empty() { 0 } else { wrap(text, columns).count() as i32 };
        let notes = [self.tally().map(|tally| (tally, look.muted)), news];
        let needed = rows_of(headline)
            + rows_of(reason)
            + state.seats.len() as i32 * (1 + i32::from(rated))
            + notes.iter().chain([&question]).flatten().map(|(text, _)| rows_of(text)).sum::<i32>()
            + (self.buttons().count() as i32 + 1) / 2
            + 2;
        let gap = i32::from(needed + 2 <= area.height);
        let (frame, rest) = area.split_top(needed + 2 * gap);
        let mut inside = canvas.panel(frame, "Match over", true);
        let say = |inside: &mut Canvas, y: i32, text: &str, style| {
            wrap(text, columns).filter(|row| !row.is_empty()).fold(y, |y, row| {
                inside.centered(y, row, style);
                y + 1
            })
        };

        let mut y = say(&mut inside, 0, headline, look.title);
        y = say(&mut inside, y, reason, look.muted) + gap;
        for (index, player) in state.seats.iter().enumerate() {
            let (seat, ink) = (Seat::new(index), scene.hue(Seat::new(index)).ink.bold());
            let points =
                self.board().points(seat).filter(|_| state.terms.to == 1).unwrap_or(player.score.into());
            let x = inside.text(0, y, &player.info.mark, ink) + 1;
            let end = inside.right(columns, y, &points.to_string(), ink) - 1;
            inside.fitted(x, y, end - x, player.info.name.as_str(), look.text);
            if let Some((change, style)) = Self::rating_change(outcome, seat, look) {
                inside.line(x, y + 1, &change, style);
            }
            y += 1 + i32::from(rated);
        }
        y += gap;
        for (text, style) in notes.iter().chain([&question]).flatten() {
            y = say(&mut inside, y, text, *style);
        }
        for (place, (cap, label, key)) in (0..).zip(self.buttons()) {
            inside.button(columns / 2 - 11 + 12 * (place % 2), y + place / 2, cap, label, key);
        }
        rest
    }

    /// For a narrow window, in as few as two rows. The footer has the buttons.
    pub(super) fn draw_finale_line(&self, canvas: &mut Canvas, area: Area, outcome: &Outcome) {
        let look = canvas.look;
        canvas.clear(area, look.raised);
        let mut canvas = canvas.within(area);
        let change = self.state.you.and_then(|seat| Self::rating_change(outcome, seat, look));
        let (news, question) = self.question(look);
        let aside = news.or(self.tally().map(|tally| (tally, look.muted)));
        // The first of each pair is shown even if the second has no room.
        for (y, pair) in (0..).zip([[Some((self.verdict(outcome), look.title)), change], [question, aside]]) {
            let mut parts: Vec<_> = pair.into_iter().flatten().collect();
            let span = |parts: &[Line]| parts.iter().map(|(text, _)| width(text) + 2).sum::<i32>() - 2;
            if span(&parts) > canvas.width() {
                parts.truncate(1);
            }
            let x = ((canvas.width() - span(&parts)) / 2).max(0);
            parts.iter().fold(x, |x, (text, style)| canvas.line(x, y, text, *style) + 2);
        }
    }
}
