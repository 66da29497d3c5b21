//! Desktop notifications, which the player's terminal shows when it is sent OSC 9 or OSC 777.

use std::time::{Duration, Instant};

use crate::protocol::{Event, MatchId, NoticeKind, Notifications, TableState, clean, words};

/// A player who has waited this long for their turn may be looking at another window.
const LONG_WAIT: Duration = Duration::from_secs(10);
/// A burst of events makes one notification.
const LEAST_GAP: Duration = Duration::from_secs(1);
/// The most characters of a notification.
const LONGEST: usize = 160;

/// Decides which events are worth a notification, and writes it.
#[derive(Default)]
pub(super) struct Notifier {
    kind: Notifications,
    /// The match at whose table the player waits for their turn, and since when.
    waiting: Option<(MatchId, Instant)>,
    last_sent: Option<Instant>,
}

impl Notifier {
    /// The bytes to send for this event, if any.
    pub(super) fn follow(&mut self, event: &Event, now: Instant) -> Option<String> {
        let text = match event {
            Event::Welcome(welcome) => {
                self.kind = welcome.settings.notify;
                None
            }
            Event::You { settings, .. } => {
                let is_changed = std::mem::replace(&mut self.kind, settings.notify) != settings.notify;
                is_changed.then(|| "Notifications will look like this.".to_owned())
            }
            Event::Invite(it) => Some(format!("{} invites you to {}.", it.from, words::terms(&it.terms))),
            Event::Notice(notice) if notice.kind == NoticeKind::YourMove => Some(notice.text.clone()),
            Event::State(state) => self.turn_after_wait(state, now),
            _ => None,
        };
        let is_a_trial = matches!(event, Event::You { .. });
        let is_too_soon = !is_a_trial && self.last_sent.is_some_and(|at| now < at + LEAST_GAP);
        let sequence = sequence(self.kind, &text?).filter(|_| !is_too_soon)?;
        self.last_sent = Some(now).filter(|_| !is_a_trial);
        Some(sequence)
    }

    fn turn_after_wait(&mut self, state: &TableState, now: Instant) -> Option<String> {
        let since = self.waiting.take().filter(|(id, _)| *id == state.id).map(|(_, since)| since);
        if state.is_your_turn() {
            let has_waited_long = now.saturating_duration_since(since?) >= LONG_WAIT;
            return has_waited_long.then(|| format!("It is your move in {}.", state.terms.game.title()));
        }
        if state.is_seated() && state.outcome.is_none() {
            self.waiting = Some((state.id, since.unwrap_or(now)));
        }
        None
    }
}

/// The text holds names that players chose. A control character would end the sequence, and a `;` would start
/// another field. The fixed word in front keeps OSC 9 from being read as a ConEmu command, which starts with a digit.
fn sequence(kind: Notifications, text: &str) -> Option<String> {
    let cleaned = clean::line(text).replace(';', ",");
    let body: String = cleaned.chars().filter(|character| !character.is_control()).take(LONGEST).collect();
    match kind {
        Notifications::Off => None,
        Notifications::Osc9 => Some(format!("\x1b]9;Parlor: {body}\x1b\\")),
        Notifications::Osc777 => Some(format!("\x1b]777;notify;Parlor;{body}\x1b\\")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_the_sequence_or_add_a_field() {
        let sent = sequence(Notifications::Osc777, "4;1 a\x07b\u{9c}c\x1b\\").unwrap();
        let body = sent.strip_prefix("\x1b]777;notify;Parlor;").unwrap().strip_suffix("\x1b\\").unwrap();
        assert!(
            body.starts_with("4,1 a") && !body.contains(|c: char| c.is_control() || c == ';'),
            "{body:?}"
        );
        assert_eq!(sequence(Notifications::Off, "hello"), None);
    }
}
