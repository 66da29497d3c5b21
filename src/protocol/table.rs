//! What a table shows.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{JoinCode, MatchId, Name, Rating, TableCommand, Terms, details};
use crate::games::{Level, Overlay, PlayerNames, Round, Seat, View};

/// How long a timed match stops its clocks after a round, if a full-screen player is seated.
pub(crate) const ROUND_PAUSE: Duration = Duration::from_secs(4);

/// How long after seeing something change a person may still press the key that they had in mind before.
pub(crate) const REACTION_TIME: Duration = Duration::from_millis(500);

/// A table as one session may see it.
#[derive(Clone, Debug)]
pub(crate) struct TableState {
    pub(crate) id: MatchId,
    pub(crate) cause: Cause,
    pub(crate) terms: Terms,
    pub(crate) seats: Vec<SeatState>,
    /// The seat that this session now acts for, and whose view it has; `None` for a spectator.
    pub(crate) you: Option<Seat>,
    /// Every seat that this session holds: several in hot seat.
    pub(crate) yours: Vec<Seat>,
    /// Counts from 1.
    pub(crate) round: usize,
    pub(crate) view: View,
    /// Present until the first move of a match whose start was tossed for.
    pub(crate) toss: Option<Toss>,
    /// Whose clock runs, and from when: `time_left` is as of that instant, which may lie ahead.
    pub(crate) running: Option<(Seat, Instant)>,
    pub(crate) offer: Option<Offer>,
    /// The seat against which `Claim` wins, and from when.
    pub(crate) claim: Option<(Seat, Instant)>,
    pub(crate) deadline: Option<Deadline>,
    /// `Abort` would work now.
    pub(crate) may_abort: bool,
    /// `Undo` would have a turn of this session's to take back.
    pub(crate) may_undo: bool,
    pub(crate) outcome: Option<Outcome>,
    /// The first few spectators.
    pub(crate) spectators: Vec<Name>,
    pub(crate) spectator_count: usize,
    /// No other connected player has a seat: restart and hints are on offer, and draw offers are not.
    pub(crate) solo: bool,
    pub(crate) hinted: bool,
    /// Drawn matches since these players sat down; their wins are in [`SeatState::tally`].
    pub(crate) tally_draws: u32,
    /// For players: the code with which others can come and watch.
    pub(crate) join_code: Option<JoinCode>,
}

/// Something after which a win against the computer counts as helped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Help {
    Hint,
    Overlay(Overlay),
    Undo,
}

impl Help {
    pub(crate) fn asked_by(command: &TableCommand) -> Option<Self> {
        match command {
            TableCommand::Hint => Some(Self::Hint),
            TableCommand::ShowOverlay(overlay) => Some(Self::Overlay(*overlay)),
            TableCommand::Undo => Some(Self::Undo),
            _ => None,
        }
    }

    pub(crate) fn command(self) -> TableCommand {
        match self {
            Self::Hint => TableCommand::Hint,
            Self::Overlay(overlay) => TableCommand::ShowOverlay(overlay),
            Self::Undo => TableCommand::Undo,
        }
    }

    pub(crate) fn question(self) -> String {
        match self {
            Self::Hint => "Get a hint?".to_owned(),
            Self::Overlay(overlay) => format!("Show the {}?", overlay.name),
            Self::Undo => "Take back your turn?".to_owned(),
        }
    }

    /// What it costs.
    pub(crate) const WARNING: &str =
        "With this help, a win in this match will not count as beating the level.";
}

/// What the seat to move must do by when, apart from its clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Deadline {
    pub(crate) kind: DeadlineKind,
    pub(crate) at: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DeadlineKind {
    /// Make a first move, or the match is aborted.
    FirstMove,
    /// Move, or lose a match of days.
    Move,
    /// Come back after the server's restart, or the clock starts anyway.
    Return,
}

/// Something that happens at a table once every person there has agreed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Offer {
    pub(crate) kind: OfferKind,
    /// The seats that have agreed, starting with the one that made the offer.
    pub(crate) seats: Vec<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OfferKind {
    Draw,
    Rematch,
    /// Taking back the last turn of the seat that asked.
    Undo,
}

