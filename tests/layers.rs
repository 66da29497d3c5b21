//! Holds the source to the code map in ARCHITECTURE.md.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

/// A module may use only those before it.
const ORDER: &[&str] = &[
    "config",
    "games",
    "learning",
    "protocol",
    "keyboard",
    "scoresheet",
    "metrics",
    "cpu",
    "limits",
    "store",
    "pool",
    "mailbox",
    "table",
    "lobby",
    "tournament",
    "ui",
    "text",
    "referee",
    "session",
    "admission",
    "ssh",
    "web",
    "local",
    "server",
    "cli",
    "internals",
];

/// Modules that may use less than the order allows.
const NARROW: &[(&str, &[&str])] = &[
    ("games", &[]),
    ("learning", &["games"]),
    ("protocol", &["games", "learning"]),
    ("keyboard", &["protocol"]),
    ("referee", &["games", "protocol", "scoresheet", "text"]),
    ("ui", &["games", "learning", "protocol", "keyboard"]),
    ("text", &["games", "learning", "protocol", "keyboard"]),
];

/// Crates that belong to some modules only.
const OWNERS: &[(&str, &[&str])] = &[
    ("russh", &["ssh"]),
    ("axum", &["web"]),
    ("rusqlite", &["store"]),
    ("ratatui", &["ui"]),
    ("crossterm", &["ui", "local"]),
];

const PURE: &[&str] = &["games", "learning", "protocol", "keyboard", "scoresheet", "ui", "text"];
const IMPURE_PATHS: &[&str] = &["tokio::", "std::fs", "std::process", "TcpStream", "println!"];

struct Source {
    module: String,
    path: PathBuf,
    /// How many `super`s lead from it to the crate's root.
    depth: usize,
    /// Without comments and tests.
    code: String,
}

impl Source {
    /// `None` for what is not product code inside a module. `path` is relative to `src`.
    fn new(path: &Path, text: &str) -> Option<Self> {
        let stem = path.with_extension("");
        let parts: Vec<_> =
            stem.iter().map(|part| part.to_str().unwrap()).filter(|part| *part != "mod").collect();
        if parts.contains(&"tests") || ["lib", "main"].contains(&parts[0]) {
            return None;
        }
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = product.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>();
        Some(Self {
            module: parts[0].to_owned(),
            path: path.to_owned(),
            depth: parts.len(),
            code: code.join("\n"),
        })
    }

    /// The first word of each path that leads through the crate's root, by `crate` or by enough `super`s.
    fn modules_used(&self) -> Vec<&str> {
        let from_root = self.code.split("crate::").skip(1);
        let climbing = self.code.match_indices("super::").filter_map(|(at, _)| {
            (0..self.depth).try_fold(&self.code[at..], |rest, _| {
                rest.trim_start_matches(['{', ' ', '\n']).strip_prefix("super::")
            })
        });
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        from_root.chain(climbing).map(|rest| rest.split(|letter| !is_word(letter)).next().unwrap()).collect()
    }
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut folders, mut found) = (vec![root.clone()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                found.extend(Source::new(
                    path.strip_prefix(&root).unwrap(),
                    &fs::read_to_string(&path).unwrap(),
                ));
            }
        }
    }
    assert!(found.len() > ORDER.len());
    found
}

fn rank(module: &str) -> usize {
    let rank = ORDER.iter().position(|known| *known == module);
    rank.unwrap_or_else(|| {
        panic!("`{module}` is not in the code map (write one `use crate::` for each module)")
    })
}

#[test]
fn a_module_uses_only_those_above_it() {
    for source in sources() {
        let module = &source.module;
        let narrow = NARROW.iter().find(|(narrow, _)| narrow == module).map(|(_, allowed)| *allowed);
        for used in source.modules_used() {
            let allowed = rank(used) < rank(module) && narrow.is_none_or(|allowed| allowed.contains(&used));
            assert!(allowed || used == module, "{} may not use `{used}`", source.path.display());
        }
    }
}

#[test]
fn no_spelling_of_a_path_or_a_file_name_escapes_the_check() {
    let used = |path: &str, text| Source::new(path.as_ref(), text).map(|it| it.modules_used().join(" "));
    assert_eq!(used("games/contest.rs", "use crate::store::Store;").unwrap(), "store");
    assert_eq!(used("games/bits.rs", "use super::Seat; use super::super::store::Store;").unwrap(), "store");
    assert_eq!(used("games/dots/mod.rs", "use super::{super::lobby::Lobby};").unwrap(), "lobby");
    assert_eq!(used("games/dots/edge.rs", "use super::super::Seat;").unwrap(), "");
    assert_eq!(used("pool.rs", "super::ssh::start()").unwrap(), "ssh");
    assert_eq!(used("games/dots/tests.rs", "use crate::store::Store;"), None);
}

#[test]
fn tests_run_the_code_that_ships() {
    for Source { path, code, .. } in sources() {
        assert!(
            !code.contains("cfg!(test)") && !code.contains("not(test)"),
            "{} differs under test",
            path.display()
        );
    }
}

#[test]
fn each_library_stays_in_its_module() {
    for Source { module, path, code, .. } in
        sources().into_iter().filter(|source| source.module != "internals")
    {
        for (library, owners) in OWNERS {
            let allowed = owners.contains(&module.as_str()) || !code.contains(&format!("{library}::"));
            assert!(allowed, "{} may not use {library}", path.display());
        }
    }
}

#[test]
fn rules_and_faces_do_no_io() {
    for Source { path, code, .. } in sources().iter().filter(|source| PURE.contains(&source.module.as_str()))
    {
        for impure in IMPURE_PATHS {
            assert!(!code.contains(impure), "{} may not use {impure}", path.display());
        }
    }
}

#[test]
fn only_a_games_own_modules_name_it() {
    for Source { module, path, code, .. } in sources() {
        let is_for_one_game = path.iter().any(|part| part == "boards");
        if !["games", "internals"].contains(&module.as_str()) && !is_for_one_game {
            let mut variants = code.split("GameKind::").skip(1).chain(code.split(" View::").skip(1));
            let named = variants.find(|rest| {
                let mut letters = rest.chars();
                letters.next().is_some_and(char::is_uppercase)
                    && letters.next().is_some_and(char::is_lowercase)
            });
            assert!(named.is_none(), "{} names a game", path.display());
        }
    }
}
