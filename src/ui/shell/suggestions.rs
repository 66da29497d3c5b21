//! What the palette offers for a line: the page's actions, Parlor's features, and ways to finish a command.

use crate::games::GameKind;
use crate::protocol::{Command, SETTINGS, TableCommand, grammar};
use crate::ui::features;
use crate::ui::page::{Effect, PageAction};
use crate::ui::prelude::*;

/// They say nothing about what is wanted.
const SMALL_WORDS: [&str; 8] = ["a", "an", "the", "my", "to", "of", "i", "how"];
/// The Jaro-Winkler similarity above which a word is taken for a typing mistake.
const NEARLY_RIGHT: f64 = 0.92;

#[derive(Clone, Debug)]
pub(super) enum Suggested {
    Effects(Vec<Effect>),
    /// The whole line, with its last word finished.
    Line(String),
}

#[derive(Debug)]
pub(super) struct Suggestion {
    pub(super) name: String,
    pub(super) about: &'static str,
    /// The keys that do the same without the palette.
    pub(super) cap: String,
    pub(super) does: Suggested,
    /// It matches only some of the words, or a word that is nearly right.
    is_guess: bool,
}

impl Suggestion {
    fn action(name: impl Into<String>, about: &'static str, effect: Effect) -> Self {
        Self {
            name: name.into(),
            about,
            cap: String::new(),
            does: Suggested::Effects(vec![effect]),
            is_guess: false,
        }
    }

    /// Whether Enter may take it without the player having chosen it. A guess may open a page, and do no more.
    pub(super) fn is_safe_default(&self) -> bool {
        let Suggested::Effects(effects) = &self.does else { return false };
        !self.is_guess || matches!(effects[..], [Effect::Open(_) | Effect::Send(Command::Query(_))])
    }

    pub(super) fn line(&self) -> Option<&str> {
        if let Suggested::Line(line) = &self.does { Some(line) } else { None }
    }
}

/// Whether Enter should run the line as it stands. A word such as "take" is read as a move, but is more likely the
/// start of an action's name.
pub(super) fn is_command(line: &str) -> bool {
    match grammar::parse(line) {
        Ok(Some(Command::Table(TableCommand::Move(play)))) => {
            play.len() < 3 || play.contains(|it: char| !it.is_alphabetic())
        }
        parsed => parsed.is_ok(),
    }
}

/// The actions that match the line, best first, and the ways to finish it as a command. Guesses are offered only if
/// there is nothing else.
pub(super) fn find(line: &str, page_actions: &[PageAction], world: &World) -> Vec<Suggestion> {
    let typed = line.trim().to_lowercase();
    let wanted: Vec<_> = words_of(&typed).filter(|word| !SMALL_WORDS.contains(word)).collect();
    let rank = |(action, other_words): (Suggestion, &str)| {
        let name = action.name.to_lowercase();
        let all_words = format!("{name} {other_words}");
        let starts_a_word = |text: &str, start: &str| words_of(text).any(|word| word.starts_with(start));
        let has_all =
            |text: &str| !wanted.is_empty() && wanted.iter().all(|start| starts_a_word(text, start));
        let ways = [name.starts_with(&typed), has_all(&name), has_all(&all_words)];
        if let Some(way) = ways.iter().position(|matches| *matches) {
            return Some((way, action));
        }
        let is_near =
            |typed: &str| words_of(&all_words).any(|word| strsim::jaro_winkler(word, typed) > NEARLY_RIGHT);
        let missed = wanted.iter().filter(|word| !starts_a_word(&all_words, word) && !is_near(word)).count();
        (missed < wanted.len() && 2 * missed <= wanted.len())
            .then_some((ways.len() + missed, Suggestion { is_guess: true, ..action }))
    };
    let mut ranked: Vec<_> = actions(page_actions, world).into_iter().filter_map(rank).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let (guesses, mut found): (Vec<_>, Vec<_>) =
        ranked.into_iter().map(|(_, it)| it).partition(|it| it.is_guess);
    found.extend(completions(line, world));
    let names_command =
        wanted.len() > 1 && wanted.first().is_some_and(|first| grammar::find(first).is_some());
    if found.is_empty() && !names_command { guesses } else { found }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Each with the other words by which it is found. The page's own come first.
fn actions(page_actions: &[PageAction], world: &World) -> Vec<(Suggestion, &'static str)> {
    let feature_named = |name: &str| features::ALL.iter().any(|feature| feature.name == name);
    let of_page = page_actions.iter().filter(|action| !feature_named(&action.name)).map(|action| {
        let does = Suggested::Effects(action.keys.iter().copied().map(Effect::Press).collect());
        (
            Suggestion {
                name: action.name.clone(),
                about: "",
                cap: action.cap.clone(),
                does,
                is_guess: false,
            },
            action.words,
        )
    });
    let features = features::ALL.iter().filter(|feature| feature.is_offered(world)).map(|feature| {
        // Its key works only on a page that has it.
        let on_page = page_actions.iter().find(|action| action.name == feature.name);
        let cap = on_page.map(|action| action.cap.clone()).unwrap_or_default();
        (Suggestion { cap, ..Suggestion::action(feature.name, "", feature.effect(world)) }, feature.words)
    });
    let games = GameKind::ALL.iter().map(|&game| {
        let name = format!("Play {}", game.title());
        (Suggestion::action(name, "against the computer", features::play_next_level(game, world)), game.id())
    });
    let settings = SETTINGS.iter().enumerate().map(|(row, setting)| {
        let open = Effect::Open(Destination::Settings(row));
        (Suggestion::action(setting.title, setting.about, open), setting.words)
    });
    of_page.chain(features).chain(games).chain(settings).collect()
}

fn completions(line: &str, world: &World) -> impl Iterator<Item = Suggestion> {
    let inviters = world.agenda.invitations.iter().map(|invitation| &invitation.from);
    let names = inviters.chain(world.named_like(grammar::last_word(line)));
    let mut lines = grammar::complete(line, names.filter(|name| **name != world.player.name));
    lines.retain(|line| world.welcome.admin || !line.starts_with("admin"));
    let offered = grammar::CommandSet::of(world.welcome.entrance, world.welcome.admin);
    lines.retain(|line| grammar::find(line.trim_end()).is_none_or(|command| offered.has(command)));
    lines.into_iter().map(|line| {
        let command = grammar::find(line.trim_end());
        let word = line.trim_end().rsplit([' ', ',']).next().unwrap_or_default();
        Suggestion {
            name: if command.is_some() { format!("/{}", line.trim()) } else { word.to_owned() },
            about: command.map_or("", |command| command.summary),
            cap: String::new(),
            does: Suggested::Line(line),
            is_guess: false,
        }
    })
}
