//! Judges a position that is out of the solver's reach by two things: who gets control, which
//! nimstring proves, and what control will be worth, which sampled games estimate.

use rand::Rng;

use super::nimstring::{Nimstring, difficulty};
use super::ropes::{Gift, Ropes};
use super::sampler::win_chance;
use crate::games::bits::BitSet;
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::memo::Memo;

/// A region of more ropes than this takes far longer than a second.
const REACH: usize = 46;
/// The games that are sampled: at least, and at most.
const SAMPLES: [u32; 2] = [16, 1_000];
/// The share of a win that is given up for a proof that is one rope easier.
const EASE: f32 = 0.03;
/// Control is worth less when it is fought over than in sampled games: half, if they say this much, and a
/// smaller share if they say less.
const HALF_KEPT: f32 = 40.0;
/// A cut's worth is drawn toward the mean of all games, as if by so many samples.
const PRIOR_GAMES: f32 = 4.0;
/// The chance assumed of getting control, while that is unknown. Being over a half, it favours long
/// chains, in which control is decisive.
const HOPE: f32 = 0.55;

struct Cut {
    rope: usize,
    gift: Gift,
    /// Of proving who gets control after it.
    difficulty: usize,
    /// The margin of whoever gets control after it.
    worth: f32,
    /// Whether the player who must move after it gets control.
    mover_wins: Option<bool>,
}

pub(super) struct Control<const W: usize> {
    ropes: Ropes<W>,
    /// The boxes by which the player to move already leads.
    lead: i32,
    cuts: Vec<Cut>,
}

/// Plays the position out plainly. Gives the margin of the player who is handed the first long rope, and
/// the ropes that were cut while they were safe.
fn sample_game<const W: usize>(
    mut ropes: Ropes<W>,
    gifts: &mut Vec<Gift>,
    rng: &mut impl Rng,
) -> (i32, BitSet<W>) {
    let mut drawn = BitSet::EMPTY;
    gifts.clear();
    while let Some(rope) = ropes.plain_cut(rng) {
        drawn = drawn | (BitSet::of(rope) & ropes.safe());
        gifts.push(ropes.cut(rope).0);
    }
    let value = Gift::total(gifts);
    let short = gifts.iter().take_while(|gift| gift.decline == 0).count();
    (if short % 2 == 0 { -value } else { value }, drawn)
}

impl<const W: usize> Control<W> {
    pub(super) fn new(mut ropes: Ropes<W>, lead: i32) -> Self {
        let candidates = ropes.candidates();
        let cut = |rope| {
            let (gift, undo) = ropes.cut(rope);
            let difficulty = difficulty(&ropes);
            ropes.undo(&undo);
            Cut { rope, gift, difficulty, worth: 0.0, mover_wins: None }
        };
        let mut cuts: Vec<_> = candidates.iter().map(cut).collect();
        // A sacrifice made without knowing who gets control only loses boxes.
        if !ropes.safe().is_empty() && difficulty(&ropes) > 2 * REACH {
            cuts.retain(|cut| cut.gift.boxes == 0);
        }
        Self { ropes, lead, cuts }
    }

    /// Estimates what control is worth after each cut. The order of safe edges does not matter to the
    /// chains that they make, so one game is a sample for every safe edge in it.
    pub(super) fn sample(&mut self, meter: &mut Meter, rng: &mut impl Rng) {
        let mut gifts = Vec::new();
        let mut paid = Ok(());
        // Total worth, and games.
        let mut all = (0, 0);
        let mut by_rope = vec![(0, 0); 64 * W];
        while all.1 < SAMPLES[usize::from(paid.is_ok() && !self.ropes.safe().is_empty())] {
            let (worth, drawn) = sample_game(self.ropes.clone(), &mut gifts, rng);
            let add = |(total, games): (i32, u32)| (total + worth, games + 1);
            all = add(all);
            drawn.iter().for_each(|rope| by_rope[rope] = add(by_rope[rope]));
            paid = meter.spend(gifts.len() as u64);
        }
        let mean = all.0 as f32 / all.1 as f32;
        for cut in &mut self.cuts {
            let (total, games) = by_rope[cut.rope];
            let sampled = (total as f32 + PRIOR_GAMES * mean) / (games as f32 + PRIOR_GAMES);
            cut.worth = sampled * sampled.abs() / (sampled.abs() + HALF_KEPT);
        }
    }

    /// Finds who gets control after every cut that could turn out best.
    pub(super) fn find_best(&mut self, memo: &mut Memo, meter: &mut Meter) -> Result<(), OutOfBudget> {
        loop {
            let known = self.cuts.iter().filter_map(|cut| Some(self.chance(cut, cut.mover_wins?)));
            if self.next_winner(known.fold(0.0, f32::max), memo, meter)?.is_none() {
                return Ok(());
            }
        }
    }

    /// Finds another cut that wins control, and so has a chance above `floor`. It tries first those that
    /// promise most and are easiest to prove.
    pub(super) fn next_winner(
        &mut self,
        floor: f32,
        memo: &mut Memo,
        meter: &mut Meter,
    ) -> Result<Option<usize>, OutOfBudget> {
        let mut nimstring = Nimstring::default();
        loop {
            let promise = |cut: &Cut| self.chance(cut, false) - EASE * cut.difficulty as f32;
            let open = self.cuts.iter().enumerate().filter(|(_, cut)| {
                cut.mover_wins.is_none() && cut.difficulty <= REACH && self.chance(cut, false) > floor
            });
            let Some((index, _)) = open.max_by(|a, b| promise(a.1).total_cmp(&promise(b.1))) else {
                return Ok(None);
            };
            let cut = &mut self.cuts[index];
            let mover_wins = nimstring.mover_wins_after(&mut self.ropes, cut.rope, memo, meter)?;
            cut.mover_wins = Some(mover_wins);
            if !mover_wins && cut.gift.decline == 0 {
                return Ok(Some(cut.rope));
            }
        }
    }

    /// A cut's value, if it is known who gets control after it.
    fn value(&self, cut: &Cut, mover_wins: bool) -> f32 {
        let rest = if mover_wins { cut.worth } else { -cut.worth };
        let Gift { boxes, decline } = cut.gift;
        let taken = -rest - boxes as f32;
        if decline > 0 { taken.min(rest + (2 * decline - boxes) as f32) } else { taken }
    }

    fn chance(&self, cut: &Cut, mover_wins: bool) -> f32 {
        win_chance(self.lead as f32 + self.value(cut, mover_wins))
    }

    /// `measure`, by who gets control after the cut, or a blend where that is unknown.
    fn expected(&self, cut: &Cut, measure: fn(&Self, &Cut, bool) -> f32) -> f32 {
        match cut.mover_wins {
            Some(wins) => measure(self, cut, wins),
            None => HOPE * measure(self, cut, false) + (1.0 - HOPE) * measure(self, cut, true),
        }
    }

    fn ranked(&self) -> Vec<&Cut> {
        let mut cuts: Vec<_> = self.cuts.iter().map(|cut| (self.expected(cut, Self::chance), cut)).collect();
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        cuts.into_iter().map(|(_, cut)| cut).collect()
    }

    /// The cuts, best first, each with its estimated value.
    pub(super) fn ranking(&self) -> Vec<(usize, f32)> {
        self.ranked().into_iter().map(|cut| (cut.rope, self.expected(cut, Self::value))).collect()
    }

    /// Whether it is proven who gets control after the best cut.
    pub(super) fn is_settled(&self) -> bool {
        self.ranked().first().is_some_and(|cut| cut.mover_wins.is_some())
    }
}
