//! The score of a contest, and the difference in Elo that it suggests. Pure.

/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Results {
    /// By player.
    pub(super) wins: [u32; 2],
    pub(super) draws: u32,
    /// By player. Each is also a win for the other.
    pub(super) faults: [u32; 2],
}

/// How much stronger the first player is, with a 95% interval. `None` stands for no finite value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Elo {
    pub(super) difference: Option<f64>,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
}

impl Results {
    pub(super) fn add(&mut self, winner: Option<usize>, faulty: Option<usize>) {
        *winner.map_or(&mut self.draws, |winner| &mut self.wins[winner]) += 1;
        if let Some(player) = faulty {
            self.faults[player] += 1;
        }
    }

    pub(super) fn games(&self) -> u32 {
        self.wins[0] + self.wins[1] + self.draws
    }

    /// The interval is Wilson's, which stays sound for a short or one-sided contest.
    pub(super) fn elo(&self) -> Elo {
        if self.games() == 0 {
            return Elo::default();
        }
        let games = f64::from(self.games());
        let draws = f64::from(self.draws);
        let score = (f64::from(self.wins[0]) + draws / 2.0) / games;
        let variance = score * (1.0 - score);
        // Draws make a score vary less, as more games would. The extra game keeps a run of draws from looking certain.
        let draw_share = if self.draws == 0 { 0.0 } else { draws / (4.0 * variance * (games + 1.0)) };
        let sample = games / (1.0 - draw_share);
        let pull = Z * Z / sample;
        let centre = (score + pull / 2.0) / (1.0 + pull);
        let margin = Z * (variance / sample + pull / (4.0 * sample)).sqrt() / (1.0 + pull);
        Elo {
            difference: elo_of(score),
            low: elo_of(centre - margin).filter(|_| score > 0.0),
            high: elo_of(centre + margin).filter(|_| score < 1.0),
        }
    }
}

/// The difference in Elo at which a player expects this share of the points, to one decimal place.
fn elo_of(score: f64) -> Option<f64> {
    let elo = 400.0 * (score / (1.0 - score)).log10();
    // Adding zero turns a negative zero into zero.
    elo.is_finite().then(|| (elo * 10.0).round() / 10.0 + 0.0)
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn elo(wins: u32, draws: u32, losses: u32) -> Elo {
        Results { wins: [wins, losses], draws, faults: [0; 2] }.elo()
    }

    #[test]
    fn three_points_in_four_are_191_elo_and_a_sweep_has_only_one_bound() {
        assert_eq!(elo(70, 10, 20).difference, Some(190.8));
        assert_eq!(elo(20, 10, 70).difference, Some(-190.8));
        // Wilson's lower bound for 10 of 10 is 0.7225.
        assert_eq!(elo(10, 0, 0), Elo { difference: None, low: Some(166.2), high: None });
        assert_eq!(elo(0, 0, 10), Elo { difference: None, low: None, high: Some(-166.2) });
        let drawn = elo(0, 10, 0);
        assert!(drawn.difference == Some(0.0) && drawn.low < Some(-10.0), "{drawn:?}");
        assert_eq!(elo(0, 0, 0), Elo::default());
    }

    #[test]
    fn the_interval_holds_the_true_difference_about_95_times_in_100() {
        let rng = &mut ChaCha12Rng::seed_from_u64(1);
        for (win, draw) in [(0.5, 0.0), (0.3, 0.6), (0.8, 0.1)] {
            let truth = elo_of(win + draw / 2.0);
            let holds_truth = |_: &u32| {
                let mut results = Results::default();
                for _ in 0..100 {
                    let roll: f64 = rng.random();
                    results.add((roll >= draw).then_some(usize::from(roll >= draw + win)), None);
                }
                let Elo { low, high, .. } = results.elo();
                low <= truth && high.is_none_or(|high| truth <= Some(high))
            };
            let held = (0..1000).filter(holds_truth).count();
            assert!((925..=975).contains(&held), "{held} at {win} and {draw}");
        }
    }
}
