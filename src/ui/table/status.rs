//! The lines under the board: whose turn it is, and whatever else must be said.

use std::time::Duration;

use ratatui::style::Style;

use super::layout::Layout;
use super::score::{is_away, to_next_second};
use super::{Message, Phase, TablePage, toss};
use crate::games::Seat;
use crate::protocol::{OfferKind, words};
use crate::ui::boards::Scene;
use crate::ui::kit::{Canvas, World, width, wrap};
use crate::ui::look::Look;

const MINUTE: Duration = Duration::from_secs(60);
/// A claim that is further off than this is not worth counting down while the opponent is here.
const NEAR_CLAIM: Duration = Duration::from_secs(24 * 60 * 60);

pub(in crate::ui) type Line = (String, Style);

/// Centres both under the board. A detail too long for its rows takes the headline's as well.
pub(in crate::ui) fn draw(canvas: &mut Canvas, layout: &Layout, headline: &Line, detail: Option<&Line>) {
    let middle = layout.stage.x + layout.stage.width / 2;
    let mut canvas = canvas.within(layout.status);
    let (columns, rows) = (canvas.width(), canvas.height() as usize);
    let details = detail.iter().flat_map(|(text, style)| wrap(text, columns).map(|row| (row, *style)));
    let details: Vec<_> = details.collect();
    let headlines = wrap(&headline.0, columns).map(|row| (row, headline.1));
    let headlines = headlines.take(rows.saturating_sub(details.len()));
    for (y, (text, style)) in (0..).zip(headlines.chain(details.iter().copied())) {
        if y + 1 == canvas.height() && details.len() > rows {
            canvas.line(0, y, &format!("{text} {}", canvas.look.glyphs.ellipsis), style);
            break;
        }
        canvas.text((middle - width(text) / 2).max(1).min(columns - width(text)).max(0), y, text, style);
    }
}

/// Whether `text` would be shown whole.
pub(in crate::ui) fn has_room_for(layout: &Layout, text: &str) -> bool {
    wrap(text, layout.status.width).count() as i32 <= layout.status.height
}

fn with_emoji(look: &Look, emoji: &str, text: String) -> String {
    if look.emoji { format!("{emoji} {text}") } else { text }
}

impl TablePage {
    pub(super) fn name(&self, seat: Seat) -> &str {
        self.state.seats.get(seat.index()).map_or("", |seat| seat.info.name.as_str())
    }

    pub(super) fn names(&self, seats: &[Seat]) -> String {
        words::list(seats.iter().map(|seat| self.name(*seat)), "and")
    }

    pub(super) fn headline(&self, look: &Look, scene: &Scene, columns: i32) -> Line {
        let (state, dots) = (self.shown(), look.pick("…", "..."));
        let (emoji, text, style) = match (self.phase(), state.turn()) {
            (Phase::Calling { .. } | Phase::Tossing { .. }, _) => return (String::new(), look.text),
            (Phase::Covered, _) => {
                let name = state.you.map_or("", |seat| self.name(seat));
                ("🙈", format!("Pass the keyboard to {name}"), look.strong)
            }
            (Phase::Playing, Some(seat)) if state.yours.contains(&seat) => {
                let prompt = self.board().prompt(&self.cursor).map_or(String::new(), |it| format!(": {it}"));
                let mut text = format!("Your turn, {}{prompt}", self.name(seat));
                if width(&text) + 3 > columns {
                    text = format!("Your turn{prompt}");
                }
                ("⚡", text, scene.hue(seat).ink.bold())
            }
            (Phase::Playing, Some(seat)) if state.computer_to_move() => {
                ("☕", format!("{} is thinking{dots}", self.name(seat)), look.muted)
            }
            (Phase::Playing, Some(seat)) if self.is_seated() => {
                ("☕", format!("Waiting for {}{dots}", self.name(seat)), look.muted)
            }
            (Phase::Playing, Some(seat)) => {
                ("👀", format!("{} to move", self.name(seat)), scene.hue(seat).ink)
            }
            _ => {
                let ending = state.view.ending(scene.cast).map(|text| (state.view.status().winner(), text));
                let outcome = state.outcome.as_ref().map(|outcome| (outcome.winner, self.verdict(outcome)));
                match ending.or(outcome) {
                    Some((Some(seat), text)) if self.is_seated() && !state.yours.contains(&seat) => {
                        ("🏁", text, scene.hue(seat).ink.bold())
                    }
                    Some((Some(seat), text)) => ("🎉", text, scene.hue(seat).ink.bold()),
                    Some((None, text)) => ("🤝", text, look.strong),
                    None => return (String::new(), look.text),
                }
            }
        };
        (with_emoji(look, emoji, text), style)
    }

