//! The rows of "Your matches": results not yet seen, what you wait for, and matches under way.

use crate::games::GameKind;
use crate::protocol::{MatchSummary, OwnMatch, Pending, words};
use crate::ui::kit::{Canvas, World};
use crate::ui::pages::summary;

#[derive(Clone, Copy)]
pub(super) enum Errand<'a> {
    Pending(&'a Pending),
    Seeking(GameKind),
    Result(&'a MatchSummary),
    Match(&'a OwnMatch),
}

pub(super) fn all(world: &World) -> impl Iterator<Item = Errand<'_>> {
    let desk = &world.desk;
    let waiting = desk.pending.iter().map(Errand::Pending).chain(desk.seeking.map(Errand::Seeking));
    waiting.chain(world.results.iter().map(Errand::Result)).chain(desk.matches.iter().map(Errand::Match))
}

impl Errand<'_> {
    pub(super) fn draw(self, row: &mut Canvas) {
        let (look, glyphs) = (row.look, row.look.glyphs);
        let names = |names| words::list(names, "and");
        let (sign, who, terms, (state, style)) = match self {
            Self::Pending(pending) => {
                let (who, state) = match pending.code {
                    Some(code) if pending.awaited.is_empty() => (format!("code {code}"), "waiting"),
                    _ => (names(&pending.awaited), "invited"),
                };
                (glyphs.ring, who, pending.terms, (state, look.accent))
            }
            Self::Seeking(game) => (
                glyphs.ring,
                "anyone".to_owned(),
                crate::protocol::Terms::standard(game),
                ("waiting", look.accent),
            ),
            Self::Result(result) => {
                (glyphs.star, summary::opponents(result), result.terms, summary::verdict(result, look))
            }
            Self::Match(own) => {
                let (sign, state) = match (own.solo, own.your_move) {
                    (true, _) => (" ", ("paused", look.muted)),
                    (false, true) => (glyphs.dot, ("your move", look.title)),
                    (false, false) => (" ", ("their move", look.muted)),
                };
                (sign, names(&own.opponents), own.terms, state)
            }
        };
        let state_x = row.width() - 10;
        let game_x = 2 + ((state_x - 2) * 2 / 5).clamp(12, 24);
        row.text(0, 0, sign, style);
        row.fitted(2, 0, game_x - 3, &who, look.text);
        match state_x - game_x - 1 {
            room @ 30.. => row.fitted(game_x, 0, room, &words::terms(&terms), look.muted),
            room @ 15.. => row.fitted(game_x, 0, room, terms.game.title(), look.muted),
            room => row.fitted(game_x, 0, room, terms.game.id(), look.muted),
        };
        row.right(row.width(), 0, state, style);
    }
}
