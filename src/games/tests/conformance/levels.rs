//! A game's ladder is in order, and each of its levels can play.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::games::tests::{finish, start};
use crate::games::{GameKind, Level, Rung};

/// Words that stand where a level's id could: in `versus off`, and in the `kind` column of the records.
const RESERVED_IDS: [&str; 3] = ["off", "rated", "casual"];
/// A habit is shown on one line of an 80-column screen.
const LONGEST_HABIT: usize = 76;

fn check_ladder(ladder: &[Rung]) -> Result<()> {
    let levels: Vec<_> = ladder.iter().map(|rung| rung.level).collect();
    ensure!(levels.first() == Some(&Level::Easy), "the ladder does not start with easy");
    ensure!(levels.last() == Some(&Level::Hard), "the ladder does not end with hard");
    ensure!(levels.iter().collect::<HashSet<_>>().len() == levels.len(), "a level is listed twice");
    let medium = ladder.iter().find(|rung| rung.level == Level::Medium);
    ensure!(medium.is_some_and(|rung| rung.rating == 1000), "the ladder has no medium rated 1000");
    ensure!(ladder.is_sorted_by(|lower, upper| lower.rating < upper.rating), "the ratings do not rise");
    for Rung { level, habit, .. } in ladder {
        let id = level.id();
        let is_word = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_lowercase());
        ensure!(is_word && !RESERVED_IDS.contains(&id), "{id} cannot be an id");
        ensure!(
            habit.ends_with('.') && habit.len() <= LONGEST_HABIT,
            "the habit of {id} is no short sentence"
        );
    }
    Ok(())
}

#[test]
fn every_ladder_rises_from_easy_through_medium_to_hard() {
    for &game in GameKind::ALL {
        check_ladder(game.ladder()).unwrap_or_else(|fault| panic!("{game}: {fault}"));
    }
}

#[test]
fn a_faulty_ladder_fails() {
    let fault = |rungs: &[(&'static str, u32)]| {
        let ladder: Vec<_> =
            rungs.iter().map(|&(id, rating)| Rung::new(Level::named(id), rating, "Plays.")).collect();
        check_ladder(&ladder).unwrap_err().to_string()
    };
    let [easy, medium, hard] = [("easy", 500), ("medium", 1000), ("hard", 1500)];
    assert_eq!(fault(&[]), "the ladder does not start with easy");
    assert_eq!(fault(&[easy, medium]), "the ladder does not end with hard");
    assert_eq!(fault(&[easy, hard]), "the ladder has no medium rated 1000");
    assert_eq!(fault(&[easy, medium, ("medium", 1200), hard]), "a level is listed twice");
    assert_eq!(fault(&[easy, medium, ("sly", 900), hard]), "the ratings do not rise");
    assert_eq!(fault(&[easy, medium, ("rated", 1200), hard]), "rated cannot be an id");
    assert_eq!(fault(&[easy, medium, ("7", 1200), hard]), "7 cannot be an id");
}

#[test]
fn every_level_is_read_back_from_its_id_and_its_number() {
    for &game in GameKind::ALL {
        for (number, level) in (1..).zip(game.levels()) {
            assert_eq!(level.id().parse(), Ok(level));
            assert_eq!(game.parse_level(level.id()), Ok(level));
            assert_eq!(game.parse_level(&number.to_string()), Ok(level));
            assert_eq!(game.level_number(level), number);
        }
    }
}

#[test]
fn every_level_finishes_a_round_on_the_smallest_board() {
    for &game in GameKind::ALL {
        let smallest = game.sizes().first().map_or(game.to_string(), |size| format!("{game} {size}"));
        for level in game.levels() {
            let round = finish(start(&smallest, *game.seats().start()), &[level; 4], 0);
            assert!(round.status().is_over(), "{game}: {level}");
        }
    }
}

#[test]
fn every_level_that_a_game_refers_to_is_on_its_ladder() {
    for &game in GameKind::ALL {
        let about = game.about();
        let contest = about.sizes.as_ref().and_then(|sizes| sizes.contest.as_ref());
        let mut named = vec![about.course.plain_level];
        named.extend(contest.map(|contest| contest.from_level));
        named.extend(about.solved.iter().map(|solved| solved.mastered_from));
        if let Some(puzzles) = &about.course.puzzles {
            named.extend(puzzles.recipe.players);
            named.push(puzzles.recipe.slow_from);
        }
        for level in named {
            assert_eq!(game.rung(level).level, level, "{game}");
        }
    }
}
