//! What the lobby does with the reports of tables.

use super::LobbyState;
use super::open_matches::{LiveRank, OpenMatch};
use crate::games::Level;
use crate::protocol::{MatchId, NoticeKind, Outcome, PlayerId, Rating, words};
use crate::scoresheet::{Origin, Owner};
use crate::store::GuestResult;
use crate::table::{Report, SessionMessage, TableStatus};

impl LobbyState {
    pub(super) fn hear(&mut self, id: MatchId, report: Report) {
        match report {
            Report::Stored => self.match_stored(id),
            Report::NotStored(refusal, reply) => {
                self.match_not_stored(id);
                self.answer(reply, |_| Err(refusal));
            }
            Report::Status(status) => self.update_status(id, status),
            Report::Position(state) => self.news.snapshot_is_old |= self.showcase.show(state),
            Report::Finished { outcome, beaten } => self.finish(id, outcome, beaten),
            Report::WalkedOut(owner) => self.note_walkout(id, owner),
            Report::Rematch(rematch, reply) => self.start_rematch(id, *rematch, reply),
            Report::Asleep => {
                // A table that panicked as it opened has reported nothing else.
                self.match_stored(id);
                self.matches.put_to_sleep(id, &self.services);
                self.rank(id);
            }
        }
    }

    fn update_status(&mut self, id: MatchId, status: TableStatus) {
        let turn = status.turn;
        let attended = status.attended;
        let spectators = status.spectators;
        let Some(before) = self.matches.set_status(id, status) else { return };
        if (before.attended, before.spectators) != (attended, spectators) {
            self.rank(id);
        } else {
            self.follow_best_match(Some(id));
        }
        if before.turn.is_some_and(|seat| Some(seat) != turn)
            && let Some(open) = self.matches.get(id).filter(|open| !open.setup.is_solo())
            && let Some(player) = open.to_move().filter(|player| !self.attends(*player, id))
        {
            let opponents = words::list(open.as_seen_by(player, &self.services).opponents, "and");
            let game = open.setup.terms.game.title();
            let news = format!("It is your move in {game} against {opponents}.");
            self.roster.tell(player, NoticeKind::YourMove.about(id, news));
        }
    }

    fn finish(&mut self, id: MatchId, outcome: Outcome, beaten: Option<Level>) {
        if !self.matches.finish(id) {
            return;
        }
        self.rank(id);
        let Some(open) = self.matches.get(id) else { return };
        let game = open.setup.terms.game;
        if let Some(code) = open.setup.terms.tournament {
            // It fails only if no tournament is running.
            let _ = self.endings.send(code);
        }
        for change in &outcome.ratings {
            let Some(player) = open.setup.owner(change.seat).and_then(Owner::player) else { continue };
            self.roster.edit(player, |identity| {
                identity.player.ratings.retain(|(rated, _)| *rated != game);
                identity.player.ratings.push((game, change.after));
            });
        }
        for holder in &open.holders {
            if let Owner::Guest(seat) = holder.owner {
                self.roster.add_guest_result(holder.player, GuestResult { id, seat });
            }
        }
        for holder in open.holders.iter().filter(|holder| !self.attends(holder.player, id)) {
            self.roster.post(holder.player, &SessionMessage::ResultWaits);
        }
        self.news.snapshot_is_old |= self.showcase.record(open, outcome);
        if let Some((holder, level)) = open.holders.first().zip(beaten) {
            self.level_beaten(holder.player, game, level, open.setup.terms.private);
        }
    }

    /// Friends may call off a match as often as they like.
    fn note_walkout(&mut self, id: MatchId, owner: Owner) {
        let with_strangers =
            |open: &&OpenMatch| matches!(open.setup.origin, Origin::QuickMatch | Origin::OpenTable);
        let holders = self.matches.get(id).filter(with_strangers).into_iter().flat_map(|open| &open.holders);
        holders
            .filter(|holder| holder.owner == owner)
            .for_each(|holder| self.conduct.walked_out(holder.player));
    }

    fn attends(&self, player: PlayerId, id: MatchId) -> bool {
        self.roster.sessions_of(player).any(|(_, online)| online.attends(id))
    }

    /// Puts the match in its place among the live ones, or takes it out.
    fn rank(&mut self, id: MatchId) {
        let shown = (self.matches.get(id))
            .filter(|open| open.status.attended && open.ended.is_none() && open.setup.terms.is_public());
        let rank = shown.map(|open| {
            let points = self.seated(open).map(|(_, rating)| rating.unwrap_or(Rating::UNRATED).points);
            LiveRank {
                between_people: !open.setup.is_solo(),
                lowest_rating: points.min().unwrap_or_default(),
                spectators: open.status.spectators,
            }
        });
        self.news.snapshot_is_old |= self.matches.set_live_rank(id, rank);
        self.follow_best_match(Some(id));
    }

    /// Asks for the position of the best match, if that is the one which has `changed` or is not yet known.
    pub(super) fn follow_best_match(&self, changed: Option<MatchId>) {
        if let Some(best) = self.matches.live().next()
            && (Some(best.setup.id) == changed || self.showcase.position_of(best.setup.id).is_none())
            && let Some(table) = &best.table
        {
            table.ask_for_position();
        }
    }
}
