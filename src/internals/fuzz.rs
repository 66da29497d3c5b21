//! The fuzz targets. Each takes any bytes, and panics if a promise about them is broken.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use super::baseline::welcomed;
use crate::config;
use crate::games::{GameKind, Round, Seat, Variant};
use crate::protocol::{Answer, Command, Event, Name, Pass, Symbol, clean, grammar};
use crate::ssh::keys::KeyList;

/// Keys, mouse reports and pastes, through the decoder and the pages behind it. The byte 0xFB parts
/// packets, and the byte after it is the pause between them in hundredths of a second.
pub fn input(bytes: &[u8]) {
    let mut now = Instant::now();
    let mut screen = welcomed(now);
    let mut feed = |keys: &[u8], pause: Duration| {
        now += pause;
        screen.feed(keys, now);
        let mut last = None;
        loop {
            let backlog = screen.backlog();
            match screen.next_command(now) {
                Some((command, _)) => {
                    screen.show(&Event::Answer(Answer::Ok(None)), now);
                    last = Some(command);
                }
                None if screen.backlog() == 0 => break,
                None => assert!(screen.backlog() < backlog, "input is left unread"),
            }
        }
        let frame = String::from_utf8(screen.frame(now));
        assert!(frame.is_ok_and(|frame| !frame.contains(is_dangerous)), "a code got into a frame");
        last
    };
    for packet in bytes.split(|byte| *byte == 0xfb).take(8) {
        if let Some((pause, keys)) = packet.split_first() {
            feed(keys, Duration::from_millis(10) * u32::from(*pause));
        }
    }
    let answer = feed(b"\x03", Duration::from_secs(1));
    assert_eq!(answer, Some(Command::Quit), "the keyboard was held past a silent second");
}

/// A typed line, an SSH command and a line to complete.
pub fn command(bytes: &[u8]) {
    let line = String::from_utf8_lossy(bytes);
    for refusal in [grammar::parse(&line).err(), grammar::parse_ssh(&line).1.err()].into_iter().flatten() {
        assert_printable(&refusal.message);
    }
    grammar::complete(&line, [Name::guest(1), Name::trusted("Åsa")].iter());
}

/// A move on each line, in every game. The first byte picks the board and the deal.
pub fn moves(bytes: &[u8]) {
    let Some((seed, text)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let mut rng = ChaCha12Rng::seed_from_u64((*seed).into());
    for game in GameKind::ALL.iter().copied() {
        let mut round = new_round(game, *seed);
        for line in text.lines() {
            while let Some(chance) = round.roll(&mut rng) {
                assert!(round.apply_chance(&chance).is_ok());
            }
            game.looks_like_move(line);
            let read = round.read_moves(line).inspect_err(|why| assert_printable(&why.to_string()));
            assert!(
                round.parse_move(line).ok().is_none_or(|play| read == Ok(vec![play])),
                "{line:?} has two meanings"
            );
            round.view(None).tell(line, &Default::default()).inspect(|told| assert_printable(told));
            match (round.parse_move(line), round.status().turn()) {
                (Ok(play), Some(seat)) => {
                    assert_eq!(round.parse_move(&play.to_string()).ok(), Some(play));
                    let is_listed = round.view(Some(seat)).legal().contains(&play);
                    assert_eq!(round.play(seat, play).is_ok(), is_listed, "{play}");
                }
                (Ok(_), None) => {}
                (Err(why), _) => assert_printable(&why.to_string()),
            }
        }
    }
}

/// A pasted list of moves, in every game. The first byte picks the board.
pub fn record(bytes: &[u8]) {
    let Some((seed, text)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    for game in GameKind::ALL.iter().copied().filter(|game| !game.has_secrets()) {
        let start = new_round(game, *seed);
        match start.after_record(&text) {
            Ok(round) => {
                let moves = round.view(None).moves();
                let again = start.after_record(&moves.join(","));
                assert_eq!(
                    again.map(|round| round.view(None).moves()),
                    Ok(moves),
                    "a shared line reads differently"
                );
            }
            Err(why) => assert_printable(&why.to_string()),
        }
    }
}

/// A guest's pass, as it is typed or given in an SSH user name.
pub fn pass(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for pass in [Some(&*text), Pass::typed_in_user_name(&text)].into_iter().flatten().filter_map(Pass::parse)
    {
        assert_eq!(Pass::parse(&pass.to_string()), Some(pass), "a pass does not read back");
        assert!(pass.is_in(&text), "{text:?} signs in, and could be said in the chat");
    }
}

/// The path and the headers of a browser's request.
pub fn request(bytes: &[u8]) {
    crate::web::fuzz::read_request(&String::from_utf8_lossy(bytes));
}

/// A name, a mark and a line of chat.
pub fn name(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let cleaned = clean::line(&text);
    assert_printable(&cleaned);
    assert_eq!(clean::line(&cleaned), cleaned, "cleaning twice differs from cleaning once");
    let parsed = Name::parse(&text).inspect_err(|refusal| assert_printable(&refusal.message));
    for name in parsed.into_iter().chain(Name::candidates(&text).into_iter().take(2)) {
        assert_printable(name.as_str());
        assert!(!name.key().is_empty());
        assert_eq!(Name::parse(name.as_str()).ok().as_ref(), Some(&name), "a name does not read back");
        clean::mentions(&cleaned, &name);
    }
    match Symbol::parse(&text) {
        Ok(symbol) => assert_printable(symbol.as_str()),
        Err(refusal) => assert_printable(&refusal.message),
    }
}

/// An `authorized_keys` file, in any encoding.
pub fn key_file(bytes: &[u8]) {
    const GOOD_LINE: &str = "SHA256:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU";
    let text = config::decode(bytes);
    let list = KeyList::parse(&text);
    let lines = text.lines().count();
    assert!(list.len().max(list.bad_lines.len()) <= lines);
    assert!(list.bad_lines.iter().all(|bad| (1..=lines).contains(&bad.number)));
    let longer = KeyList::parse(&format!("{text}\n{GOOD_LINE}\n"));
    assert!(longer.len() >= list.len().max(1), "a bad line locked somebody else out");
}

/// For two, on the board that `choice` picks.
fn new_round(game: GameKind, choice: u8) -> Round {
    let sizes = game.sizes();
    let size = sizes.get(usize::from(choice) % sizes.len().max(1)).copied();
    let Ok(round) = Round::new(Variant { game, size, seats: 2 }, Seat::FIRST) else {
        unreachable!("{size:?} is offered but refused");
    };
    round
}

/// C1 controls and direction overrides, which even a frame never needs.
fn is_dangerous(character: char) -> bool {
    matches!(character, '\0' | '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn assert_printable(text: &str) {
    let is_code = |character: char| is_dangerous(character) || (character.is_control() && character != '\n');
    assert!(!text.contains(is_code), "{text:?} holds a control code");
}
