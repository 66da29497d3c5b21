//! What the table looks like, at every size, and what that costs.

use std::time::Duration;

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::rig::{ANN, BOB, Match, Rig};
use crate::games::GameKind;
use crate::protocol::{ChatLine, Clock, Coin, Event, Name, Offer, OfferKind, Reason, Room, Terms, Toss};
use crate::ui::boards;
use crate::ui::replay::ReplayPage;
use crate::ui::tests::samples;

const DOTS: &str = "a1b1 a1a2 a2b2 b1b2 b1c1 b2c2 c1c2 d1e1 c2c3 d2d3 c3d3 a3a4 d3d4 a4b4 d4e4 c4c5 b5c5";
const LOOKS: [&str; 5] =
    ["", "theme=light", "theme=terminal", "colors=none animation=off", "ascii=on colors=16"];

fn every_board() -> impl Iterator<Item = (String, usize)> {
    GameKind::ALL.iter().copied().flat_map(|game| {
        let sized: Vec<_> = game.sizes().iter().map(|size| format!("{game} {size}")).collect();
        let names = if sized.is_empty() { vec![game.to_string()] } else { sized };
        names.into_iter().zip(game.seats().cycle())
    })
}

#[test]
fn each_game_at_the_usual_size_and_on_a_phone() {
    for (name, game, moves) in [
        ("tictactoe", "tictactoe", "5 3 1 7"),
        ("dots", "dots 4x4", DOTS),
        ("three", "three", "1 h 2 h 1 h 3 r"),
        ("four", "four", "4 4 5 3 5 6 4 5"),
    ] {
        let mut rig = Match::new(game, 2).against_computer().play(moves).sit();
        for (columns, rows) in [(80, 24), (40, 16)] {
            let text = rig.resize(columns, rows).set("colors=none").text();
            insta::assert_snapshot!(format!("{name}_{columns}x{rows}"), text);
        }
    }
}

/// A table in some state or other, with some of everything that can be on it.
fn random_table(game: &str, seats: usize, rng: &mut ChaCha12Rng) -> Match {
    let mut table = Match::new(game, seats);
    table = match rng.random_range(0..4) {
        0 => table.against_computer(),
        1 => table.hot_seat(),
        2 => table.watched(),
        _ => table,
    };
    table.state.terms.to = *Terms::LENGTHS.choose(rng).unwrap();
    table.play_at_random(rng.random_range(0..150) >> rng.random_range(0..6));
    let state = &mut table.state;
    if rng.random_bool(0.3) {
        state.terms.clock = Some(Clock { seconds: 7200, increment: 30 });
        state.seats.iter_mut().for_each(|seat| seat.time_left = Some(Duration::from_secs(7200)));
    }
    if rng.random_bool(0.3) {
        state.seats[0].info.name = Name::trusted("日本語の長い名前のプレイヤーです");
        state.seats[0].info.mark = "🐱".to_owned();
        state.seats[1].present = false;
    }
    let landed = Toss::Landed { caller: BOB, call: Coin::Heads, coin: Coin::Tails };
    let tosses = [Toss::Calling { caller: ANN }, landed, Toss::Lot];
    state.toss = tosses.choose(rng).copied().filter(|_| rng.random_bool(0.15));
    state.offer = [OfferKind::Draw, OfferKind::Rematch]
        .get(rng.random_range(0..5))
        .map(|kind| Offer { kind: *kind, seats: vec![BOB] });
    state.claim = rng.random_bool(0.3).then(|| (BOB, std::time::Instant::now()));
    if rng.random_bool(0.1) {
        table.end(Some(BOB), Reason::Timeout);
    }
    table
}

/// A key that is bound twice panics in a debug build, so this is the test for that too.
#[test]
fn no_size_position_or_key_causes_a_panic() {
    let mut rng = ChaCha12Rng::seed_from_u64(1);
    let keys: Vec<_> = "⏎⎋⇥⌫←→↑↓→→ 0123456789abcdefghijklmnrtvwxyzé".chars().map(String::from).collect();
    // Dots and Boxes has most of the boards, so the games with few get more turns.
    let few_sizes = every_board().filter(|(game, _)| !game.starts_with("dots")).collect::<Vec<_>>();
    for (game, seats) in every_board().chain(few_sizes.into_iter().cycle().take(48)) {
        let mut table = random_table(&game, seats, &mut rng);
        let look = LOOKS.choose(&mut rng).unwrap();
        let mut rig = table.sit();
        let mut replay = Rig::new(|_| ReplayPage::new(table.replay()));
        rig.set(look).event(table.play_at_random(1).event());
        for most in [0, 2, 8, 20, 50, 50, 100, 100, 130] {
            let columns = rng.random_range(0..=most);
            let rows = rng.random_range(0..=most / 3 + 1);
            let keys = keys.sample(&mut rng, 3).cloned().collect::<String>();
            rig.resize(columns, rows).press(&keys);
            rig.wait(Duration::from_millis(40));
            rig.click(rng.random_range(0..80), rng.random_range(0..24));
            replay.set(look).resize(columns, rows).press(&keys);
            replay.buffer();
        }
    }
}

