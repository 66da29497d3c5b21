//! The words of each row of the lobby.

use std::borrow::Cow;

use super::challenges::OpenChallenge;
use super::item::Item;
use crate::games::GameKind;
use crate::learning::Lesson;
use crate::protocol::{
    Invitation, LiveMatch, MatchSummary, OwnMatch, Pending, Person, TournamentCard, TournamentStatus, words,
};
use crate::ui::boards;
use crate::ui::features::{self, Feature};
use crate::ui::pages::summary;
use crate::ui::prelude::*;
use crate::ui::widgets::{activity_line, pips};

/// A label on the left, and a detail on the right.
pub(super) struct Row {
    label: Line<'static>,
    /// Ways to give the detail, longest first.
    details: Vec<Line<'static>>,
    /// Wrapped under the label.
    pub(super) below: Option<Span<'static>>,
}

impl Row {
    fn new(label: impl Into<Line<'static>>) -> Self {
        Self { label: label.into(), details: Vec::new(), below: None }
    }

    fn detail(mut self, detail: impl Into<Line<'static>>) -> Self {
        self.details.push(detail.into());
        self
    }

    /// Adds `state` as the detail, after the game's name if there is room for that. `short_state` may make room.
    fn about_game(self, game: GameKind, state: Span<'static>, short_state: String, look: Look) -> Self {
        let name = |name: &str| Span::styled(format!("{name} {} ", look.glyphs.separator), look.muted);
        let short_state = Span::styled(short_state, state.style);
        self.detail(name(game.title()) + state.clone())
            .detail(name(short_title(game)) + state)
            .detail(name(short_title(game)) + short_state.clone())
            .detail(short_state)
    }

    fn game_name(self, game: GameKind, look: Look) -> Self {
        self.detail(Span::styled(game.title(), look.muted))
            .detail(Span::styled(short_title(game), look.muted))
    }

    /// Its first line, with the longest detail that leaves the label whole. Returns the columns that are left of that.
    pub(super) fn render_line(&self, area: Rect, buf: &mut Buffer, look: Look) -> Rect {
        let fits = |detail: &&Line| self.label.columns() + 1 + detail.columns() <= area.width;
        let detail = self.details.iter().find(fits).or(self.details.last()).cloned().unwrap_or_default();
        let room = area.width.saturating_sub(detail.columns() + u16::from(detail.columns() > 0));
        ellipsize(self.label.clone(), room, look).render(area, buf);
        measured(detail).right_aligned().render(area, buf);
        Rect { width: room, ..area }
    }
}

/// The first word of a game's title.
fn short_title(game: GameKind) -> &'static str {
    game.title().split(' ').next().unwrap_or_default()
}

impl Item<'_> {
    pub(super) fn row(self, world: &World, ui: &mut Ui) -> Row {
        let look = ui.look;
        match self {
            Self::Feature(feature) => feature_row(feature, world),
            Self::Computer(game) => computer_row(game, world),
            Self::Course(game) => course_row(game, world),
            Self::Talk => Row::new("Talk in the chat"),
            Self::Invitation(invitation) => invitation_row(invitation, world),
            Self::Match(own) => match_row(own, ui),
            Self::Result(result) => result_row(result, look),
            Self::Pending(pending) => pending_row(pending, look),
            Self::Seeking(wanted) => Row::new("Waiting for anyone").game_name(wanted.terms.game, look),
            Self::Tournament(card) => tournament_row(card, ui),
            Self::Challenge(challenge) => challenge_row(challenge, look),
            Self::Live(live) => live_row(live, world),
            Self::Recent(result) => {
                Row::new(Span::styled(words::result(result), look.muted)).game_name(result.terms.game, look)
            }
            Self::Person(person) => person_row(person, world),
        }
    }

    /// A sentence that says what choosing it does.
    pub(super) fn about(self, world: &World) -> Cow<'static, str> {
        match self {
            Self::Feature(feature) => feature.about.into(),
            Self::Computer(game) => boards::goal(game).into(),
            Self::Course(game) => match world.next_lesson(game) {
                Some(lesson) if world.player.learner.has_done(lesson) => {
                    format!("Again: {}", lesson.title).into()
                }
                Some(lesson) => format!("Next: {}", lesson.title).into(),
                None => "".into(),
            },
            Self::Talk => "Everybody in the lobby can read it.".into(),
            Self::Invitation(_) => "Enter accepts, and starts the match.".into(),
            Self::Match(OwnMatch { terms, .. }) | Self::Result(MatchSummary { terms, .. }) => {
                words::terms(terms).into()
            }
            Self::Pending(pending) if pending.open_seats > 0 => "Enter shows the line to send.".into(),
            Self::Pending(_) | Self::Seeking(_) => "You can play the computer meanwhile.".into(),
            Self::Tournament(card) => card.plan.summary().into(),
            Self::Challenge(_) => "Enter accepts the challenge.".into(),
            Self::Live(live) => format!("{}. {}.", players_of(live), words::terms(&live.terms)).into(),
            Self::Recent(_) => "Enter shows the match again.".into(),
            Self::Person(_) => "Invite them, or see their profile.".into(),
        }
    }

    /// It is always there, and so can have its sentence under it in a large window.
    pub(super) fn is_fixed(self) -> bool {
        matches!(self, Self::Feature(_) | Self::Computer(_) | Self::Course(_) | Self::Talk)
    }
}

fn feature_row(feature: &'static Feature, world: &World) -> Row {
    let look = world.look;
    let row = Row::new(feature.name);
    let waiting = if *feature == features::QUICK_MATCH { OpenChallenge::seeks(world).count() } else { 0 };
    if waiting > 0 { row.detail(Span::styled(format!("{waiting} waiting"), look.notable)) } else { row }
}

