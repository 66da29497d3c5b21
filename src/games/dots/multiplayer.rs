//! Play among three or four, where nobody can force a result alone.
//!
//! The ending is searched with every player after their own score, declines included. Before that, and
//! because people do not all play so well, each choice is tried in sampled games: each opponent plays as
//! that search does, or more simply, as often as their moves so far suggest.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::coins::Layout;
use super::ropes::{Gift, Ropes};
use super::{Board, Edge};
use crate::games::budget::Meter;
use crate::games::game::GameView;
use crate::games::{MAX_SEATS, Seat};

/// More samples of a choice than this change little.
const ENOUGH: u32 = 4_000;
/// What `hard` spends on a move, whatever its budget. It cannot be sliced, so it must fit in about one slice.
pub(super) const MOST_NODES: u64 = 600_000;
/// A lower level spends one in so many of the nodes that it has against a single opponent.
pub(super) const LEVEL_SHARE: u64 = 100;
/// An ending of up to this many ropes is searched to its end.
const ENDING_ROPES: usize = 8;
/// The most endings that are remembered, at some 20 bytes each.
const MAX_ENDINGS: usize = 1 << 17;
/// A sacrifice is tried once no more safe edges than this are left.
const SACRIFICES_FROM: usize = 3;
/// The boxes that the winner of a sampled game is credited with, beyond its own.
const WIN_BONUS: i32 = 40;
/// How often even a careful player strays from their way.
const LAPSES: f64 = 0.1;

/// How a player handles an ending.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Takes everything, and then draws any edge.
    Careless,
    /// Takes everything, and gives away as little as possible.
    Thrifty,
    /// Plays as [`Endings`] does.
    Searching,
}

/// Each style, and how likely it is of a player who has yet to show theirs.
const STYLES: [(Style, f64); 3] = [(Style::Careless, 0.5), (Style::Thrifty, 0.4), (Style::Searching, 0.1)];

/// Boxes for each player, in playing order from one of them.
type Shares = [i8; MAX_SEATS];

/// Searches endings in which each player takes as many boxes as they can get.
struct Endings {
    players: usize,
    /// By position: the shares from the player who must cut.
    solved: HashMap<u64, Shares>,
}

impl Endings {
    /// The shares from the player to whom `gift` is made, and whether they decline it. `rest` is from
    /// whoever cuts next.
    fn receive(&self, gift: Gift, rest: Shares) -> (Shares, bool) {
        let mut taken = rest;
        let mut declined = rest;
        taken[0] += gift.boxes as i8;
        declined[..self.players].rotate_right(1);
        declined[0] += (gift.boxes - gift.decline) as i8;
        declined[1] += gift.decline as i8;
        if gift.decline > 0 && declined[0] > taken[0] { (declined, true) } else { (taken, false) }
    }

    /// The best cut, and the shares from the player who makes it. Of equal cuts, they prefer the one that
    /// leaves their strongest rival least.
    fn best<const W: usize>(&mut self, ropes: &mut Ropes<W>, meter: &mut Meter) -> Option<(usize, Shares)> {
        let alive = ropes.alive();
        let outcome = |rope| {
            let (gift, undo) = ropes.cut(rope);
            let rest = self.shares(ropes, meter);
            ropes.undo(&undo);
            let mut shares = self.receive(gift, rest).0;
            shares[..self.players].rotate_right(1);
            (rope, shares)
        };
        alive
            .iter()
            .map(outcome)
            .max_by_key(|(_, shares)| (shares[0], -shares[1].max(shares[2]).max(shares[3])))
    }

    fn shares<const W: usize>(&mut self, ropes: &mut Ropes<W>, meter: &mut Meter) -> Shares {
        // An ending is small, so it is finished even if the budget has run out.
        meter.spend(1).ok();
        if let Some(&shares) = self.solved.get(&ropes.key()) {
            return shares;
        }
        let shares = self.best(ropes, meter).map_or([0; _], |(_, shares)| shares);
        if self.solved.len() == MAX_ENDINGS {
            self.solved.clear();
        }
        self.solved.insert(ropes.key(), shares);
        shares
    }
}

/// A game in progress. Players are counted in playing order from the one who is choosing.
#[derive(Clone)]
struct Playout<const W: usize> {
    ropes: Ropes<W>,
    scores: [i32; MAX_SEATS],
    /// Who is offered `gift`, and then cuts unless they decline it.
    mover: usize,
    gift: Gift,
}

impl<const W: usize> Playout<W> {
    fn take(&mut self, declines: bool, players: usize) {
        let Gift { boxes, decline } = std::mem::take(&mut self.gift);
        self.scores[self.mover] += boxes;
        if declines {
            self.scores[self.mover] -= decline;
            self.mover = (self.mover + 1) % players;
            self.scores[self.mover] += decline;
        }
    }

    fn cut(&mut self, rope: usize, players: usize) {
        self.gift = self.ropes.cut(rope).0;
        self.mover = (self.mover + 1) % players;
    }

    /// The rope of an undrawn edge picked at random.
    fn careless_cut(&self, rng: &mut impl Rng) -> Option<usize> {
        let ropes = || self.ropes.alive().iter();
        let mut edge = rng.random_range(0..ropes().map(|rope| self.ropes.edges(rope)).sum::<usize>().max(1));
        ropes().find(|&rope| edge.checked_sub(self.ropes.edges(rope)).map(|left| edge = left).is_none())
    }

