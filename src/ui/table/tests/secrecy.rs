//! Changing the cards that somebody cannot see changes no byte that they are sent.

use super::rig::{BOB, Match};
use crate::protocol::grammar::Format;
use crate::text::Lines;

/// Neither sheds a card that differs between the deals, and nobody gets three of a kind.
const MOVES: &str = "1 h 1 r 1 r 1 h";

/// The first four cards are ann's, the next four bob's, the ninth is turned up, and the rest are the deck.
/// The two places in each of `swaps` change cards.
fn dealt(swaps: &[(usize, usize)]) -> Match {
    let mut cards: Vec<_> = "shdc"
        .chars()
        .flat_map(|suit| "A23456789TJQK".chars().map(move |rank| format!("{rank}{suit}")))
        .collect();
    swaps.iter().for_each(|(one, other)| cards.swap(*one, *other));
    let mut table = Match::undealt("three", 2);
    table.deal(table.round.parse_chance(&cards.join(" ")).unwrap());
    table
}

/// The bytes of the full screen at two sizes, of text and of JSON.
fn sent(mut table: Match) -> [Vec<u8>; 4] {
    let mut wide = table.sit();
    let mut narrow = table.sit();
    narrow.resize(40, 16);
    let mut lines = [Format::Text, Format::Json].map(|format| Lines::new(format, false, 1024));
    let mut screens = [Vec::new(), Vec::new()];
    for play in [""].into_iter().chain(MOVES.split(' ')) {
        let event = table.play(play).event();
        lines.iter_mut().for_each(|lines| lines.show(&event));
        for (rig, bytes) in [&mut wide, &mut narrow].into_iter().zip(&mut screens) {
            rig.event(event.clone());
            bytes.extend(rig.frames());
            rig.press("→");
            bytes.extend(rig.frames());
        }
    }
    let [wide, narrow] = screens;
    let [text, json] = lines.map(|mut lines| lines.take_output());
    [wide, narrow, text, json]
}

const ANN_HOLDS: [(usize, usize); 3] = [(1, 30), (2, 31), (3, 32)];
/// His last three cards, his one hidden draw, and two cards that stay in the deck.
const BOB_HOLDS_AND_DECK: [(usize, usize); 5] = [(5, 40), (6, 41), (7, 42), (10, 43), (11, 51)];

#[test]
fn a_player_learns_nothing_of_the_other_hand_or_the_deck() {
    let usual = sent(dealt(&[]));
    assert_eq!(usual, sent(dealt(&BOB_HOLDS_AND_DECK)));
    for (usual, changed) in usual.iter().zip(sent(dealt(&ANN_HOLDS))) {
        assert_ne!(*usual, changed, "a change to her own cards must show, or this test proves nothing");
    }

    let for_bob = |swaps| {
        let mut table = dealt(swaps);
        table.state.you = Some(BOB);
        table.state.yours = vec![BOB];
        sent(table)
    };
    assert_eq!(for_bob(&[]), for_bob(&ANN_HOLDS));
}

#[test]
fn a_spectator_learns_nothing_of_either_hand() {
    let both = [&ANN_HOLDS[..], &BOB_HOLDS_AND_DECK].concat();
    assert_eq!(sent(dealt(&[]).watched()), sent(dealt(&both).watched()));
}

#[test]
fn hot_seat_covers_the_hands_until_the_next_player_is_ready() {
    let both = [&ANN_HOLDS[..], &BOB_HOLDS_AND_DECK].concat();
    assert_eq!(sent(dealt(&[]).hot_seat())[..2], sent(dealt(&both).hot_seat())[..2]);

    let mut table = dealt(&[]).hot_seat();
    let mut rig = table.sit();
    assert_eq!(rig.set("animation=off").shows("Pass the keyboard to ann").hides("2♠").press("1⏎"), []);
    rig.shows("2♠").event(table.play("1").event());
    rig.shows("2♠").event(table.play("h").event());
    rig.shows("Pass the keyboard to bob").hides("2♠").hides("6♠").hides("10♠").press("⏎");
    rig.shows("6♠").hides("2♠").hides("10♠");
}
