//! Reads a [`Document`] out, line by line.

use super::Speech;
use crate::protocol::document::{Document, List, Row, Section};

/// Commands are typed as they are.
const COMMAND_PREFIX: &str = "";
const INDENT: &str = "  ";

impl Speech {
    pub(super) fn document(&mut self, document: &Document) {
        let mut follows_heading = false;
        for section in &document.sections {
            // A blank line closes what stood under a heading.
            if follows_heading {
                self.line("");
            }
            follows_heading = matches!(section, Section::Group { heading: Some(_), .. });
            self.section(section);
        }
    }

    fn section(&mut self, section: &Section) {
        match section {
            Section::Paragraph(text) | Section::Code(text) => self.line(text),
            Section::Highlight(_) => {}
            Section::Tip(tip) => self.line(tip.sentence(COMMAND_PREFIX)),
            Section::Rows(rows) => self.rows(rows, ""),
            Section::Group { heading, rows } => {
                if let Some(heading) = heading {
                    say!(self, "{heading}:");
                }
                self.rows(rows, INDENT);
            }
            Section::List(list) => self.list(list),
        }
    }

    pub(super) fn list(&mut self, list: &List) {
        if list.rows.is_empty() {
            self.line(list.empty.sentences(COMMAND_PREFIX));
        }
        self.rows(&list.rows, "");
        self.lines(list.more());
    }

    fn rows(&mut self, rows: &[Row], indent: &str) {
        for row in rows {
            say!(self, "{indent}{}", sentence(row));
            self.rows(&row.details, INDENT);
        }
    }
}

/// A row as one line, without its details.
pub(super) fn sentence(row: &Row) -> String {
    let stop = if row.takes_full_stop { "." } else { "" };
    let command = row.command.as_ref().map(|command| format!(" Type {command}")).unwrap_or_default();
    format!("{}{stop}{command}", row.summary())
}

#[cfg(test)]
mod tests {
    use jiff::{SignedDuration, Timestamp};

    use super::*;
    use crate::games::GameKind;
    use crate::protocol::{Agenda, MatchId, Name, OwnMatch, Paging, Secret, SecretKind, Terms, document};

    fn read(document: &Document) -> String {
        let mut speech = Speech::default();
        speech.document(document);
        speech.0
    }

    #[test]
    fn a_row_is_a_sentence_that_ends_with_its_command() {
        let own = OwnMatch {
            id: MatchId::parse("k3x9qa22").unwrap(),
            terms: Terms::standard(GameKind::Three),
            opponents: vec![Name::trusted("bob")],
            your_move: true,
            deadline: Some(Timestamp::now() + SignedDuration::from_hours(72)),
            solo: false,
        };
        assert_eq!(
            read(&document::own_matches(&Agenda { matches: vec![own], ..Agenda::default() })),
            "Three of a Kind, against bob: your move, within 3 days. Type resume k3x9qa22\n"
        );
    }

    #[test]
    fn an_empty_list_differs_from_a_page_past_the_end() {
        let page = |number| read(&document::challenges(&Paging { number, limit: 5 }.of([].into_iter())));
        assert_eq!(page(1), "Nobody is waiting for an opponent. To make one, type: open GAME --listed\n");
        assert_eq!(page(2), "The list ends before page 2.\n");
    }

    #[test]
    fn a_code_is_said_once() {
        let secret =
            Secret { kind: SecretKind::Link, code: "k7".into(), instructions: "Type: /link k7".into() };
        assert_eq!(read(&document::secret(&secret)), "Type: /link k7\n");
    }
}
