//! Read-only answers, written once for both text mode and the full screen.
//!
//! A [`Document`] holds the words, and says what kind of thing each part is. Text mode reads it out line by line,
//! and the full screen lays it out on a page. An answer that has an interactive page, such as the leaderboard,
//! shares only what it says when it is [`empty`]. JSON has types of its own.

mod account;
mod admin;
pub(crate) mod empty;
mod help;
mod lobby;

pub(crate) use account::{export, pass, secret, who_am_i};
pub(crate) use admin::{feedback, members, reports, sanctions, stats, whois};
pub(crate) use empty::EmptyState;
pub(crate) use help::help;
pub(crate) use lobby::{challenges, own_matches, who};

use super::Paged;

#[derive(Debug)]
pub(crate) struct Document {
    /// Heads the page on the full screen. Text mode leaves it out, since it would only repeat the command.
    pub(crate) title: &'static str,
    pub(crate) sections: Vec<Section>,
    /// The reader may want to select some of it with the mouse.
    pub(crate) has_text_to_copy: bool,
}

impl Document {
    fn new(title: &'static str, sections: Vec<Section>) -> Self {
        Self { title, sections, has_text_to_copy: false }
    }

    fn for_copying(self) -> Self {
        Self { has_text_to_copy: true, ..self }
    }
}

#[derive(Debug)]
pub(crate) enum Section {
    Paragraph(String),
    /// Something to copy, on a line of its own.
    Code(String),
    /// Repeats a part of a paragraph so that it catches the eye. Text mode, which says nothing twice, leaves it out.
    Highlight(String),
    Tip(Tip),
    /// Rows that are always there.
    Rows(Vec<Row>),
    /// Rows that belong to a heading, or to the paragraph before them if there is none.
    Group {
        heading: Option<String>,
        rows: Vec<Row>,
    },
    List(List),
}

/// A command to try, after the words that lead up to it.
#[derive(Debug)]
pub(crate) struct Tip {
    lead: &'static str,
    command: String,
}

impl Tip {
    fn new(lead: &'static str, command: impl Into<String>) -> Self {
        Self { lead, command: command.into() }
    }

    /// `prefix` is what the reader must type before a command.
    pub(crate) fn sentence(&self, prefix: &str) -> String {
        format!("{} {prefix}{}", self.lead, self.command)
    }
}

/// Rows of which there may be none, or more than one page holds.
#[derive(Debug)]
pub(crate) struct List {
    pub(crate) rows: Vec<Row>,
    /// Shown when there are no rows.
    pub(crate) empty: EmptyState,
    next_page: Option<usize>,
}

impl List {
    /// A list that always comes whole.
    pub(crate) fn whole<T>(items: &[T], empty: EmptyState, row: impl Fn(&T) -> Row) -> Self {
        Self { rows: items.iter().map(row).collect(), empty, next_page: None }
    }

    /// One page of a list. `empty` is for a list that has no rows on any page.
    pub(crate) fn paged<T>(list: &Paged<T>, empty: EmptyState, row: impl Fn(&T) -> Row) -> Self {
        let next_page = list.more.then_some(list.page.number + 1);
        Self { next_page, ..Self::whole(&list.items, empty.on_page(list.page), row) }
    }

    /// How to get the next page, if there is one.
    pub(crate) fn more(&self) -> Option<String> {
        self.next_page.map(|number| format!("For more, ask again with --page {number}"))
    }
}

/// One item: what it is, and what there is to say of it.
#[derive(Debug, Default)]
pub(crate) struct Row {
    pub(crate) label: Option<String>,
    pub(crate) text: String,
    /// Text mode ends it with a full stop, at which a screen reader pauses. A table needs none.
    pub(crate) takes_full_stop: bool,
    /// The command that opens the item.
    pub(crate) command: Option<String>,
    /// Rows that are shown under this one.
    pub(crate) details: Vec<Row>,
}

impl Row {
    /// A label, and a phrase about it.
    pub(crate) fn phrase(label: impl Into<String>, text: impl Into<String>) -> Self {
        Self { takes_full_stop: true, ..Self::value(label, text) }
    }

    /// A label, and a number, a code or somebody's own words, to which nothing may be added.
    pub(crate) fn value(label: impl Into<String>, text: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..Self::line(text) }
    }

    /// A row that is complete as it is.
    pub(crate) fn line(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn opened_by(self, command: String) -> Self {
        Self { command: Some(command), ..self }
    }

    /// The label and the text together.
    pub(crate) fn summary(&self) -> String {
        match &self.label {
            Some(label) => format!("{label}: {}", self.text),
            None => self.text.clone(),
        }
    }
}
