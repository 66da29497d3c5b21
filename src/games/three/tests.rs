use rand::seq::SliceRandom;

use super::belief::Belief;
use super::rules::triple;
use super::{Action, Card, Source};
use crate::games::tests::{ample, hint, mover, play, players, record, rng, start};
use crate::games::{Level, Round, Seat, Status, View};

/// These cards, and then the rest of the deck in order.
fn stacked(top: &str) -> String {
    let rest = Card::deck().map(|card| card.to_string()).filter(|card| !top.contains(card.as_str()));
    rest.fold(top.into(), |deck, card| deck + " " + &card)
}

/// Four cards for ann, four for bob, one turned up, and the top of the deck.
fn deal(top: &str, moves: &str) -> Round {
    let mut round = start("three", 2);
    round.apply_chance(&round.parse_chance(&stacked(top)).unwrap()).unwrap();
    play(&mut round, moves);
    round
}

fn table(round: &Round, seat: usize) -> super::View {
    let View::Three(view) = round.view(Some(Seat::new(seat))) else { unreachable!() };
    view
}

#[test]
fn a_discard_lies_apart_until_the_draw() {
    let mut round = deal("9c 9d Qs 3h 2s 4s 6s 8s Td", "3");
    let json = r#"{"hand":["9c","9d","3h"],"revealed":"Td","discards":["Td"],"pending":"Qs","deck":43}"#;
    assert_eq!(mover(&round).json().to_string(), json);
    assert_eq!(mover(&round).prompt(), "Type h to draw a hidden card, or r to take the ten of diamonds.");
    play(&mut round, "r");
    let said = [
        "The revealed card is the queen of spades. The hidden deck has 43 cards.",
        "You hold: 1, nine of clubs; 2, nine of diamonds; 3, ten of diamonds; 4, three of hearts.",
    ];
    assert_eq!(round.view(Some(Seat::FIRST)).describe(&players(Some(0))), said);
}

#[test]
fn three_of_a_rank_wins_and_turns_the_hands_over() {
    let mut round = deal("9c 9d Qs 3h 2s 4s 6s 8s Qd 5c 9h", "4 r 1 h");
    assert_eq!(round.status(), Status::Playing(Seat::FIRST), "two pairs win nothing");
    assert_eq!(round.view(None).json().get("hands"), None);
    play(&mut round, "3 h");
    assert_eq!(round.view(None).ending(&players(None)).unwrap(), "ann wins with three nines");
    assert_eq!(
        round.view(None).json()["hands"].to_string(),
        r#"[["9c","9d","9h","Qd"],["5c","4s","6s","8s"]]"#
    );
}

#[test]
fn a_bad_shuffle_is_refused() {
    let fresh = start("three", 2);
    for cards in
        [stacked("2s 3s 4s 5s 9c 9d Qs 9h"), stacked("2s 3s 4s 5s 9c").replace("Kc", "Kd"), "As".into()]
    {
        let mut round = fresh.clone();
        assert!(round.apply_chance(&round.parse_chance(&cards).unwrap()).is_err());
        assert_eq!(round, fresh);
    }
    // About one shuffle in two hundred needs dealing again.
    for seed in 0..600 {
        fresh.clone().apply_chance(&fresh.roll(&mut rng(seed)).unwrap()).unwrap();
    }
}

#[test]
fn the_discards_refill_the_deck_until_the_round_is_drawn() {
    // The three cards that each player keeps are of three ranks, so nobody can win.
    let mut round = deal("2s 3s 4s 5s 6s 7s 8s 9s Ts", "");
    let mut shuffles = 0;
    for _ in 0..500 {
        if let Some(chance) = round.roll(&mut rng(shuffles)) {
            let top = table(&round, 0).revealed().unwrap();
            round.apply_chance(&chance).unwrap();
            assert_eq!((table(&round, 0).deck(), table(&round, 0).discards()), (43, &[top][..]));
            shuffles += 1;
        }
        if table(&round, 0).turns() == 45 {
            assert!(mover(&round).choose(Level::Hard, ample(), &mut rng(0)).is_some());
        }
        play(&mut round, "1 h");
    }
    assert_eq!((round.status(), shuffles), (Status::Drawn, 11));
}

