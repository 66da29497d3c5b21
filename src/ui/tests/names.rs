//! A name with a ligature is drawn exactly as any other name of its length.

use std::sync::Arc;

use super::rig::Rig;
use super::{TOUR, samples};
use crate::games::GameKind;
use crate::protocol::{Activity, Agenda, Coin, Event, LobbySnapshot, Person, Player, Reason, Toss};
use crate::ui::table::tests::rig::{ANN, BOB, Match};

/// Its second and third letters, lam and alef, make a ligature.
const SALAH: &str = "صلاح";
const SABAH: &str = "صباح";
const WINDOWS: [(u16, u16); 3] = [(40, 16), (80, 24), (160, 48)];

/// Compares the screens that `visit` returns for the two names, in each window.
#[track_caller]
fn check(visit: impl Fn(&str, u16, u16) -> Vec<String>) {
    for (columns, rows) in WINDOWS {
        let expected = visit(SABAH, columns, rows);
        assert!(expected.iter().any(|screen| screen.contains(SABAH)));
        for (screen, expected) in visit(SALAH, columns, rows).iter().zip(expected) {
            assert!(screen.replace('ل', "ب") == expected, "got\n{screen}\nexpected\n{expected}");
        }
    }
}

/// Without the marks that end right-to-left text.
fn screen(rig: &Rig) -> String {
    rig.text().replace('\u{200e}', "")
}

/// Nobody in it has a rating, since a sample player's rating depends on their name.
fn lobby(names: &[&str]) -> Event {
    let person = |name: &&str| {
        let player = Player { ratings: Vec::new(), ..samples::player(name) };
        Arc::new(Person { player, activity: Activity::Lobby })
    };
    let people = names.iter().map(person).collect();
    Event::LobbySnapshot(Arc::new(LobbySnapshot { people, ..LobbySnapshot::default() }))
}

#[test]
fn in_the_lobby_and_on_its_pages() {
    check(|name, columns, rows| {
        let visit = |keys: &str| {
            let mut welcome = samples::welcome();
            welcome.player.name = samples::name(name);
            let mut rig = Rig::welcomed(welcome, "xterm-256color", columns, rows);
            let other = format!("{name}2");
            rig.show(lobby(&[name, &other]));
            rig.show(samples::chat(&other, name));
            let invitations = vec![samples::invitation(&other)];
            rig.show(Event::Agenda(Arc::new(Agenda { invitations, ..Agenda::default() })));
            rig.press(keys);
            screen(&rig)
        };
        let pages = TOUR.iter().filter(|(page, _)| ["lobby", "account"].contains(page));
        let typed =
            ["i".to_owned(), "i\t".to_owned(), format!("/profile {name}\r"), format!("/history {name}\r")];
        pages.map(|(_, keys)| visit(keys)).chain(typed.iter().map(|keys| visit(keys))).collect()
    });
}

#[test]
fn at_a_table() {
    check(|name, columns, rows| {
        let mut screens = Vec::new();
        for game in GameKind::ALL.iter().map(|game| game.id()) {
            let mut table = Match::new(game, 2);
            table.state.seats[0].info.name = samples::name(name);
            table.state.seats[1].info.name = samples::name(&format!("{name}2"));
            table.state.spectators = vec![samples::name(&format!("{name}3"))];
            table.state.spectator_count = 1;
            let mut look_at = |table: &Match| {
                let mut rig = Rig::new(columns, rows);
                rig.show(table.event());
                screens.push(screen(&rig));
            };
            for toss in [
                Toss::Calling { caller: ANN },
                Toss::Landed { caller: BOB, call: Coin::Heads, coin: Coin::Tails },
            ] {
                table.state.toss = Some(toss);
                look_at(&table);
            }
            table.state.toss = None;
            look_at(table.play_at_random(3));
            table.end(Some(ANN), Reason::Resigned);
            look_at(&table);
        }
        screens
    });
}