/// A game's title, as wide as the longest, and a pip for each step of which `done` says that it is.
fn progress_row(game: GameKind, done: &[bool], most: usize, words: String, look: Look) -> Row {
    let widest = GameKind::ALL.iter().map(|game| game.title().len()).max().unwrap_or(0);
    let words = Span::styled(words, look.muted);
    let mut with_pips = pips(done, look);
    with_pips.extend([" ".repeat(most.saturating_sub(done.len()) + 1).into(), words.clone()]);
    Row::new(Span::styled(format!("{:widest$}", game.title()), look.strong)).detail(with_pips).detail(words)
}

fn computer_row(game: GameKind, world: &World) -> Row {
    let beaten = &world.player.beaten;
    let most = GameKind::ALL.iter().map(|game| game.ladder().len()).max().unwrap_or(0);
    let level = format!("level {:<2}", game.level_number(beaten.next(game)));
    progress_row(game, &beaten.climbed(game), most, level, world.look)
}

fn course_row(game: GameKind, world: &World) -> Row {
    let done: Vec<_> = Lesson::of(Some(game)).map(|lesson| world.player.learner.has_done(lesson)).collect();
    let most = GameKind::ALL.iter().map(|game| Lesson::of(Some(*game)).count()).max().unwrap_or(0);
    let count = format!("{} of {}", done.iter().filter(|done| **done).count(), done.len());
    progress_row(game, &done, most, format!("{count:>8}"), world.look)
}

/// With the whole of the terms: nobody should accept a clock that they were not shown.
fn invitation_row(invitation: &Invitation, world: &World) -> Row {
    let from = format!("{}{}", invitation.from, words::guest_mark(invitation.sender, &invitation.from));
    let scrolls = if boards::fits(&invitation.terms, world.window) { "" } else { " (the board will scroll)" };
    let terms = words::invitation_terms(invitation) + scrolls;
    let label = Span::styled(format!("{from} invites you"), world.look.notable);
    Row { below: Some(terms.into()), ..Row::new(label) }
}

fn challenge_row(challenge: OpenChallenge, look: Look) -> Row {
    let player = &challenge.from.player;
    let guest = || words::guest_mark(player.id, &player.name).to_owned();
    let rating = challenge.rating.map_or_else(guest, |rating| format!(" {rating}"));
    let label = Span::styled(player.name.to_string(), look.notable)
        + Span::styled(rating + " wants to play", look.muted);
    Row { below: Some(words::terms_for(&challenge.terms, challenge.seats).into()), ..Row::new(label) }
}

fn match_row(own: &OwnMatch, ui: &mut Ui) -> Row {
    let look = ui.look;
    let opponents = words::list(&own.opponents, "and");
    let row = Row::new(match own {
        OwnMatch { solo: true, .. } => Span::raw(format!("Go on against {opponents}")),
        OwnMatch { your_move: true, .. } => {
            Span::styled(format!("Your move against {opponents}"), look.notable)
        }
        _ => Span::styled(format!("Waiting for {opponents} to move"), look.muted),
    });
    match own.deadline {
        Some(deadline) => {
            let style = if own.your_move { look.gold.ink } else { look.muted };
            let left = ui.time_until(deadline);
            row.about_game(own.terms.game, Span::styled(left.to_string(), style), left.short(), look)
        }
        None => row.game_name(own.terms.game, look),
    }
}

fn result_row(result: &MatchSummary, look: Look) -> Row {
    let row = Row::new(format!("Against {}", summary::opponents(result)));
    let verdict = summary::verdict(result, look);
    row.about_game(result.terms.game, verdict.clone(), verdict.to_string(), look)
}

fn pending_row(pending: &Pending, look: Look) -> Row {
    let label = match pending.code {
        Some(code) if pending.awaited.is_empty() => format!("Your link, code {code}"),
        _ => format!("You invited {}", words::list(&pending.awaited, "and")),
    };
    Row::new(label).game_name(pending.terms.game, look)
}

fn tournament_row(card: &TournamentCard, ui: &mut Ui) -> Row {
    let look = ui.look;
    let progress = match card.due.map(|due| ui.time_until(due)) {
        Some(left) if card.status == TournamentStatus::Open => format!("in {left}"),
        Some(left) => format!("{left} left"),
        None => card.progress(),
    };
    Row::new(format!("{} {}", look.glyphs.star, card.plan.title()))
        .detail(Span::styled(progress, look.accent))
}

fn players_of(live: &LiveMatch) -> String {
    live.players.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" vs ")
}

/// The top match has a panel with its players and its board, so its row does not repeat them.
fn live_row(live: &LiveMatch, world: &World) -> Row {
    if world.lobby.featured.as_ref().is_some_and(|state| state.id == live.id) {
        return Row::new("Watch the top match");
    }
    Row::new(players_of(live)).game_name(live.terms.game, world.look)
}

pub(super) fn person_row(Person { player, activity }: &Person, world: &World) -> Row {
    let look = world.look;
    let guest = || if player.id.is_guest() && !player.name.is_guest() { " guest" } else { "" }.to_owned();
    let rating = player.rating(world.game()).map_or_else(guest, |rating| format!(" {rating}"));
    let bot = Span::styled(if player.bot { " (bot)" } else { "" }, look.accent);
    let label = Span::raw(player.name.to_string()) + bot + Span::styled(rating, look.faint);
    let row = Row::new(label).detail(activity_line(*activity, false, look));
    if activity.is_free() { row } else { row.detail(Span::styled("busy", look.muted)) }
}