#[test]
fn every_board_fits_the_usual_window_and_only_large_ones_scroll_on_a_phone() {
    for (game, seats) in every_board() {
        let table = Match::new(&game, seats);
        let terms = table.state.terms;
        assert!(boards::fits(&terms, (80, 24).into()), "{game}");
        let scrolls = terms.game == GameKind::Dots && terms.size.unwrap().rows > 5;
        assert_eq!(boards::fits(&terms, (40, 16).into()), !scrolls, "{game}");
        let text = table.sit().resize(40, 16).text();
        assert_eq!(text.contains(['▴', '▾']), scrolls, "{text}");
    }
}

#[test]
fn a_board_that_does_not_fit_follows_the_cursor_under_its_letters() {
    let mut rig = Match::new("dots 8x8", 2).sit();
    rig.resize(40, 16).press(&"↑".repeat(9));
    rig.shows("\n 1  ●").hides("\n 9  ●").press(&"↓".repeat(17));
    rig.shows("\n 9  ●").hides("\n 1  ●").shows("a   b   c");
}

#[test]
fn five_rows_fit_a_phone_with_letters_for_their_top_dots() {
    let mut rig = Match::new("dots 5x5", 2).play("a1b1 a1a2").sit();
    rig.resize(40, 16).shows("1  a━━━b   c").shows("6  ●   ●");
}

#[test]
fn a_move_that_may_be_out_of_sight_is_told() {
    let mut rig = Match::new("dots 8x8", 2).play("a9b9 a1b1").sit();
    rig.hides("bob drew").resize(40, 16).shows("bob drew a1b1.");
}

#[test]
fn a_mover_among_four_keeps_mark_boxes_and_clock_apart_on_a_phone() {
    let mut table = Match::new("dots", 4);
    table.state.seats.iter_mut().for_each(|seat| seat.time_left = Some(Duration::from_secs(600)));
    table.sit().resize(40, 16).shows(" 0 [10:00]");
}

#[test]
fn boards_grow_with_the_window_and_stay_centred() {
    for game in GameKind::ALL.iter().map(|game| game.id()) {
        let text = Match::new(game, 2).sit().resize(300, 90).text();
        let rows: Vec<_> = text.split('\n').skip(1).collect();
        let above = rows.iter().take_while(|row| row.is_empty()).count();
        let below = rows.iter().rev().take_while(|row| row.is_empty()).count();
        assert!(
            above.abs_diff(below) <= 2 && above + below < 36,
            "{game}: {above} rows above, {below} below"
        );
    }
}

#[test]
fn a_first_frame_and_a_cursor_step_keep_to_their_budgets() {
    for (game, moves) in
        [("tictactoe", 6), ("tictactoe 5x5", 10), ("dots", 16), ("dots 8x8", 60), ("three", 12)]
    {
        for look in LOOKS.into_iter().chain(["colors=true"]) {
            let mut rig = Match::new(game, 2).hot_seat().play_at_random(moves).sit();
            rig.set(look).press(if game == "three" { "⏎" } else { "" });
            let first = rig.frame().len();
            // Each change of a true colour costs twice the bytes.
            assert!(
                first < if look == "colors=true" { 12_000 } else { 8000 },
                "{game} {look}: a first frame of {first} bytes"
            );
            // On a phone a large board scrolls, and in a large window the cursor covers many cells.
            for (columns, rows, budget) in [(80, 24, 400), (40, 16, 1100), (200, 55, 1100)] {
                rig.resize(columns, rows).frame();
                let steps: Vec<_> = "→↓←←↑↑→→"
                    .chars()
                    .map(|arrow| (rig.press(&arrow.to_string()), rig.frame().len()).1)
                    .collect();
                assert!(
                    (1..budget).contains(steps.iter().max().unwrap()),
                    "{game} {look} at {columns}: steps of {steps:?} bytes"
                );
            }
        }
    }
}

#[test]
fn a_phone_still_says_that_a_long_match_is_rated() {
    let mut table = Match::new("tictactoe", 2);
    table.state.terms.stakes = crate::protocol::Stakes::Rated;
    table.state.terms.to = 3;
    table.sit().resize(40, 16).shows("round 1 · rated");
}

