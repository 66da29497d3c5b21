//! Real matches of Dots and Boxes, played by key presses and checked on the screens.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use parlor::games::{Budget, GameKind, Level, Move, Round, Seat, Size, Variant};
use rand::seq::IndexedRandom;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use crate::crowd::in_turn;
use crate::player::{Cue, FIRST_FRAME, Player};
use crate::timing::{Schedule, Waits};

pub(crate) const LARGEST: usize = 8;

fn new_round(side: usize) -> Result<Round> {
    let variant = Variant { game: GameKind::Dots, size: Some(Size::square(side)), seats: 2 };
    Round::new(variant, Seat::FIRST).map_err(|why| anyhow!(why))
}

/// Two people, who go back to the lobby and start another match whenever one ends.
pub(crate) struct Pair {
    pub(crate) players: [Player; 2],
    side: usize,
    round: Round,
    moves: usize,
    /// After this many moves the match is resigned.
    resign_after: usize,
}

impl Pair {
    pub(crate) async fn sit_down(players: [Player; 2], side: usize) -> Result<Self> {
        let mut pair = Self { players, side, round: new_round(side)?, moves: 0, resign_after: usize::MAX };
        pair.start_match().await?;
        Ok(pair)
    }

    /// Seats the players in twos at boards from 4x4 to 8x8. Each first match is cut short at random,
    /// so that matches end at a steady rate from the start, as on a server that has run for long.
    pub(crate) async fn seat_all(players: &[Player]) -> Result<Vec<Self>> {
        let pairs = players.as_chunks().0.iter().cloned().zip((4..=LARGEST).cycle());
        in_turn(pairs.map(|(players, side)| async move {
            let resign_after = rand::random_range(1..=2 * side * (side + 1));
            Ok(Self { resign_after, ..Self::sit_down(players, side).await? })
        }))
        .await
    }

    async fn start_match(&mut self) -> Result<()> {
        let ([host, guest], side) = (&self.players, self.side);
        host.command(&format!("invite {} dots --size {side}x{side} --first me", guest.name)).await;
        guest.wait_for(Cue::text("invites you")).await?;
        guest.command("accept").await;
        host.wait_for(Cue::text("Your turn")).await?;
        guest.wait_for(Cue::text(format!("Waiting for {}", host.name))).await?;
        (self.round, self.moves, self.resign_after) = (new_round(side)?, 0, usize::MAX);
        Ok(())
    }

    /// Makes one move, and gives the moment at which the opponent's screen showed it.
    async fn play(&mut self, also_watch: &mut impl FnMut(&Cue)) -> Result<Instant> {
        let seat = self.round.status().turn().context("nobody is to move")?;
        let play = *self.round.view(Some(seat)).legal().choose(&mut rand::rng()).context("no move")?;
        self.round.play(seat, play)?;
        self.moves += 1;
        let (mover, opponent) = (&self.players[seat.index()], &self.players[1 - seat.index()]);
        // The result takes the place of the list of moves.
        let is_last = self.round.status().is_over();
        let cue =
            if is_last { Cue::text("Match over") } else { Cue::Move(self.moves, Some(play.to_string())) };
        also_watch(&cue);
        let shown = opponent.expect_next(cue.clone());
        mover.press(play.to_string()).await;
        let shown = shown.await.ok_or_else(|| opponent.missed(&cue))?;
        mover.wait_for(cue).await?;
        Ok(shown)
    }

    async fn start_again_if_over(&mut self) -> Result<()> {
        if !self.round.status().is_over() {
            if self.moves < self.resign_after {
                return Ok(());
            }
            self.players[0].press("/resign\ry").await;
            for player in &self.players {
                player.wait_for(Cue::text("Match over")).await?;
            }
        }
        for player in &self.players {
            player.press("n").await;
            player.wait_for(Cue::text(FIRST_FRAME)).await?;
        }
        self.start_match().await
    }

    /// Nobody can move before they have seen the last move, so a move that has to wait for one is
    /// timed from when it was due. After a lost move the pair plays no more.
    pub(crate) async fn follow(&mut self, schedule: Schedule, mut also_watch: impl FnMut(&Cue)) -> Waits {
        let mut waits = Waits::default();
        for due in schedule {
            let is_held_up = due < Instant::now();
            sleep_until(due).await;
            let from = if is_held_up { due } else { Instant::now() };
            let played = self.play(&mut also_watch).await.map(|shown| waits.record(from, Some(shown)));
            let ready = if played.is_ok() { self.start_again_if_over().await } else { played };
            if let Err(error) = ready {
                waits.lost += 1;
                crate::complain(&error);
                break;
            }
        }
        waits
    }
}

/// Every pair moves on the schedule.
pub(crate) async fn play_all(pairs: &mut Vec<Pair>, schedule: Schedule) -> Waits {
    let mut tasks = JoinSet::new();
    for mut pair in pairs.drain(..) {
        tasks.spawn(async move { (pair.follow(schedule.staggered(), |_| {}).await, pair) });
    }
    let mut all = Waits::default();
    for (waits, pair) in tasks.join_all().await {
        pairs.extend((waits.lost == 0).then_some(pair));
        all.add(waits);
    }
    all
}

/// Plays `hard` on the largest board until `end`, answering at once. Gives the wait for each of its moves.
pub(crate) async fn play_computer(player: Player, end: Instant) -> Waits {
    let mut waits = Waits::default();
    sleep(Duration::from_secs(1).mul_f64(rand::random())).await;
    while Instant::now() < end && waits.lost == 0 {
        if let Err(error) = one_computer_match(&player, end, &mut waits).await {
            waits.lost += 1;
            crate::complain(&error);
        }
    }
    waits
}

async fn one_computer_match(player: &Player, end: Instant, waits: &mut Waits) -> Result<()> {
    player.command(&format!("play dots --level hard --size {LARGEST}x{LARGEST} --first me")).await;
    player.wait_for(Cue::text("Your turn")).await?;
    let (mut round, mut since) = (new_round(LARGEST)?, Instant::now());
    for number in 1.. {
        let Some(seat) = round.status().turn().filter(|_| Instant::now() < end) else { break };
        let view = round.view(Some(seat));
        let cue = if view.legal().len() == 1 { Cue::text("Match over") } else { Cue::Move(number, None) };
        let play: Move = if seat == Seat::FIRST {
            // Sensible moves, or the computer would have nothing to think about.
            let play = view.choose(Level::Medium, Budget::nodes(1), &mut rand::rng()).context("no move")?;
            since = Instant::now();
            player.press(play.to_string()).await;
            player.wait_for(cue).await?;
            play
        } else {
            let shown = player.wait_for(cue).await?;
            waits.record(std::mem::replace(&mut since, shown), Some(shown));
            let seen = player.seen();
            match (seen.screen.moves().find(|(listed, _)| *listed == number), &view.legal()[..]) {
                (_, [only]) => *only,
                (listed, _) => round.parse_move(listed.context("a move scrolled by unread")?.1)?,
            }
        };
        round.play(seat, play)?;
    }
    Ok(())
}