impl OfferKind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Draw => "a draw",
            Self::Rematch => "a rematch",
            Self::Undo => "a take-back",
        }
    }

    /// The command that makes or accepts it.
    pub(crate) fn command(self) -> &'static str {
        match self {
            Self::Draw => "offer-draw",
            Self::Rematch => "rematch",
            Self::Undo => "undo",
        }
    }

    pub(crate) fn table_command(self) -> TableCommand {
        match self {
            Self::Draw => TableCommand::OfferDraw,
            Self::Rematch => TableCommand::Rematch,
            Self::Undo => TableCommand::Undo,
        }
    }

    /// "ann offers a draw"
    pub(crate) fn sentence(self, from: impl std::fmt::Display) -> String {
        match self {
            Self::Undo => format!("{from} asks to take back their last turn"),
            Self::Draw | Self::Rematch => format!("{from} offers {}", self.noun()),
        }
    }
}

/// Why a state was sent. Line faces show every one but `Update`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// You sat down, or started watching.
    Arrived,
    Move,
    /// It comes straight after the last state of the round before, or after a restart. The full screen keeps that
    /// result up until Enter, then sends `Next`; in a timed match, for [`ROUND_PAUSE`] at most.
    NewRound,
    /// A seat dropped out of a match that goes on.
    Retired,
    /// A turn was taken back, so there are fewer moves than before.
    TakenBack,
    /// `board`.
    Asked,
    /// The position is the same: presence, offers, spectators, an uncalled toss, or an ending that is not a move.
    Update,
}

/// Who has a seat.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SeatInfo {
    /// `computer` for every computer, unless there are several: then `computer-1`, `computer-2`.
    pub(crate) name: Name,
    pub(crate) kind: SeatKind,
    /// Settled for every seat of a game that has marks; otherwise the name's initial, unique at the table.
    pub(crate) mark: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SeatKind {
    Member,
    Guest,
    /// At another player's keyboard.
    Local,
    Computer(Level),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SeatState {
    pub(crate) info: SeatInfo,
    pub(crate) bot: bool,
    pub(crate) rating: Option<Rating>,
    /// Rounds won.
    pub(crate) score: u8,
    /// Matches won since these players sat down.
    pub(crate) tally: u32,
    pub(crate) time_left: Option<Duration>,
    pub(crate) present: bool,
    /// They are absent, and did not choose to leave.
    pub(crate) is_cut_off: bool,
    /// Resigned or out of time, in a match that goes on without them.
    pub(crate) retired: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Coin {
    Heads,
    Tails,
}

/// The winner of the toss has [`Terms::better_seat`], so a face must not show the order of seats before the coin has landed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Toss {
    /// Waiting for `Call`. The server calls for a player who takes too long.
    Calling {
        caller: Seat,
    },
    Landed {
        caller: Seat,
        call: Coin,
        coin: Coin,
    },
    /// With more than two seats there is nothing to call.
    Lot,
}

impl Toss {
    /// How long a player has to call it.
    pub(crate) const CALL_TIME: Duration = Duration::from_secs(10);
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) winner: Option<Seat>,
    pub(crate) reason: Reason,
    /// False if it was broken off before two seats had moved: then it is on nobody's record.
    pub(crate) counted: bool,
    /// Empty unless the match was rated.
    pub(crate) ratings: Vec<RatingChange>,
    /// The result that a tournament's organiser gave it. The match itself is then aborted, and has no `winner`.
    pub(crate) ruling: Option<Decision>,
    /// The organiser has removed a player from the tournament, which resigns the match for them.
    pub(crate) is_removal: bool,
}

impl Outcome {
    /// For a match that is on the records, and has changed no rating.
    pub(crate) fn new(winner: Option<Seat>, reason: Reason) -> Self {
        Self { winner, reason, counted: true, ratings: Vec::new(), ruling: None, is_removal: false }
    }

    /// How the players should hear that it went. `None` if it was stopped with no result.
    pub(crate) fn result(&self) -> Option<Decision> {
        match self.reason {
            Reason::Aborted => self.ruling,
            _ => Some(Decision::of(self.winner)),
        }
    }
}

/// Who has won a match or a round, if anybody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Win(Seat),
    Draw,
}

impl Decision {
    /// With no winner, it is a draw.
    pub(crate) fn of(winner: Option<Seat>) -> Self {
        winner.map_or(Self::Draw, Self::Win)
    }

    pub(crate) fn winner(self) -> Option<Seat> {
        match self {
            Self::Win(seat) => Some(seat),
            Self::Draw => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RatingChange {
    pub(crate) seat: Seat,
    pub(crate) before: Rating,
    pub(crate) after: Rating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    Played,
    Resigned,
    Agreed,
    Timeout,
    Abandoned,
    Aborted,
}

impl Reason {
    const ALL: [Self; 6] =
        [Self::Played, Self::Resigned, Self::Agreed, Self::Timeout, Self::Abandoned, Self::Aborted];

    /// As in the database.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Played => "played",
            Self::Resigned => "resigned",
            Self::Agreed => "agreed",
            Self::Timeout => "timeout",
            Self::Abandoned => "abandoned",
            Self::Aborted => "aborted",
        }
    }

    pub(crate) fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|reason| reason.id() == id)
    }
}

