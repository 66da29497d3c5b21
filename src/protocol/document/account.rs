//! Answers about the player's own account.

use super::{Document, Row, Section};
use crate::protocol::{Player, Secret, SecretKind, words};

/// `key` is the fingerprint that the session signed in with.
pub(crate) fn who_am_i(player: &Player, key: Option<&str>, admin: bool) -> Document {
    let roles = [(player.id.is_guest(), ", a guest"), (player.bot, ", a bot"), (admin, ", an admin")];
    let roles: String = roles.into_iter().filter_map(|(holds, role)| holds.then_some(role)).collect();
    let ratings =
        player.ratings.iter().map(|(game, rating)| Row::phrase(game.title(), words::rating(*rating)));
    let mut sections = vec![
        Section::Paragraph(format!("You are {}{roles}.", player.name)),
        Section::Rows(ratings.collect()),
    ];
    sections.extend(key.map(|key| Section::Paragraph(format!("Your key is {key}"))));
    Document::new("Who you are", sections).for_copying()
}

pub(crate) fn secret(Secret { kind, code, instructions }: &Secret) -> Document {
    let (title, to_type) = match kind {
        SecretKind::Link | SecretKind::Recovery => ("Your code", format!("/link {code}")),
        SecretKind::Readmission(_) => ("A code for the guest", code.clone()),
    };
    let sections = vec![Section::Highlight(to_type), Section::Paragraph(instructions.clone())];
    Document::new(title, sections).for_copying()
}

/// How a guest comes back, and how they move to a key.
pub(crate) fn pass(instructions: &crate::protocol::PassInstructions) -> Document {
    let life = crate::protocol::Pass::life_in_words();
    let replaced = if instructions.is_new { "Your old pass no longer works. " } else { "" };
    let lead = |what: &str| {
        Section::Paragraph(format!(
            "{replaced}This {what} brings you back to your matches and your progress. They are deleted if you stay away for {life}. Keep it secret. If somebody has seen it, type /pass new."
        ))
    };
    if let Some(page) = &instructions.page {
        let sections = vec![
            lead("pass"),
            Section::Code(instructions.pass.to_string()),
            Section::Paragraph(format!(
                "On another device, open {page}, choose \"Join with a code\" and type the pass."
            )),
            Section::Paragraph(format!("In a terminal: {}", instructions.way_back)),
        ];
        return Document::new("Your pass", sections).for_copying();
    }
    let sections = vec![
        lead("line"),
        Section::Code(instructions.way_back.clone()),
        Section::Paragraph(
            "An SSH key signs you in without a pass, and gives you a rating. To get one, quit Parlor and run these two lines in your terminal.".to_owned(),
        ),
        Section::Code("ssh-keygen -t ed25519".to_owned()),
        Section::Code(instructions.link_line.clone()),
    ];
    Document::new("Your pass", sections).for_copying()
}

/// `line` is the `ssh` line that saves the export.
pub(crate) fn export(line: &str) -> Document {
    let lead =
        Section::Paragraph("To save this in a file, run this line in a terminal, outside Parlor:".to_owned());
    Document::new("Export", vec![lead, Section::Code(line.to_owned())]).for_copying()
}
