//! One step of a Swiss tournament: forfeit those who have not come, take a break, pair the next round, and start its
//! matches.

use std::time::Duration;

use super::roll_call::Patience;
use super::round_break::RoundBreak;
use super::swiss::{self, PairedRound};
use super::task::Task;
use crate::lobby::Availability;
use crate::mailbox::unanswered;
use crate::protocol::{EarlyEnd, MatchId, Pairing, PairingResult, Refusal, Rounds, TournamentStatus, words};
use crate::store::{Bye, Entry, Stage, TournamentChange};

impl Task {
    pub(super) async fn step_swiss(&mut self, rounds: Rounds) -> Result<(), Refusal> {
        self.forfeit_missing(rounds).await?;
        if !self.tally.has_match_in_play() && self.round_break.is_none_or(RoundBreak::is_over) {
            self.advance(rounds).await?;
        }
        if !self.tally.has_match_in_play() {
            return Ok(());
        }
        let ready: Vec<_> = self
            .waiting_pairings()
            .filter(|pairing| pairing.players.iter().all(|it| self.can_come(*it)))
            .collect();
        self.roll_call.waiting.retain(|id| ready.iter().all(|pairing| pairing.id != Some(*id)));
        self.start_matches(&ready).await;
        if self.roll_call.is_time_to_explain(self.patience()) {
            self.explain_waiting().await;
        }
        Ok(())
    }

    /// With no match in play, this ends the tournament, begins a break, or begins the next round.
    async fn advance(&mut self, rounds: Rounds) -> Result<(), Refusal> {
        if rounds.current >= rounds.total {
            return self.end(TournamentStatus::Finished, None).await;
        }
        let field = self.field();
        if field.len() < 2 {
            return self.end(TournamentStatus::Finished, Some(EarlyEnd::TooFew)).await;
        }
        // Pairing before the break shows that there is a next round. It is done again after it, for latecomers.
        let scores = self.tally.scores.clone();
        let paired = tokio::task::spawn_blocking(move || swiss::pair(field, &scores, &mut rand::rng()));
        let Some(paired) = paired.await.map_err(|_| unanswered("tournament"))? else {
            return self.end(TournamentStatus::Finished, Some(EarlyEnd::NoPairing)).await;
        };
        if rounds.current > 0 && self.round_break.is_none() {
            let length = self.break_length().await?;
            self.round_break = Some(RoundBreak::lasting(length));
            self.tell_places(rounds).await;
            if !length.is_zero() {
                return Ok(());
            }
        }
        self.begin_round(Rounds { current: rounds.current + 1, ..rounds }, paired).await
    }

    /// Programs need no break, and text keeps what was said. On a full screen, the next match replaces the result.
    async fn break_length(&self) -> Result<Duration, Refusal> {
        if !self.stored.plan.is_live() {
            return Ok(Duration::ZERO);
        }
        let players: Vec<_> = self.field().into_iter().filter_map(|index| self.player(index)).collect();
        let has_full_screen =
            self.lobby.read(move |lobby| players.iter().any(|it| lobby.has_full_screen(*it))).await?;
        Ok(if has_full_screen { RoundBreak::READING_TIME } else { Duration::ZERO })
    }

    /// Tells each player who goes on that another round is coming, and where they stand.
    async fn tell_places(&self, Rounds { current, total, .. }: Rounds) {
        let coming = format!("{}: round {} of {total} starts soon.", self.stored.plan.title(), current + 1);
        for &(rank, index) in &self.tally.ranking {
            if self.stored.entrants[index].entry == Entry::Active {
                let points = words::count(self.tally.scores[index].points, "point");
                self.tell(&[index], format!("{coming} You are in place {rank}, with {points}.")).await;
            }
        }
    }

    fn patience(&self) -> Patience {
        let play = &self.config.get().play;
        Patience { short: play.first_move_time(), long: play.tournament_absence() }
    }

    /// How much longer a live round would wait for this entrant, if they cannot start a match just now.
    fn time_left_to_come(&self, index: usize) -> Option<Duration> {
        self.roll_call
            .time_left(&self.presences[index], self.patience())
            .filter(|_| self.stored.plan.is_live())
    }

