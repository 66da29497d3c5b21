//! A model test of the seating counter. A player sends random input, which their session works through to a random
//! point, and then somebody else seats them. Nothing from before may touch the new table.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

/// Where the player is when the input begins.
const STARTS: &[&str] = &["lobby", "explore tictactoe", "puzzle daily", "play tictactoe --first me"];
/// Lines that would act on a table, cover it or leave it.
const LINES: &[&str] = &[
    "5",
    "1",
    "resign",
    "abort",
    "offer-draw",
    "draw",
    "yes",
    "hint",
    "undo",
    "leave",
    "lobby",
    "say hello",
    "who",
    "top dots",
    "help",
    "rules dots",
    "settings",
    "history",
    "keys",
    "matches",
    "review",
    "lesson",
    "puzzle",
    "explore dots",
    "versus hard",
    "board",
    "play dots",
    "play tictactoe",
    "resume",
    "watch cat",
];
/// Keys of the full screen that would do the same.
const KEYS: &[&str] = &["5", "9", "\r", "?", "p", "w"];

/// Carries out the next command, and leaves its answer to be shown. `None` if there is nothing left to read.
async fn read_one_command(session: &mut Session) -> Option<Handled> {
    loop {
        let Some(typed) = session.face.next_command() else {
            if session.face.unread() == 0 {
                return None;
            }
            continue;
        };
        match typed.command {
            Ok(command) => {
                session.face.seatings.begin_command(typed.seating);
                return Some(session.carry_out(command).await.unwrap_or_else(Handled::from));
            }
            Err(refusal) => return Some(refusal.into()),
        }
    }
}

async fn work_through_input(session: &mut Session) {
    loop {
        match session.face.next_command() {
            Some(typed) => assert!(session.answer(typed).await.is_ok()),
            None if session.face.unread() == 0 => break,
            None => {}
        }
    }
}

fn random_input(rng: &mut StdRng, has_screen: bool) -> String {
    let piece = |rng: &mut StdRng| match (has_screen, LINES.choose(rng).unwrap()) {
        (true, _) if rng.random_bool(0.3) => (*KEYS.choose(rng).unwrap()).to_owned(),
        (true, line) => format!("/{line}\r"),
        (false, line) => format!("{line}\r"),
    };
    (0..rng.random_range(1..6)).map(|_| piece(rng)).collect()
}

async fn check(world: &World, seed: u64) {
    let mut rng = StdRng::seed_from_u64(seed);
    let has_screen = seed.is_multiple_of(2);
    let term = if has_screen { "xterm-256color" } else { "dumb" };
    let terminal = Terminal { term: term.to_owned(), columns: 80, rows: 24 };
    let mut ann = world.open(&format!("ann{seed}"), Some(terminal)).await;
    let mut bob = world.bot(&format!("bob{seed}"), "lobby").await;
    ann.run_line(STARTS.choose(&mut rng).unwrap()).await;

    let input = random_input(&mut rng, has_screen);
    // The rest arrives after the seating, but before the new table has been sent.
    let (early, late) = input.split_at(rng.random_range(0..=input.len()));
    ann.face.feed(early.as_bytes(), Duration::ZERO);
    for _ in 0..rng.random_range(0..3) {
        if let Some(handled) = read_one_command(&mut ann).await {
            assert!(ann.finish(handled).await.is_ok());
        }
    }
    // One command may be under way, with its answer still to be shown.
    let under_way = if rng.random_bool(0.5) { read_one_command(&mut ann).await } else { None };
    let clock = if rng.random_bool(0.5) { "--clock 5+3" } else { "" };
    let invitation = command(&format!("invite bob{seed} tictactoe --first me {clock}"));
    let Command::Propose(proposal) = invitation else { panic!() };
    tables::propose(&ann.user, proposal).await.unwrap();
    bob.run_line("accept").await;
    if let Some(handled) = under_way {
        assert!(ann.finish(handled).await.is_ok());
    }
    assert!(ann.read_messages().await.is_ok());
    ann.face.feed(late.as_bytes(), Duration::ZERO);
    work_through_input(&mut ann).await;

    let context = format!("seed {seed}: {early:?}, then {late:?}");
    assert_eq!(ann.places.current_id(), bob.places.current_id(), "left the table; {context}");
    assert!(ann.studies.open().is_none() && ann.jobs.is_empty(), "something covers the table; {context}");
    assert!(bob.read_messages().await.is_ok());
    let is_untouched =
        bob.places.ply() == Some(0) && bob.places.is_in_play() && bob.places.offer_to_answer().is_none();
    assert!(is_untouched && !bob.output().contains(r#""room":"table""#), "acted on the table; {context}");
    if has_screen {
        let screen = ann.rendered();
        let is_typing = screen.contains("Esc goes to the board") || screen.contains("Esc cancel");
        let is_at_board = screen.contains("Esc menu");
        assert!(is_typing || is_at_board, "{context}\n{screen}");
    }
}

#[tokio::test]
async fn nothing_sent_before_a_seating_acts_on_the_new_table_covers_it_or_leaves_it() {
    let world = World::new().await;
    let mut cat = world.open("cat", None).await;
    let mut dan = world.open("dan", None).await;
    cat.run_line("invite dan dots").await;
    dan.run_line("accept").await;
    for seed in 0..200 {
        check(&world, seed).await;
    }
}
