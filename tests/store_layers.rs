//! Keeps the files of `src/store` free of dependency cycles.
#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each file's source, under its module's name. `mod.rs` is under `mod`.
type Sources = BTreeMap<String, String>;
/// For each module, the modules that it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

fn store_sources() -> Sources {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/store");
    let mut sources = Sources::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
            sources.insert(module, product_code(&fs::read_to_string(&path).unwrap()));
        }
    }
    sources
}

/// The text without its comments and its tests.
fn product_code(text: &str) -> String {
    let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines: Vec<_> = product.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    lines.join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The names that follow `prefix` in paths: one for `prefix::a::b`, and two for `prefix::{a, b::c}`.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        if rest.starts_with('{') {
            let list = rest.split(';').next().unwrap();
            names.extend(list.split(',').filter_map(|path| words(path).next()));
        } else {
            names.extend(words(rest).next());
        }
    }
    names
}

/// The text of a file's `impl Store` blocks.
fn store_methods(code: &str) -> String {
    code.split("impl Store {").skip(1).map(|rest| rest.split("\n}").next().unwrap()).collect()
}

/// A file uses another if it names it, names something that `mod.rs` imports from it, or calls one of its methods
/// of `Store`.
fn dependencies(sources: &Sources) -> Graph {
    let mut home_of_name = BTreeMap::new();
    for import in sources["mod"].split("use self::").skip(1) {
        let mut names = words(import.split(';').next().unwrap());
        let module = names.next().unwrap();
        home_of_name.extend(names.map(|name| (name, module)));
    }
    let mut home_of_method = BTreeMap::new();
    for (module, code) in sources {
        home_of_name.insert(module, module);
        for method in names_after(&store_methods(code), " fn ") {
            home_of_method.insert(method.to_owned(), module.as_str());
        }
    }

    let mut graph = Graph::new();
    for (module, code) in sources {
        let names = [names_after(code, "super::"), names_after(code, "crate::store::")].concat();
        let named = names.into_iter().filter_map(|name| home_of_name.get(name));
        let methods: String = store_methods(code).split_whitespace().collect();
        let called = names_after(&methods, "self.").into_iter().filter_map(|name| home_of_method.get(name));
        let used = named.chain(called).filter(|used| *used != module);
        graph.insert(module.clone(), used.map(|used| (*used).to_owned()).collect());
    }
    graph
}

/// Removes the modules that use nothing, or that nothing uses, until only cycles and the paths between them are left.
fn cycles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.retain(|module, used| !used.is_empty() && before.values().any(|used| used.contains(module)));
        for used in graph.values_mut() {
            used.retain(|module| before.contains_key(module));
        }
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn the_stores_files_depend_on_each_other_one_way_only() {
    let sources = store_sources();
    let graph = dependencies(&sources);
    assert!(graph["matches"].contains("handle"), "the check has not understood the source");
    let cycles = cycles(graph);
    assert!(cycles.is_empty(), "these files of src/store use each other in a circle: {cycles:#?}");
    for definition in ["fn ", "struct ", "enum ", "type ", "const "] {
        assert!(!sources["mod"].contains(definition), "what mod.rs defines would escape this check");
    }
}

#[test]
fn a_cycle_is_found_however_it_is_spelled() {
    let in_cycle = |code_of_a: &str| {
        let files = [
            ("mod", "pub(crate) use self::b::{Other, Thing};"),
            ("a", code_of_a),
            ("b", "use super::a;\nimpl Store {\n    fn save(&self) {}\n}"),
            ("c", "use super::{a, b};"),
        ];
        let sources = files.into_iter().map(|(name, code)| (name.to_owned(), code.to_owned())).collect();
        cycles(dependencies(&sources)).into_keys().collect::<Vec<_>>()
    };
    assert!(in_cycle("use std::fs;").is_empty());
    for code in [
        "use super::b::Thing;",
        "use super::{Result, b};",
        "use super::Thing;",
        "fn f() { crate::store::b::g() }",
        "impl Store {\n    fn f(&self) { self\n.save() }\n}",
    ] {
        assert_eq!(in_cycle(code), ["a", "b"], "{code}");
    }
}
