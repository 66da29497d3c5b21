//! Every feature can be reached with arrows and Enter alone, and with clicks alone.

use std::sync::Arc;

use ratatui::style::Color;

use super::rig::{DOWN, LEFT, RIGHT, Rig, UP};
use super::samples;
use crate::protocol::{Agenda, Event, LobbySnapshot, REACTION_TIME, Welcome};
use crate::ui::features::{self, Feature};
use crate::ui::testing::look;

const TABS: [&str; 5] = ["Play", "Learn", "Compete", "People", "You"];
const HOME: &str = "\x1b[H";

/// A guest, with something in every list, so that every row is there.
fn lobby(columns: u16, rows: u16) -> Rig {
    let welcome = Welcome { player: samples::player("guest-7"), ..samples::welcome() };
    let mut rig = Rig::welcomed(welcome, "xterm-256color", columns, rows);
    let people = samples::people(&["guest-7", "bob"]);
    let challenges = vec![samples::challenge("bob"); 6];
    rig.show(Event::LobbySnapshot(Arc::new(LobbySnapshot {
        people,
        challenges,
        ..LobbySnapshot::default()
    })));
    rig.show(Event::Agenda(Arc::new(Agenda { pending: vec![samples::open_table()], ..Agenda::default() })));
    rig.show(Event::Results(vec![samples::summary("bob", Some(0))]));
    rig.wait(REACTION_TIME);
    rig
}

/// The words of the row that has the cursor.
fn chosen_row(rig: &Rig) -> String {
    let text = rig.text();
    let (_, rest) = text.split_once("▸ ").unwrap_or_else(|| panic!("no cursor in\n{text}"));
    rest.split(['\n', '│']).next().unwrap().split("  ").next().unwrap().trim_end().to_owned()
}

/// For each row of each tab: the tab, the arrows that lead to the row, and its words.
fn every_row(columns: u16, rows: u16) -> Vec<(usize, String, String)> {
    let mut found = Vec::new();
    for tab in 0..TABS.len() {
        let mut keys = RIGHT.repeat(tab) + &UP.repeat(8);
        let mut rig = lobby(columns, rows);
        rig.press(&keys);
        for _ in 0..24 {
            found.push((tab, keys.clone(), chosen_row(&rig)));
            keys += DOWN;
            rig.press(DOWN);
        }
    }
    found.dedup_by(|one, before| (one.0, &one.2) == (before.0, &before.2));
    found
}

/// What the player has sent, and the dialog or the page that they see over the lobby.
fn outcome(rig: &Rig) -> String {
    let screen = rig.emulator.screen();
    let (rows, columns) = screen.size();
    let cells =
        (0..rows.get()).flat_map(|row| (0..columns.get()).filter_map(move |column| screen.cell(row, column)));
    let Some(Color::Indexed(raised)) = look().raised.bg else { panic!() };
    let dialog: String =
        cells.filter(|cell| cell.bgcolor() == vt100::Color::Idx(raised)).map(|it| it.contents()).collect();
    let is_over_lobby = !dialog.is_empty() || rig.text().contains("←→ tabs");
    format!("{:?}\n{}", rig.sent, if is_over_lobby { dialog } else { rig.text() })
}

/// What the palette makes of the feature's name.
fn through_palette(feature: &Feature, columns: u16, rows: u16) -> String {
    let mut rig = lobby(columns, rows);
    let untouched = outcome(&rig);
    rig.press(&format!("/{}", feature.name));
    if !rig.text().contains(&format!("▸ {}", feature.name)) {
        rig.press(DOWN);
    }
    rig.press("\r");
    assert_ne!(outcome(&rig), untouched, "{} does nothing", feature.name);
    outcome(&rig)
}

/// Each game has a row of its own in its place.
fn listed_features() -> impl Iterator<Item = &'static Feature> {
    features::ALL.iter().copied().filter(|feature| **feature != features::PLAY)
}

#[test]
fn arrows_and_enter_reach_every_feature() {
    for (columns, rows) in [(80, 24), (40, 16)] {
        let all = every_row(columns, rows);
        for feature in listed_features() {
            let Some((_, keys, _)) = all.iter().find(|(.., words)| words == feature.name) else {
                panic!("no tab lists {:?} at {columns}x{rows}", feature.name);
            };
            let mut rig = lobby(columns, rows);
            rig.press(&format!("{keys}\r"));
            assert_eq!(outcome(&rig), through_palette(feature, columns, rows), "{}", feature.name);
        }
    }
}

#[test]
fn clicks_reach_every_feature() {
    let all = every_row(100, 32);
    for feature in listed_features() {
        let (tab, ..) = all.iter().find(|(.., words)| words == feature.name).unwrap();
        let mut rig = lobby(100, 32);
        rig.click_on(TABS[*tab]);
        rig.click_on(&format!(" {}  ", feature.name));
        assert_eq!(outcome(&rig), through_palette(feature, 100, 32), "{}", feature.name);
    }
}

#[test]
fn arrows_reach_a_pages_letters_and_lead_back() {
    let mut rig = Rig::new(80, 24);
    rig.press(&format!("{LEFT}{HOME}\r"));
    rig.sees("→ more");
    rig.press(RIGHT);
    rig.sees("▸ History");
    rig.press("\r");
    rig.has_sent(&["profile", "history ann"]);
    rig.press(&[LEFT, LEFT].concat());
    rig.sees("▸ Your profile");
}