    /// Plays to the end, and gives the first player's reward.
    fn play_out(
        mut self,
        styles: [Style; MAX_SEATS],
        endings: &mut Endings,
        meter: &mut Meter,
        rng: &mut impl Rng,
    ) -> i32 {
        let players = endings.players;
        loop {
            let searches = styles[self.mover] == Style::Searching && self.ropes.alive().len() <= ENDING_ROPES;
            let declines = searches && self.gift.decline > 0 && {
                let rest = endings.shares(&mut self.ropes, meter);
                endings.receive(self.gift, rest).1
            };
            self.take(declines, players);
            let cut = match styles[self.mover] {
                Style::Careless if self.ropes.safe().is_empty() => self.careless_cut(rng),
                Style::Searching if self.ropes.alive().len() <= ENDING_ROPES => {
                    endings.best(&mut self.ropes, meter).map(|(rope, _)| rope)
                }
                _ => self.ropes.plain_cut(rng),
            };
            let Some(rope) = cut else { break };
            self.cut(rope, players);
        }
        let wins = self.scores[1..].iter().all(|&other| other < self.scores[0]);
        self.scores[0] + if wins { WIN_BONUS } else { 0 }
    }
}

/// For each seat, how likely each style is, given what it has done since the safe edges ran out.
fn likely_styles(board: &Board) -> Option<[[(Style, f64); 3]; MAX_SEATS]> {
    let mut styles = [STYLES; MAX_SEATS];
    for (index, (seat, edge, _)) in board.log().into_iter().enumerate().rev().filter(|(_, made)| made.2 == 0)
    {
        let layout = Layout::of(&board.rewind(index)?);
        let least = layout.runs.iter().map(|run| run.coins()).min().unwrap_or(0);
        let edges =
            || layout.runs.iter().flat_map(|run| run.edges.iter().map(|&edge| (edge, run.coins() == least)));
        let by_luck = edges().filter(|edge| edge.1).count() as f64 / edges().count().max(1) as f64;
        let likelihoods = match least {
            _ if layout.decline.is_some() => [LAPSES, LAPSES, 1.0],
            _ if layout.on_offer > 0 => continue,
            0 => break,
            _ if edges().any(|other| other == (edge, true)) => [by_luck, 1.0, 1.0 - LAPSES],
            _ => [1.0 - by_luck, LAPSES / 4.0, LAPSES],
        };
        styles[seat.index()]
            .iter_mut()
            .zip(likelihoods)
            .for_each(|(style, likelihood)| style.1 *= likelihood);
    }
    Some(styles)
}

/// A style for each of `seats`. The search is a guide for the first only among others who search.
fn sample_styles(
    likely: &[[(Style, f64); 3]; MAX_SEATS],
    seats: &[Seat],
    rng: &mut impl Rng,
) -> [Style; MAX_SEATS] {
    let mut styles = [Style::Thrifty; MAX_SEATS];
    for (style, seat) in styles.iter_mut().zip(seats).skip(1) {
        *style = likely[seat.index()].choose_weighted(rng, |style| style.1).map_or(*style, |style| style.0);
    }
    if styles.contains(&Style::Searching) {
        styles[0] = Style::Searching;
    }
    styles
}

struct Choice<const W: usize> {
    edge: Edge,
    game: Playout<W>,
    reward: i64,
}

pub(super) fn choose<const W: usize>(
    board: &Board,
    layout: &Layout,
    ropes: Ropes<W>,
    meter: &mut Meter,
    rng: &mut impl Rng,
) -> Option<Edge> {
    let seats = board.players();
    let players = seats.len();
    let scores = board.scores();
    let likely = likely_styles(board)?;
    let scores =
        std::array::from_fn(|player| seats.get(player).map_or(0, |seat| scores[seat.index()] as i32));
    let mut game = Playout { ropes, scores, mover: 0, gift: Gift::default() };
    let choice = |game: &Playout<W>, edge, change: &dyn Fn(&mut Playout<W>)| {
        let mut game = game.clone();
        change(&mut game);
        Choice { edge, game, reward: 0 }
    };
    let mut choices: Vec<_> = if let Some((capture, decline)) = layout.capture.zip(layout.decline) {
        game.gift = Gift { boxes: decline.boxes as i32, decline: decline.boxes as i32 };
        [(capture, false), (decline.edge, true)]
            .map(|(edge, declines)| choice(&game, edge, &|game| game.take(declines, players)))
            .into()
    } else {
        let cuts =
            if game.ropes.safe().len() > SACRIFICES_FROM { game.ropes.safe() } else { game.ropes.alive() };
        cuts.iter()
            .map(|rope| choice(&game, layout.runs[rope].opening(), &|game| game.cut(rope, players)))
            .collect()
    };

    // The worse half of the choices is dropped after each stage.
    let mut endings = Endings { players, solved: HashMap::new() };
    while choices.len() > 1 {
        let stages = (choices.len() - 1).ilog2() + 1;
        meter.share(1.0 / f64::from(stages), |meter| {
            for _ in 0..ENOUGH {
                let styles = sample_styles(&likely, &seats, rng);
                for choice in &mut choices {
                    choice.reward +=
                        i64::from(choice.game.clone().play_out(styles, &mut endings, meter, rng));
                }
                if meter.spend((choices.len() * layout.runs.len()) as u64).is_err() {
                    break;
                }
            }
        });
        choices.sort_by_key(|choice| -choice.reward);
        choices.truncate(choices.len().div_ceil(2));
    }
    choices.first().map(|choice| choice.edge)
}
