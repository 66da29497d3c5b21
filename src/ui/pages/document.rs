//! Lays a [`Document`] out as a page to read.

use super::text_page::{Section, TextPage};
use crate::protocol::document::{self, Document, List, Row};

/// The key that opens the command line.
const COMMAND_PREFIX: &str = "/";

pub(super) fn page(document: Document) -> TextPage {
    let mut sections = Vec::new();
    for part in document.sections.into_iter().map(lay_out).filter(|part| !part.is_empty()) {
        if !sections.is_empty() {
            sections.push(Section::Gap);
        }
        sections.extend(part);
    }
    let page = TextPage::new(document.title, sections);
    if document.has_text_to_copy { page.for_copying() } else { page }
}

fn lay_out(section: document::Section) -> Vec<Section> {
    match section {
        document::Section::Paragraph(text) => vec![Section::Text(text)],
        document::Section::Code(text) | document::Section::Highlight(text) => vec![Section::Code(text)],
        document::Section::Tip(tip) => vec![Section::Muted(tip.sentence(COMMAND_PREFIX))],
        document::Section::Rows(rows) => lay_out_rows(rows),
        document::Section::Group { heading, rows } => {
            heading.map(Section::Heading).into_iter().chain(lay_out_rows(rows)).collect()
        }
        document::Section::List(list) => lay_out_list(list),
    }
}

fn lay_out_list(list: List) -> Vec<Section> {
    if list.rows.is_empty() {
        return vec![Section::Muted(list.empty.sentences(COMMAND_PREFIX))];
    }
    let more = list.more();
    let mut sections = lay_out_rows(list.rows);
    if let Some(more) = more {
        sections.extend([Section::Gap, Section::Muted(more)]);
    }
    sections
}

/// The left column has a row's command if it has one, and otherwise its label.
fn lay_out_rows(rows: Vec<Row>) -> Vec<Section> {
    let mut sections = Vec::new();
    for row in rows {
        if !row.details.is_empty() {
            sections.push(Section::Heading(row.summary()));
            sections.extend(lay_out_rows(row.details));
            sections.push(Section::Gap);
        } else if let Some(command) = &row.command {
            sections.push(Section::Pair(format!("{COMMAND_PREFIX}{command}"), row.summary()));
        } else if let Some(label) = row.label {
            sections.push(Section::Pair(label, row.text));
        } else {
            sections.push(Section::Text(row.text));
        }
    }
    sections
}
