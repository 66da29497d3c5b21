//! Announcing in the lobby's chat what players have achieved.

use std::time::Duration;

use tokio::time::Instant;

use crate::games::{GameKind, Level};
use crate::learning::Day;
use crate::protocol::{ChatLine, Player, Room, words};

/// Minimum gap between achievement announcements. Those that come sooner are dropped.
const ANNOUNCEMENT_GAP: Duration = Duration::from_secs(20);

/// Decides which achievements are announced, and in what words.
#[derive(Default)]
pub(super) struct Achievements {
    last_announced: Option<Instant>,
}

impl Achievements {
    /// The announcement, if there is to be one, that the player has solved the puzzle of this day.
    pub(super) fn daily_solved(&mut self, player: &Player, day: Day) -> Option<ChatLine> {
        let how = player.learner.daily.how_solved(day)?;
        self.announce(player, format!("solved today's puzzle {how}"))
    }

    /// Only a first win over a level in the top third of a ladder is announced. `player` is as before the win.
    pub(super) fn level_beaten(&mut self, player: &Player, game: GameKind, level: Level) -> Option<ChatLine> {
        let is_in_top_third = 3 * game.level_number(level) > 2 * game.ladder().len();
        if !is_in_top_third || player.beaten.contains(game, level) {
            return None;
        }
        self.announce(player, format!("beat {} at {}", words::level(game, level), game.title()))
    }

    fn announce(&mut self, player: &Player, text: String) -> Option<ChatLine> {
        if self.last_announced.is_some_and(|at| at.elapsed() < ANNOUNCEMENT_GAP) {
            return None;
        }
        self.last_announced = Some(Instant::now());
        let from = player.name.clone();
        Some(ChatLine {
            sender: player.id,
            from,
            text: text.into(),
            room: Room::Lobby,
            earlier: false,
            is_achievement: true,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::samples::member;
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_a_first_win_over_a_high_level_is_announced_and_not_too_often() {
        let game = GameKind::Dots;
        let lowest = game.levels().next().unwrap();
        let highest = game.levels().next_back().unwrap();
        let mut achievements = Achievements::default();
        let mut ann = member(1, "ann");
        assert!(achievements.level_beaten(&ann, game, lowest).is_none());
        assert_eq!(achievements.level_beaten(&ann, game, highest).unwrap().from, ann.name);

        let bob = member(2, "bob");
        assert!(achievements.level_beaten(&bob, game, highest).is_none());
        tokio::time::advance(ANNOUNCEMENT_GAP).await;
        ann.beaten.add(game, highest);
        assert!(achievements.level_beaten(&ann, game, highest).is_none());
        assert!(achievements.level_beaten(&bob, game, highest).is_some());
    }
}