    /// The same, if it can be told to the players.
    pub(super) fn time_left_to_tell(&self, index: usize) -> Option<Duration> {
        self.time_left_to_come(index).filter(|_| self.roll_call.has_firm_deadlines())
    }

    /// Tells the players of each match that has not begun whom it waits for.
    async fn explain_waiting(&self) {
        for pairing in self.waiting_pairings() {
            let round = format!("Round {} of {}", pairing.round.unwrap_or(1), self.stored.plan.title());
            let [first, second] = pairing.players;
            for (player, opponent) in [(first, second), (second, first)] {
                let name = &self.stored.entrants[opponent].name;
                let (late, whom) = match [player, opponent].map(|index| self.presences[index].availability) {
                    [Availability::Busy, _] => (player, "you. Finish your other match soon".to_owned()),
                    [_, Availability::Busy] => {
                        (opponent, format!("your opponent {name}, who is in another match"))
                    }
                    [_, Availability::Away] => {
                        (opponent, format!("your opponent {name}, who is not connected"))
                    }
                    [_, Availability::Free] => continue,
                };
                let limit = self.time_left_to_tell(late).map(words::duration);
                let limit = limit.map(|left| format!(" It waits {left} more.")).unwrap_or_default();
                self.tell(&[player], format!("{round} is waiting for {whom}.{limit}")).await;
            }
        }
    }

    /// Those who are to be paired.
    fn field(&self) -> Vec<usize> {
        let entrants = &self.stored.entrants;
        (0..entrants.len()).filter(|index| entrants[*index].entry == Entry::Active).collect()
    }

    fn waiting_pairings(&self) -> impl Iterator<Item = Pairing> {
        self.roll_call.waiting.iter().filter_map(|id| self.tally.in_play(*id))
    }

    async fn begin_round(&mut self, rounds: Rounds, round: PairedRound) -> Result<(), Refusal> {
        let number = rounds.current;
        let pairing = |players| Pairing { round: Some(number), ..Pairing::new(MatchId::random(), players) };
        let paired: Vec<_> = round.pairs.into_iter().map(pairing).collect();
        let ids = paired.iter().filter_map(|pairing| pairing.id).collect();
        self.commit(TournamentChange {
            stage: Some(Stage { rounds: Some(rounds), ..self.stored.stage }),
            paired,
            bye: round.bye.map(|entrant| Bye { round: number, entrant }),
            ..TournamentChange::default()
        })
        .await?;
        self.roll_call.begin_round(ids);
        self.round_break = None;
        let title = self.stored.plan.title();
        let news = format!("You have no opponent in round {number} of {title}, so you get 1 point.");
        self.tell(round.bye.as_slice(), news).await;
        Ok(())
    }

    /// Somebody who has left, or does not come in time, loses a match that has not begun, and is withdrawn.
    async fn forfeit_missing(&mut self, rounds: Rounds) -> Result<(), Refusal> {
        let mut people = self.field();
        people.retain(|index| self.stored.entrants[*index].owner.is_person());
        let away = people.iter().filter(|index| self.presences[**index].availability == Availability::Away);
        self.roll_call.count_absent(away.count(), people.len());
        let is_active = |index: usize| self.stored.entrants[index].entry == Entry::Active;
        let is_late = |index: usize| self.time_left_to_come(index) == Some(Duration::ZERO);

        let mut change = TournamentChange::default();
        let mut missing = Vec::new();
        let mut winners = Vec::new();
        for pairing in self.waiting_pairings() {
            let Some(result) =
                PairingResult::of_forfeit(pairing.players.map(|it| !is_active(it) || is_late(it)))
            else {
                continue;
            };
            change.settle_without_match(Pairing { result: Some(result), is_forfeited: true, ..pairing });
            missing.extend(pairing.players.into_iter().filter(|it| is_active(*it) && is_late(*it)));
            winners.extend(result.winner().map(|seat| pairing.players[seat]));
        }
        if change.paired.is_empty() {
            return Ok(());
        }
        change.entrants = self.with_entry(&missing, Entry::Withdrawn);
        self.commit(change).await?;
        let round = format!("round {} of {}", rounds.current, self.stored.plan.title());
        self.tell_paused(&missing, &format!("You missed {round}, so you are withdrawn.")).await;
        self.tell(&winners, format!("Your opponent did not come to {round}, so you get 1 point.")).await;
        Ok(())
    }
}