    /// The one most pressing thing. `chat_shows` is whether the chat has a panel.
    pub(super) fn detail(
        &self,
        canvas: &mut Canvas,
        world: &World,
        scene: &Scene,
        chat_shows: bool,
    ) -> Option<Line> {
        let (look, state, columns) = (canvas.look, self.shown(), canvas.width());
        match (&self.message, &self.hint) {
            (Some(Message::Complaint(why)), _) => return Some((why.clone(), look.bad)),
            (Some(Message::AwaitingHint), _) => {
                return Some((format!("Looking for a good move{}", look.pick("…", "...")), look.muted));
            }
            (None, Some(hint)) if !scene.covered => {
                // A move of one letter is a key, and is shown as the board shows it.
                let play = hint.play.to_string();
                let play = if play.len() == 1 { play.to_uppercase() } else { play };
                return Some((format!("Hint: {play} {}.", hint.why), look.gold.ink));
            }
            _ => {}
        }
        let offer = self.draw_offer().map(|text| (text, look.title));
        let pressing = offer.or_else(|| self.claim(canvas).map(|text| (text, look.gold.ink)));
        let overheard = self.said.last().filter(|_| self.fresh_chat && !chat_shows).and_then(|line| {
            let said = format!("{}: {}", line.from, line.text);
            Some((wrap(&said, columns).next()?.to_owned(), look.text))
        });
        let quiet = || match self.phase() {
            Phase::RoundOver if self.held.as_ref().is_some_and(|held| held.until.is_some()) => {
                Some(format!("Round {} starts in a moment.", self.state.round))
            }
            Phase::RoundOver if self.held.is_some() => {
                Some(format!("Press Enter for round {}.", self.state.round))
            }
            Phase::Covered => Some("Press Enter when nobody else is looking.".to_owned()),
            Phase::Playing => {
                let told = || self.board().narrate(scene.cast, look, columns < 60);
                let tossed =
                    || state.toss.and_then(|it| toss::result(it, &state.seats)).map(|text| text + ".");
                told().or_else(|| self.seat_code_advice(world, columns)).or_else(tossed)
            }
            _ => None,
        };
        pressing.or(overheard).or_else(|| Some((quiet()?, look.muted)))
    }

    fn draw_offer(&self) -> Option<String> {
        let by = &self.state.offer.as_ref().filter(|offer| offer.kind == OfferKind::Draw)?.seats;
        let verb = if by.len() == 1 { "offers" } else { "offer" };
        match () {
            () if self.state.outcome.is_some() => None,
            () if self.has_offered(OfferKind::Draw) => Some("You have offered a draw.".to_owned()),
            () if self.is_seated() => Some(format!("{} {verb} a draw. Accept? Y/N", self.names(by))),
            () => Some(format!("{} {verb} a draw.", self.names(by))),
        }
    }

    fn claim(&self, canvas: &mut Canvas) -> Option<String> {
        let state = &self.state;
        let (seat, from) = state.claim.filter(|_| self.is_seated() && state.outcome.is_none())?;
        let left = from.saturating_duration_since(canvas.now);
        let away = state.seats.get(seat.index()).is_some_and(is_away);
        if left > NEAR_CLAIM && !away {
            return None;
        }
        let when = if left < 60 * MINUTE { words::clock(left) } else { words::duration(left) };
        if !left.is_zero() {
            canvas.wake_at(canvas.now + if left <= 61 * MINUTE { to_next_second(left) } else { MINUTE });
        }
        let why = format!("{} {}.", self.name(seat), if away { "is away" } else { "has not moved" });
        Some(match (state.yours.contains(&seat), left.is_zero()) {
            (true, true) => "Move now: the win can be claimed.".to_owned(),
            (true, false) => format!("Move within {when}, or the win can be claimed."),
            (false, true) => format!("{why} W claims the win."),
            (false, false) => format!("{why} You can claim the win in {when}."),
        })
    }

    fn seat_code_advice(&self, world: &World, columns: i32) -> Option<String> {
        let state = &self.state;
        let code = state.seat_code.filter(|_| state.round == 1 && state.view.move_count() < 2)?;
        let line = world.welcome.address.line_running(&format!("resume {code}"));
        let long = format!("If you get cut off: {line}");
        Some(if width(&long) <= columns { long } else { format!("Seat code, to come back: {code}") })
    }
}