#[test]
fn animations_end_by_themselves_and_can_be_turned_off() {
    for (game, before, last) in
        [("tictactoe", "1 4 2 5", "3"), ("dots", "a1b1 a1a2 a2b2", "b1b2"), ("three", "1", "h")]
    {
        let mut table = Match::new(game, 2);
        let mut lively = table.play(before).sit();
        let mut still = table.sit();
        table.play(last);
        still.set("animation=off").event(table.event());
        lively.event(table.event());
        assert!(lively.buffer() != still.buffer(), "{game}");
        assert_eq!(still.rendered.wake(), None, "{game}");
        lively.frames();
        assert!(lively.buffer() == still.buffer(), "{game}");
        lively.wait(Duration::from_secs(60));
        assert_eq!(lively.frame(), b"", "{game}");
    }
}

#[test]
fn the_ascii_look_draws_nothing_else() {
    let mut rng = ChaCha12Rng::seed_from_u64(2);
    for game in GameKind::ALL.iter().map(|game| game.id()).chain(["tictactoe 5x5"]).cycle().take(25) {
        let mut table = random_table(game, 2, &mut rng);
        table.state.seats[0].info = table.state.seats[1].info.clone();
        for (columns, rows) in [(40, 16), (80, 24), (130, 45)] {
            let text = table.sit().set("ascii=on").resize(columns, rows).text();
            assert!(text.is_ascii(), "{text}");
        }
    }
}

#[test]
fn x_is_red_and_o_is_blue_whoever_holds_them() {
    for (marks, first_is_red) in
        [(["X", "O"], true), (["O", "X"], false), (["猫", "X"], false), (["猫", "O"], true)]
    {
        let mut table = Match::new("tictactoe 5x5", 2);
        table.state.seats.iter_mut().zip(marks).for_each(|(seat, mark)| seat.info.mark = mark.to_owned());
        let mut rig = table.play("1").sit();
        let look = rig.world.look;
        let buffer = rig.resize(40, 16).buffer();
        let mark = buffer.content.iter().rfind(|cell| cell.symbol() == marks[0]).unwrap();
        assert_eq!(Some(mark.fg), if first_is_red { look.x.ink.fg } else { look.o.ink.fg }, "{marks:?}");
    }
}

#[test]
fn the_turn_marker_slides_to_the_movers_side() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = table.sit();
    let bar_in = |row: &str| {
        row.chars().position(|it| it == '━').filter(|_| row.contains("─ bob") || row.contains("━ bob"))
    };
    let start = |text: String| text.lines().find_map(bar_in).unwrap();
    rig.shows("ann ━━━━━━────── bob");
    let mut starts = vec![start(rig.text())];
    rig.event(table.play("5").event());
    starts.push(start(rig.text()));
    rig.frames();
    starts.push(start(rig.text()));
    assert!(starts.is_sorted_by(|one, next| one < next), "{starts:?}");
}

#[test]
fn a_player_has_one_colour_on_the_card_under_the_board_and_in_chat() {
    let mut rig = Match::new("tictactoe", 2).sit();
    let Event::Chat(line) = samples::chat("bob", "hello") else { panic!() };
    rig.event(Event::Chat(ChatLine { room: Room::Table, ..line }));
    let is_name =
        |cells: &&[ratatui::buffer::Cell]| cells.iter().map(|cell| cell.symbol()).eq(["b", "o", "b"]);
    let inks: Vec<_> =
        rig.buffer().content.windows(3).filter(is_name).map(|cells| Some(cells[0].fg)).collect();
    assert_eq!(inks, [rig.world.look.o.ink.fg; 3]);
}

#[test]
fn an_open_chat_never_covers_the_board() {
    for (columns, rows) in [(40, 16), (50, 20), (60, 23), (79, 30), (80, 16), (80, 24)] {
        let mut rig = Match::new("dots 5x5", 2).sit();
        rig.resize(columns, rows).press("⇥hello");
        // At the smallest, letters stand in for the top dots.
        let dots = rig.shows("> hello").shows("6  ●").text().matches(['●', '◆']).count();
        assert!(dots == 36 || dots == 30, "{columns}x{rows}: {dots} dots");
    }
}

#[test]
fn dots_stay_small_on_a_large_window_and_the_cursor_starts_on_a_free_line() {
    let mut rig = Match::new("dots", 2).play("b2c2 a1b1").sit();
    rig.resize(200, 55).shows("━━━━━━━━").hides("█").shows("Your turn, ann: b1b2").shows("╏");
    assert_eq!(rig.text().matches(['●', '◆']).count(), 16);
}
