//! Holds the source to the code map in ARCHITECTURE.md.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

/// A module may use only those before it.
const ORDER: &[&str] = &[
    "config",
    "games",
    "protocol",
    "scoresheet",
    "metrics",
    "limits",
    "store",
    "pool",
    "post",
    "table",
    "lobby",
    "ui",
    "text",
    "session",
    "ssh",
    "server",
    "cli",
    "internals",
];

/// Modules that may use less than the order allows.
const NARROW: &[(&str, &[&str])] = &[
    ("games", &[]),
    ("protocol", &["games"]),
    ("ui", &["games", "protocol"]),
    ("text", &["games", "protocol"]),
];

/// Crates that belong to some modules only.
const OWNERS: &[(&str, &[&str])] =
    &[("russh", &["ssh"]), ("rusqlite", &["store"]), ("ratatui", &["ui"]), ("crossterm", &["ui"])];

const PURE: &[&str] = &["games", "protocol", "scoresheet", "ui", "text"];
const IMPURE_PATHS: &[&str] = &["tokio::", "std::fs", "std::process", "TcpStream", "println!"];

struct Source {
    module: String,
    path: PathBuf,
    /// Without comments and tests.
    code: String,
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut folders, mut found) = (vec![root.clone()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let relative = path.strip_prefix(&root).unwrap().with_extension("");
            let module = relative.iter().next().unwrap().to_string_lossy().into_owned();
            if relative.to_string_lossy().contains("test") || ["lib", "main"].contains(&module.as_str()) {
                continue;
            }
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                let lines = text.lines().take_while(|line| *line != "mod tests {");
                let code =
                    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
                found.push(Source { module, path, code });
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
    for Source { module, path, code } in sources() {
        let narrow = NARROW.iter().find(|(narrow, _)| *narrow == module).map(|(_, allowed)| *allowed);
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
            let allowed = rank(used) < rank(&module) && narrow.is_none_or(|allowed| allowed.contains(&used));
            assert!(allowed || used == module, "{} may not use `{used}`", path.display());
        }
    }
}

#[test]
fn each_library_stays_in_its_module() {
    for Source { module, path, code } in sources().into_iter().filter(|source| source.module != "internals") {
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
    for Source { module, path, code } in sources() {
        if !["games", "internals"].contains(&module.as_str()) && !path.iter().any(|part| part == "boards") {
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