impl SeatState {
    /// A player who is present, has won nothing yet, and has no rating or clock.
    pub(crate) fn new(info: SeatInfo) -> Self {
        Self {
            info,
            bot: false,
            rating: None,
            score: 0,
            tally: 0,
            time_left: None,
            present: true,
            is_cut_off: false,
            retired: false,
        }
    }
}

impl TableState {
    /// The first round of a match as `you` see it on arriving, with no clock, offer or spectator.
    pub(crate) fn new(id: MatchId, terms: Terms, seats: Vec<SeatState>, round: &Round, you: Seat) -> Self {
        Self {
            id,
            cause: Cause::Arrived,
            terms,
            seats,
            you: Some(you),
            yours: vec![you],
            round: 1,
            view: round.view(Some(you)),
            toss: None,
            running: None,
            offer: None,
            claim: None,
            deadline: None,
            may_abort: false,
            may_undo: false,
            outcome: None,
            spectators: Vec::new(),
            spectator_count: 0,
            solo: false,
            hinted: false,
            tally_draws: 0,
            join_code: None,
        }
    }

    pub(crate) fn is_seated(&self) -> bool {
        !self.yours.is_empty()
    }

    pub(crate) fn each_seat(&self) -> impl Iterator<Item = (Seat, &SeatState)> {
        self.seats.iter().enumerate().map(|(index, state)| (Seat::new(index), state))
    }

    pub(crate) fn cast(&self) -> PlayerNames {
        cast(self.seats.iter().map(|seat| &seat.info), details::addressed(self))
    }

    /// The seat that must move now, if play is under way.
    pub(crate) fn turn(&self) -> Option<Seat> {
        let waiting = self.outcome.is_some() || matches!(self.toss, Some(Toss::Calling { .. }));
        self.view.status().turn().filter(|_| !waiting)
    }

    pub(crate) fn is_your_turn(&self) -> bool {
        self.turn().is_some_and(|seat| self.yours.contains(&seat))
    }

    pub(crate) fn seats_in_play(&self) -> usize {
        self.seats.iter().filter(|seat| !seat.retired).count()
    }

    /// Where more than two are still in, a claim only puts the absent player out.
    pub(crate) fn would_claim_win(&self) -> bool {
        self.seats_in_play() <= 2
    }

    /// The opponent against whom this player can claim the win, and from when.
    pub(crate) fn your_claim(&self) -> Option<(Seat, Instant)> {
        self.claim
            .filter(|(seat, _)| self.is_seated() && self.outcome.is_none() && !self.yours.contains(seat))
    }

    /// You have a key, and your one opponent is a guest.
    pub(crate) fn faces_guest(&self) -> bool {
        let Some(you) = self.you.filter(|_| self.seats.len() == 2) else { return false };
        let kinds = [you, you.other()].map(|seat| self.seats[seat.index()].info.kind);
        kinds == [SeatKind::Member, SeatKind::Guest]
    }

    /// It is your turn, in a match with other people.
    pub(crate) fn others_await_you(&self) -> bool {
        self.is_your_turn() && !self.solo
    }

    /// Your seat and the level, if you alone are playing one computer, and not in a tournament.
    pub(crate) fn against_computer(&self) -> Option<(Seat, Level)> {
        let (&[you], [_, _], None) = (&self.yours[..], &self.seats[..], self.terms.tournament) else {
            return None;
        };
        match [you, you.other()].map(|seat| self.seats[seat.index()].info.kind) {
            [SeatKind::Member | SeatKind::Guest, SeatKind::Computer(level)] => Some((you, level)),
            _ => None,
        }
    }

    pub(crate) fn computer_to_move(&self) -> bool {
        let seat = self.turn().and_then(|seat| self.seats.get(seat.index()));
        seat.is_some_and(|seat| matches!(seat.info.kind, SeatKind::Computer(_)))
    }
}

pub(crate) fn cast<'a>(seats: impl IntoIterator<Item = &'a SeatInfo>, you: Option<Seat>) -> PlayerNames {
    let (names, marks) = seats.into_iter().map(|seat| (seat.name.to_string(), seat.mark.clone())).unzip();
    PlayerNames { names, marks, you }
}
