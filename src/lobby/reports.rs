//! What the lobby does with the reports of tables.

use super::LobbyState;
use super::open_match::LiveRank;
use crate::games::Level;
use crate::protocol::{MatchId, NoticeKind, Outcome, Rating, words};
use crate::scoresheet::{Origin, Owner};
use crate::table::{Report, SessionMessage, TableStatus};

impl LobbyState {
    pub(super) fn handle_report(&mut self, id: MatchId, report: Report) {
        match report {
            Report::Stored => self.match_stored(id),
            Report::NotStored(refusal, reply) => {
                self.match_not_stored(id);
                self.reply(reply, Err(refusal));
            }
            Report::Status(status) => self.update_status(id, status),
            Report::Position(state) => {
                if self.showcase.set_position(state) {
                    self.news.mark_stale();
                }
            }
            Report::Finished { outcome, beaten } => self.finish(id, outcome, beaten),
            Report::WalkedOut(owner) => self.record_walkout(id, owner),
            Report::Rematch(rematch, reply) => self.start_rematch(id, *rematch, reply),
            Report::Asleep => {
                // If the table panicked as it opened, this is its only report, and the start must still be completed.
                self.match_stored(id);
                self.matches.put_to_sleep(id, &self.services);
                self.update_live_rank(id);
            }
        }
    }

    fn update_status(&mut self, id: MatchId, status: TableStatus) {
        let TableStatus { turn, attended, spectators, .. } = status;
        let Some(before) = self.matches.set_status(id, status) else { return };
        if before.attended != attended || before.spectators != spectators {
            self.update_live_rank(id);
        } else {
            self.request_featured_position(Some(id));
        }
        if before.turn.is_some() && before.turn != turn {
            self.notify_player_to_move(id);
        }
    }

    /// Tells the player to move that it is their turn, unless the table itself shows them.
    fn notify_player_to_move(&self, id: MatchId) {
        let Some(open) = self.matches.get(id).filter(|open| !open.setup.is_solo()) else { return };
        let Some(player) = open.to_move().filter(|player| !self.roster.attends(*player, id)) else { return };
        let opponents = words::list(open.opponents_of(player), "and");
        let game = open.setup.terms.game.title();
        let text = format!("It is your move in {game} against {opponents}.");
        self.roster.tell(player, NoticeKind::YourMove.about(id, text));
    }

    /// Takes in a result. A table may report it again after being woken, and that is ignored.
    fn finish(&mut self, id: MatchId, outcome: Outcome, beaten: Option<Level>) {
        if !self.matches.finish(id) {
            return;
        }
        self.update_live_rank(id);
        self.pass_result_to_players(id, &outcome);
        let Some(open) = self.matches.get(id) else { return };
        if let Some(code) = open.setup.terms.tournament {
            // This fails only if no tournament is running.
            let _ = self.tournament_endings.send(code);
        }
        if self.showcase.add_result(open, outcome) {
            self.news.mark_stale();
        }
        if let Some(level) = beaten {
            self.level_beaten(id, level);
        }
    }

    /// Updates the players' ratings, and tells those who were not at the table that a result waits for them.
    fn pass_result_to_players(&mut self, id: MatchId, outcome: &Outcome) {
        let Some(open) = self.matches.get(id) else { return };
        let game = open.setup.terms.game;
        for change in &outcome.ratings {
            let Some(player) = open.setup.owner(change.seat).and_then(Owner::player) else { continue };
            self.roster.edit(player, |identity| {
                identity.player.ratings.retain(|(rated, _)| *rated != game);
                identity.player.ratings.push((game, change.after));
            });
        }
        for holder in &open.holders {
            if !self.roster.attends(holder.player, id) {
                self.roster.post(holder.player, &SessionMessage::ResultWaits);
            }
        }
    }

    /// The one person in this match has beaten a level of the computer.
    fn level_beaten(&mut self, id: MatchId, level: Level) {
        let Some(open) = self.matches.get(id) else { return };
        let Some(player) = open.holders.first().map(|holder| holder.player) else { return };
        let Some(online) = self.roster.player(player) else { return };
        let game = open.setup.terms.game;
        let announcement = if self.has_chat() && !open.setup.terms.private {
            self.achievements.level_beaten(&online.identity.player, game, level)
        } else {
            None
        };
        self.roster.edit(player, |identity| identity.player.beaten.add(game, level));
        if let Some(line) = announcement {
            self.news.add_chat(line);
        }
    }

    /// Only matches with strangers count: friends may call a match off as often as they like.
    fn record_walkout(&mut self, id: MatchId, owner: Owner) {
        let Some(open) = self.matches.get(id) else { return };
        let is_with_strangers = matches!(open.setup.origin, Origin::QuickMatch | Origin::OpenTable);
        if is_with_strangers && let Some(player) = owner.player() {
            self.walkouts.record(player);
        }
    }

    /// Puts the match in its place among those that can be watched, or takes it off that list.
    fn update_live_rank(&mut self, id: MatchId) {
        let rank = self.matches.get(id).filter(|open| open.can_be_watched()).map(|open| {
            let ratings =
                open.names_and_ratings(&self.roster).map(|(_, rating)| rating.unwrap_or(Rating::UNRATED));
            LiveRank {
                between_people: !open.setup.is_solo(),
                lowest_rating: ratings.map(|rating| rating.points).min().unwrap_or_default(),
                spectators: open.status.spectators,
            }
        });
        if self.matches.set_live_rank(id, rank) {
            self.news.mark_stale();
        }
        self.request_featured_position(Some(id));
    }

    /// Asks the table of the best live match for its position, if that match has `changed` or is not on show yet.
    pub(super) fn request_featured_position(&self, changed: Option<MatchId>) {
        let Some(best) = self.matches.live().next() else { return };
        let id = best.setup.id;
        let is_out_of_date = Some(id) == changed || self.showcase.position_of(id).is_none();
        if is_out_of_date && let Some(table) = &best.table {
            table.ask_for_position();
        }
    }
}
