//! Reads the examples and the links of a page of the manual.
//!
//! | A block of | Is |
//! |---|---|
//! | `sh` | A script, which must succeed |
//! | `console` | A transcript. `$` starts a command and `>` a line that is typed at it. The rest must be in its output. |
//! | `text`, if it starts with `/` | Commands, which one session must accept |
//! | `toml` | Settings, which `parlor check` must accept |
//! | `python NAME` | A file that later examples use |
//!
//! A comment that starts with `given` is a transcript that sets the scene. One that starts with `not run:` gives the
//! reason why the next block is left out.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub(super) enum Example {
    Script(String),
    Exchange(Exchange),
    Typed(String),
    Settings(String),
    File { name: String, text: String },
}

/// One command of a transcript.
#[derive(Default)]
pub(super) struct Exchange {
    pub(super) command: String,
    pub(super) input: String,
    pub(super) output: Vec<String>,
}

#[derive(Default)]
pub(super) struct Page {
    pub(super) path: PathBuf,
    pub(super) examples: Vec<Example>,
    /// Of links and pictures.
    pub(super) targets: Vec<String>,
    /// Those that GitHub gives to its headings.
    pub(super) anchors: Vec<String>,
}

impl Page {
    /// All the pages in a folder of the repository.
    pub(super) fn all_in(folder: &str) -> Vec<Self> {
        let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        paths
            .filter(|path| path.extension().is_some_and(|kind| kind == "md"))
            .map(|path| Self::read(&path))
            .collect()
    }

    pub(super) fn read(path: &Path) -> Self {
        let markdown = std::fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        let mut text = String::new();
        let mut language = String::new();
        let mut skips_next = false;
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.targets.push(dest_url.to_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    language = info.to_string();
                    text.clear();
                }
                Event::Start(Tag::Heading { .. } | Tag::HtmlBlock) => text.clear(),
                Event::Text(piece) | Event::Code(piece) | Event::Html(piece) => text += &piece,
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::HtmlBlock) => {
                    skips_next = text.starts_with("<!-- not run:");
                    if let Some(transcript) = text.strip_prefix("<!-- given\n") {
                        page.add("console", transcript.trim_end().trim_end_matches("-->"));
                    }
                }
                Event::End(TagEnd::CodeBlock) if !std::mem::take(&mut skips_next) => {
                    page.add(&language, &text)
                }
                _ => {}
            }
        }
        page
    }

    fn add(&mut self, language: &str, text: &str) {
        let owned = text.to_owned();
        match language.split_once(' ').unwrap_or((language, "")) {
            ("sh", _) => self.examples.push(Example::Script(owned)),
            ("console", _) => self.examples.extend(exchanges(text).into_iter().map(Example::Exchange)),
            ("text", _) if text.starts_with('/') => self.examples.push(Example::Typed(owned)),
            ("toml", _) => self.examples.push(Example::Settings(owned)),
            ("python", name) => self.examples.push(Example::File { name: name.to_owned(), text: owned }),
            _ => {}
        }
    }
}

fn exchanges(transcript: &str) -> Vec<Exchange> {
    let mut exchanges = Vec::new();
    for line in transcript.lines() {
        if let Some(command) = line.strip_prefix("$ ") {
            exchanges.push(Exchange { command: command.to_owned(), ..Exchange::default() });
            continue;
        }
        let exchange = exchanges.last_mut().expect("a transcript starts with a command");
        match line.strip_prefix("> ") {
            Some(typed) => exchange.input += &format!("{typed}\n"),
            None if line == "…" => {}
            None => exchange.output.push(line.to_owned()),
        }
    }
    exchanges
}

fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|letter| letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_'));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