#[test]
fn cards_that_a_seat_cannot_see_change_nothing_that_it_gets() {
    for seed in 0..24 {
        let rng = &mut rng(seed);
        let mut round = start("three", 2);
        let chance = round.roll(rng).unwrap();
        round.apply_chance(&chance).unwrap();
        for _ in 0..seed {
            let mut next = round.clone();
            let view = mover(&round);
            play(&mut next, &view.sure_move(Level::Easy, rng).unwrap().to_string());
            round = if next.status().is_over() { round } else { next };
        }
        for viewer in [None, round.status().turn(), round.status().turn().map(Seat::other)] {
            let view = round.view(viewer);
            let twin =
                std::iter::repeat_with(|| redeal(&view, &chance.to_string(), rng)).flatten().next().unwrap();
            assert_ne!(twin, round);
            // Describe, JSON, hints and the computer's moves are all made from the view alone.
            assert_eq!(twin.view(viewer), view);
            let hint = |round: &Round| round.view(viewer).hint(ample(), &mut self::rng(seed));
            assert_eq!(hint(&twin), hint(&round));
        }
    }
}

/// The same moves, with all that the viewer has not been shown shuffled anew. `None` if that ends the round.
fn redeal(view: &View, deal: &str, rng: &mut impl rand::Rng) -> Option<Round> {
    let View::Three(table) = view else { unreachable!() };
    let mut shown = table.discards().to_vec();
    shown.extend(view.viewer().and_then(|seat| table.hand(seat)).into_iter().flatten().flatten());
    shown.extend(table.log().iter().filter_map(|action| match *action {
        Action::Discarded { card, .. } => Some(card),
        Action::Drew { source: Source::Revealed, card, .. } => card,
        _ => None,
    }));
    let mut cards: Vec<Card> = deal.split(' ').map(|card| card.parse().unwrap()).collect();
    let mut unseen: Vec<_> = cards.iter().copied().filter(|card| !shown.contains(card)).collect();
    unseen.shuffle(rng);
    cards.iter_mut().filter(|card| !shown.contains(card)).zip(unseen).for_each(|(card, other)| *card = other);
    if cards.chunks(4).take(2).any(|hand| triple(hand).is_some()) {
        return None;
    }

    let mut twin = self::deal(&cards.iter().map(Card::to_string).collect::<Vec<_>>().join(" "), "");
    for (seat, play) in view.history() {
        twin.play(seat, play).ok()?;
    }
    (!twin.status().is_over()).then_some(twin)
}

#[test]
fn a_hidden_draw_is_named_only_to_its_owner() {
    let round = deal("9c 9d Qs 3h 2s 4s 6s 8s Td Kh", "3 h");
    let told = |seat: Option<usize>| round.view(seat.map(Seat::new)).last_move(&players(seat)).unwrap();
    assert_eq!(told(Some(0)), "You drew the king of hearts.");
    assert_eq!([told(Some(1)), told(None)], ["ann drew a hidden card."; 2]);
}

#[test]
fn hard_infers_a_pair_from_a_taken_card_and_holds_back_the_third() {
    let round = deal("7c 2d 4d 5d 9c 9d 7h 3h 7s", "2 r");
    let belief = Belief::of(&table(&round, 1), Seat::new(1)).unwrap();
    let sevens: f32 = belief.hands().filter(|hand| hand.0.contains(&(6, 2))).map(|hand| hand.1).sum();
    assert!(sevens > 0.4, "{sevens}");
    assert_eq!(
        hint(&round),
        "4 discards the three of hearts, and holds back the seven, which your opponent may need"
    );
}

#[test]
fn hard_gives_up_a_pair_whose_fellows_are_gone() {
    let round = deal("9c 9d Qs Qh 9h 2s 4s 6s 9s", "");
    assert!(hint(&round).ends_with("makes room for the nine of spades, which wins"));
    let round = deal("9c 9d Qs 3h 9h 9s 4s 6s Td 2c 5c 7c 8c Qd Kc", "4 h 1 h 4 h 2 h 4 h 3 h");
    assert!(hint(&round).ends_with("as every other nine has been seen"), "{}", hint(&round));
}

#[test]
fn medium_takes_a_match_and_sheds_a_single_of_another_rank() {
    for seed in 0..8 {
        let mut round = deal("9c 9d Qs 3h 2s 4s 6s 8s Qd", "");
        for expected in ["4", "r"] {
            assert_eq!(mover(&round).sure_move(Level::Medium, &mut rng(seed)).unwrap().to_string(), expected);
            play(&mut round, expected);
        }
    }
}

#[test]
fn medium_beats_easy() {
    let (won, lost) = record("three", Level::Medium, Level::Easy, 200);
    assert!(won > lost * 3 / 2, "{won}-{lost}");
}
