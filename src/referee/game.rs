//! One game between the two players of a contest.

use std::sync::Arc;

use anyhow::Context;
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use super::player::Player;
use super::program::Reply;
use crate::games::{Illegal, Move, Round, Seat, Variant};
use crate::protocol::{
    Cause, Event, First, MatchId, Name, Outcome, PlayerId, Reason, SeatInfo, SeatState, TableState, Terms,
    cast, clean,
};
use crate::scoresheet::{NewSeat, Origin, Owner, line_up};

pub(super) struct Game<'a> {
    id: MatchId,
    terms: Terms,
    players: &'a mut [Player; 2],
    /// The index of the player who has the first seat.
    starter: usize,
    seats: Vec<SeatInfo>,
    round: Round,
    /// Only shuffles draw on this, so that both games of a pair get the same cards.
    deals: ChaCha12Rng,
    choices: ChaCha12Rng,
}

/// How a game ended. Players are indices into the contest's players, and not seats.
pub(super) struct Ended {
    pub(super) starter: usize,
    pub(super) winner: Option<usize>,
    pub(super) moves: Vec<String>,
    pub(super) fault: Option<Fault>,
}

/// Why a program lost without being outplayed.
pub(super) struct Fault {
    pub(super) player: usize,
    /// In words that follow the program's name.
    pub(super) cause: String,
    /// As the program saw it.
    pub(super) position: Vec<String>,
    pub(super) last_output: Vec<String>,
}

/// Why the seat to move has lost at once.
enum Loss {
    Resigned,
    Fault(String),
}

impl<'a> Game<'a> {
    pub(super) fn new(
        id: MatchId,
        terms: Terms,
        players: &'a mut [Player; 2],
        starter: usize,
        [deal_seed, choice_seed]: [u64; 2],
    ) -> anyhow::Result<Self> {
        let mut choices = ChaCha12Rng::seed_from_u64(choice_seed);
        let new_seat = |(player, number): (&Player, i64)| NewSeat {
            owner: match player {
                Player::Computer { level, .. } => Owner::Computer(*level),
                Player::Program(_) => Owner::Account(PlayerId(number)),
            },
            local: false,
            name: Name::trusted(&format!("program-{number}")),
            mark: None,
        };
        let seats = players.iter().zip(1..).map(new_seat).collect();
        let setup = line_up(terms, seats, starter, Some(&First::Me), Origin::Invitation, &mut choices);
        let variant = Variant { game: terms.game, size: terms.size, seats: 2 };
        Ok(Self {
            id,
            terms,
            players,
            starter,
            seats: setup.seats.iter().map(|seat| seat.info()).collect(),
            round: Round::new(variant, Seat::FIRST).map_err(anyhow::Error::msg)?,
            deals: ChaCha12Rng::seed_from_u64(deal_seed),
            choices,
        })
    }

    fn player_at(&self, seat: Seat) -> usize {
        (self.starter + seat.index()) % 2
    }

    pub(super) async fn play(mut self) -> anyhow::Result<Ended> {
        self.deal_and_show(Cause::Arrived)?;
        let mut early_loss = None;
        while let (Some(seat), None) = (self.round.status().turn(), &early_loss) {
            early_loss = self.take_turn(seat).await?.map(|loss| (seat, loss));
        }
        let (winner, reason) = match &early_loss {
            None => (self.round.status().winner(), Reason::Played),
            Some((loser, Loss::Resigned)) => (Some(loser.other()), Reason::Resigned),
            Some((loser, Loss::Fault(_))) => (Some(loser.other()), Reason::Abandoned),
        };
        let fault = match early_loss {
            Some((seat, Loss::Fault(cause))) => self.examine_fault(seat, cause).await?,
            _ => None,
        };
        self.announce_end(Outcome::new(winner, reason)).await;
        Ok(Ended {
            starter: self.starter,
            winner: winner.map(|seat| self.player_at(seat)),
            moves: self.round.view(None).moves(),
            fault,
        })
    }

    async fn take_turn(&mut self, seat: Seat) -> anyhow::Result<Option<Loss>> {
        let view = self.round.view(Some(seat));
        let text = match &mut self.players[self.player_at(seat)] {
            Player::Computer { level, budget } => {
                let play = view.choose(*level, budget.clone(), &mut self.choices);
                self.make_move(seat, play.context("the computer found no move")?)?;
                // Two levels never wait for anything, so an interruption is noticed only here.
                tokio::task::yield_now().await;
                return Ok(None);
            }
            Player::Program(program) => match program.reply(self.id, view.move_count()).await? {
                Reply::Move(text) => text,
                Reply::Resign => return Ok(Some(Loss::Resigned)),
                Reply::Fault(cause) => return Ok(Some(Loss::Fault(cause))),
            },
        };
        let moves = self.round.read_moves(&text);
        let played =
            moves.and_then(|moves| moves.into_iter().try_for_each(|play| self.make_move(seat, play)));
        Ok(played.err().map(|illegal| {
            let why = clean::line(&illegal.to_string());
            Loss::Fault(format!("played the illegal move {}. {why}", clean::quote(&text)))
        }))
    }

    fn make_move(&mut self, seat: Seat, play: Move) -> Result<(), Illegal> {
        self.round.play(seat, play)?;
        self.deal_and_show(Cause::Move)
    }

    /// Shuffles if that is due, and tells each program what its own seat sees.
    fn deal_and_show(&mut self, cause: Cause) -> Result<(), Illegal> {
        while let Some(chance) = self.round.roll(&mut self.deals) {
            self.round.apply_chance(&chance)?;
        }
        for seat in [Seat::FIRST, Seat::FIRST.other()] {
            if let Player::Program(program) = &mut self.players[self.player_at(seat)] {
                let state = table_state(self.id, self.terms, &self.seats, &self.round, seat, cause);
                program.tell(&Event::State(Arc::new(state)));
            }
        }
        Ok(())
    }

    async fn examine_fault(&mut self, seat: Seat, cause: String) -> anyhow::Result<Option<Fault>> {
        let player = self.player_at(seat);
        let Player::Program(program) = &mut self.players[player] else { return Ok(None) };
        let (cause, last_output) = program.kill(cause).await?;
        let position = self.round.view(Some(seat)).describe(&cast(&self.seats, Some(seat)));
        Ok(Some(Fault { player, cause, position, last_output }))
    }

    async fn announce_end(&mut self, outcome: Outcome) {
        let score = (0..2).map(|seat| rounds_won(&self.round, seat)).collect();
        let over = Event::Over { id: self.id, terms: self.terms, seats: self.seats.clone(), score, outcome };
        for player in self.players.iter_mut() {
            let Player::Program(program) = player else { continue };
            program.tell(&over);
            program.flush().await;
            // A process that lived on could remember this deal when it comes again.
            if self.terms.game.has_secrets() {
                program.stop().await;
            }
        }
    }
}

fn rounds_won(round: &Round, seat: usize) -> u8 {
    (round.status().winner() == Some(Seat::new(seat))).into()
}

/// What a server's table would show to this seat, in a match without a clock.
fn table_state(
    id: MatchId,
    terms: Terms,
    seats: &[SeatInfo],
    round: &Round,
    you: Seat,
    cause: Cause,
) -> TableState {
    let seat_state = |(seat, info): (usize, &SeatInfo)| SeatState {
        bot: true,
        score: rounds_won(round, seat),
        ..SeatState::new(info.clone())
    };
    let seats = seats.iter().enumerate().map(seat_state).collect();
    TableState { cause, ..TableState::new(id, terms, seats, round, you) }
}
