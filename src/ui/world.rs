//! What the server has told this session, kept up to date by the shell.

use std::sync::Arc;

use ratatui::layout::Size;

use super::look::{Abilities, Look};
use super::widgets::ChatLog;
use crate::games::GameKind;
use crate::learning::Lesson;
use crate::protocol::{
    Agenda, ChatLine, Entrance, LobbySnapshot, MatchId, MatchSummary, Name, OwnMatch, Pass, Person, Player,
    Settings, TournamentCard, TournamentCode, Welcome, clean,
};

#[derive(Clone)]
pub(crate) struct World {
    pub(crate) welcome: Arc<Welcome>,
    pub(crate) player: Player,
    /// A guest's pass. Pages show it through [`World::shown_pass`].
    pub(crate) pass: Option<Pass>,
    /// The tournament whose standings were shown last, so that the player is known to have its code.
    pub(crate) last_standings: Option<TournamentCode>,
    /// The guest has asked for their pass to be kept off the screen.
    pub(crate) hides_pass: bool,
    pub(crate) settings: Settings,
    pub(crate) look: Look,
    pub(crate) lobby: Arc<LobbySnapshot>,
    /// Where the player stands in [`LobbySnapshot::free_first`]. In a crowd that is too slow to find for each frame.
    pub(crate) own_place: Option<usize>,
    pub(crate) agenda: Arc<Agenda>,
    pub(crate) results: Vec<MatchSummary>,
    /// The lobby's chat. A table keeps its own.
    pub(crate) chat: ChatLog,
    /// The games at which the player has sat down during this visit.
    pub(crate) played: Vec<GameKind>,
    /// The most that a text field need hold, in bytes.
    pub(crate) line_bytes: usize,
    pub(crate) window: Size,
}

impl World {
    pub(crate) fn new(welcome: Arc<Welcome>, abilities: Abilities, line_bytes: usize, window: Size) -> Self {
        Self {
            player: welcome.player.clone(),
            pass: welcome.lasting_pass(),
            hides_pass: false,
            settings: welcome.settings.clone(),
            look: Look::new(&welcome.settings, abilities),
            welcome,
            lobby: Arc::default(),
            own_place: None,
            agenda: Arc::default(),
            results: Vec::new(),
            chat: ChatLog::default(),
            played: Vec::new(),
            last_standings: None,
            line_bytes,
            window,
        }
    }

    /// False in `parlor play`, where there are no other people.
    pub(crate) fn has_server(&self) -> bool {
        self.welcome.entrance != Entrance::Local
    }

    /// How to get from a table's chat back to its board. A phone has no Esc key.
    pub(crate) fn way_to_board(&self) -> &'static str {
        if self.welcome.entrance == Entrance::Browser {
            "Click or tap the board to play"
        } else {
            "Esc goes to the board"
        }
    }

    /// The same from a page that lies over the table.
    pub(crate) fn way_to_covered_board(&self) -> &'static str {
        if self.welcome.entrance == Entrance::Browser {
            "Back goes to the board"
        } else {
            self.way_to_board()
        }
    }

    /// A guest's pass, unless they have hidden it.
    pub(crate) fn shown_pass(&self) -> Option<Pass> {
        self.pass.filter(|_| !self.hides_pass)
    }

    /// The `ssh` line that brings a guest back, unless they have hidden their pass.
    pub(crate) fn way_back(&self) -> Option<String> {
        Some(self.shown_pass()?.way_back(&self.welcome.address))
    }

    /// The game that pages open on: the one that the player last played.
    pub(crate) fn game(&self) -> GameKind {
        let proposed = || self.settings.last.keys().next().copied();
        self.settings.last_game.or_else(proposed).unwrap_or(GameKind::ALL[0])
    }

    /// The game that the player last played, if they have played one and it has puzzles.
    pub(crate) fn game_with_puzzles(&self) -> Option<GameKind> {
        self.settings.last_game.filter(|game| game.has_review())
    }

    /// The first of the game's lessons that is not done, or else its very first.
    pub(crate) fn next_lesson(&self, game: GameKind) -> Option<&'static Lesson> {
        Lesson::of(Some(game)).min_by_key(|lesson| self.player.learner.has_done(lesson))
    }

    /// Earlier visits show only as a rating or a remembered proposal, so this errs toward "new".
    pub(crate) fn is_new_to(&self, game: GameKind) -> bool {
        let earlier = self.player.rating(game).is_some() || self.welcome.settings.last.contains_key(&game);
        !earlier && !self.played.contains(&game)
    }

    pub(crate) fn is_mentioned_in(&self, line: &ChatLine) -> bool {
        line.sender != self.player.id
            && !line.is_achievement
            && clean::mentions(&line.text, &self.player.name)
    }

    pub(crate) fn person(&self, name: &Name) -> Option<&Person> {
        self.lobby.people.get(self.lobby.index_of(name)?).map(|person| &**person)
    }

    /// Everybody online whose name starts with `start`, and some whose name only looks as if it did.
    pub(crate) fn named_like(&self, start: &str) -> impl Iterator<Item = &Name> {
        // Only in ASCII does a name's key start with the key of its start, and even there `rn` becomes `m`.
        let start = Name::trusted(if start.is_ascii() { start.trim_end_matches(['r', 'R']) } else { "" });
        let first = self.lobby.people.partition_point(|person| person.player.name.key() < start.key());
        let names = self.lobby.people[first..].iter().map(|person| &person.player.name);
        names.take_while(move |name| name.key().starts_with(start.key()))
    }

    /// Everybody online but this player, by name.
    pub(crate) fn others(&self) -> impl DoubleEndedIterator<Item = &Person> + Clone {
        self.lobby.people.iter().map(|person| &**person).filter(|person| person.player.id != self.player.id)
    }

    /// Those of [`World::others`] whose name starts with `start`, in any case.
    pub(crate) fn others_starting_with(&self, start: &str) -> impl Iterator<Item = &str> {
        let start = start.to_lowercase();
        // There may be ten thousand names for each frame, so the usual ones are not copied.
        let starts = move |name: &&str| match name.is_ascii() {
            true => name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(&start)),
            false => name.to_lowercase().starts_with(&start),
        };
        self.others().map(|person| person.player.name.as_str()).filter(starts)
    }

    /// The matches in which somebody waits for the player's move, most urgent first. If `here` is one of them, the
    /// list starts after it and leaves it out, so that going on to the first visits each in turn.
    pub(crate) fn awaiting_move(&self, here: Option<MatchId>) -> Vec<&OwnMatch> {
        let mut awaited: Vec<_> =
            self.agenda.matches.iter().filter(|own| own.your_move && !own.solo).collect();
        if let Some(index) = awaited.iter().position(|own| Some(own.id) == here) {
            awaited.rotate_left(index + 1);
            awaited.pop();
        }
        awaited
    }

    /// That tournament, if it is unfinished and the player organises it or has entered it.
    pub(crate) fn tournament(&self, code: Option<TournamentCode>) -> Option<&TournamentCard> {
        self.agenda.tournaments.iter().find(|card| Some(card.code) == code).map(AsRef::as_ref)
    }

    /// That tournament's code, unless the player is a stranger who only looks on at one of its matches.
    pub(crate) fn known_tournament(&self, code: Option<TournamentCode>) -> Option<TournamentCode> {
        code.filter(|_| code == self.last_standings || self.tournament(code).is_some())
    }

    /// Who sent the invitation that is on the screen.
    pub(crate) fn inviter(&self) -> Option<&Name> {
        self.agenda.invitations.first().map(|invitation| &invitation.from)
    }
}
