//! Commentary on the match at this table.

use std::time::{Duration, Instant};

use super::Speech;
use crate::games::{GameKind, Seat};
use crate::protocol::details::{self, addressed, by_seat, called, rounds_won};
use crate::protocol::{
    Cause, Coin, MatchId, Outcome, Reason, SeatInfo, SeatKind, TableState, Terms, Toss, caveat, words,
};

/// How to write a move is repeated on this many of a match's turns.
const GUIDED_TURNS: u8 = 2;

#[derive(Default)]
pub(super) struct Commentary {
    current: Option<MatchCommentary>,
    /// The games whose goal and commands have been told in this session.
    introduced: Vec<GameKind>,
}

/// What has been said of the match at this table.
struct MatchCommentary {
    id: MatchId,
    game: GameKind,
    /// The seat to address as "you".
    you: Option<Seat>,
    playing: bool,
    /// Matches won by each seat and drawn, once there has been a rematch.
    tally: Option<String>,
    guided_turns: u8,
    /// The match had ended before the player came to its table.
    was_over: bool,
    toss_awaited: bool,
    claim_told: bool,
    most_watchers: usize,
}

impl Commentary {
    pub(super) fn is_seated(&self) -> bool {
        self.current.is_some()
    }

    pub(super) fn game(&self) -> Option<GameKind> {
        self.current.as_ref().map(|current| current.game)
    }

    pub(super) fn leave(&mut self) {
        self.current = None;
    }

    pub(super) fn state(&mut self, out: &mut Speech, state: &TableState, cause: Cause) {
        self.current.take_if(|current| current.id != state.id);
        let current = self.current.get_or_insert_with(|| MatchCommentary::new(state));
        current.follow(state);
        match cause {
            Cause::Update => current.update(out, state),
            Cause::Move => current.moved(out, state),
            Cause::Arrived => {
                introduce(out, state);
                if state.outcome.is_none() && !self.introduced.contains(&state.terms.game) {
                    self.introduced.push(state.terms.game);
                    out.lines(state.is_seated().then(|| state.view.goal()));
                    out.line(table_commands(state));
                    if state.against_computer().is_some() {
                        say!(out, "For an easier or a harder level, type: levels {}", state.terms.game.id());
                    }
                }
                current.whole_position(out, state, cause);
            }
            Cause::Asked => {
                out.line(line_up(state));
                current.whole_position(out, state, cause);
            }
            Cause::TakenBack => {
                out.line("The turn is taken back.");
                current.whole_position(out, state, cause);
            }
            Cause::NewRound | Cause::Retired => current.whole_position(out, state, cause),
        }
    }

    pub(super) fn over(
        &self,
        out: &mut Speech,
        id: MatchId,
        terms: &Terms,
        seats: &[SeatInfo],
        outcome: &Outcome,
    ) {
        let current = self.current.as_ref().filter(|current| current.id == id);
        let which =
            current.map_or(format!("Your match of {}", terms.game.title()), |_| "The match".to_owned());
        let you = current.and_then(|current| current.you);
        say!(out, "{which} is over. {}.", words::outcome_for(you, terms, seats, outcome));
        if !outcome.counted && outcome.reason != Reason::Aborted && terms.tournament.is_none() {
            out.line("It ended before every player had moved, so it does not count.");
        }
        out.lines(words::why_unrated(terms, outcome));
        for change in &outcome.ratings {
            let whose = match seats.get(change.seat.index()) {
                Some(seat) if you != Some(change.seat) => {
                    format!("{}'s", seat.name)
                }
                _ => "Your".to_owned(),
            };
            match (change.before.points, change.after.points) {
                (before, after) if before == after => say!(out, "{whose} rating stays at {after}."),
                (before, after) => say!(out, "{whose} rating goes from {before} to {after}."),
            }
        }
        let Some(current) = current else { return };
        if let Some(tally) = &current.tally {
            out.line(tally);
        }
        let is_in_live_tournament = current.playing && terms.tournament.is_some() && terms.clock.is_some();
        let was_removed = outcome.is_removal && outcome.winner != you;
        if is_in_live_tournament && !was_removed && !current.was_over {
            out.line("Stay connected for your next match, or for the final scores.");
        }
        let reviewable = terms.game.has_review_for(seats.len());
        let standings = terms
            .tournament
            .filter(|_| current.playing)
            .map(|code| format!("standings {code} to see the scores"));
        let choices = [
            standings.as_deref().or(current.playing.then_some("rematch to play again")),
            outcome.counted.then_some(if reviewable {
                "review to go over the moves"
            } else {
                "replay to hear the moves"
            }),
            Some("leave for the lobby"),
        ];
        say!(out, "Type {}.", choices.into_iter().flatten().collect::<Vec<_>>().join(", or "));
    }
}

impl MatchCommentary {
    fn new(state: &TableState) -> Self {
        Self {
            id: state.id,
            game: state.terms.game,
            you: None,
            playing: false,
            tally: None,
            guided_turns: 0,
            was_over: state.outcome.is_some(),
            toss_awaited: false,
            claim_told: false,
            most_watchers: state.spectator_count,
        }
    }

    fn follow(&mut self, state: &TableState) {
        self.you = addressed(state);
        self.playing = state.is_seated();
        let matches = state.tally_draws + state.seats.iter().map(|seat| seat.tally).sum::<u32>();
        self.tally = (matches > 1 && state.outcome.is_some()).then(|| {
            let drawn = (state.tally_draws > 0).then(|| format!(", {} drawn", state.tally_draws));
            let won = by_seat(state, |seat| state.seats.get(seat.index()).map(|seat| seat.tally));
            format!("Matches so far: {won}{}.", drawn.unwrap_or_default())
        });
    }

    fn update(&mut self, out: &mut Speech, state: &TableState) {
        if state.outcome.is_some() {
            return;
        }
        if let Some(Toss::Calling { caller }) = state.toss {
            if !state.yours.contains(&caller) && !std::mem::replace(&mut self.toss_awaited, true) {
                say!(out, "Waiting for {} to choose heads or tails.", called(state, caller));
            }
            return;
        }
        // Only while each can be named: many coming in must not drown the match.
        let all_named = state.spectator_count == state.spectators.len();
        if self.playing && all_named && state.spectator_count > self.most_watchers {
            self.most_watchers = state.spectator_count;
            spectators(out, state);
        }
        self.claim(out, state, false);
    }

    fn whole_position(&mut self, out: &mut Speech, state: &TableState, cause: Cause) {
        let cast = state.cast();
        if cause == Cause::Retired && state.outcome.is_none() {
            let gone =
                state.each_seat().filter(|(_, held)| held.retired).map(|(seat, _)| called(state, seat));
            say!(out, "Play goes on without {}.", words::list(gone, "and"));
        } else if cause == Cause::NewRound {
            say!(out, "Round {}.", state.round);
        } else if state.terms.to > 1 && state.round > 1 {
            say!(out, "Round {}. {}", state.round, rounds_won(state));
        }
        if cause != Cause::Retired {
            out.lines(state.view.last_move(&cast));
        }
        // The computer is about to change the position, and it is told then.
        if cause == Cause::Asked || !self.playing || !state.computer_to_move() {
            out.lines(state.view.describe(&cast));
        }
        if let Some(ending) = state.view.ending(&cast) {
            say!(out, "{ending}.");
        }
        if cause == Cause::Asked {
            spectators(out, state);
            if let Some(outcome) = &state.outcome {
                let seats: Vec<_> = state.seats.iter().map(|seat| seat.info.clone()).collect();
                let result = words::outcome_for(self.you, &state.terms, &seats, outcome);
                say!(out, "The match is over. {result}.");
            }
        }
        if cause == Cause::Asked || !state.computer_to_move() {
            clocks(out, state);
        }
        self.turn(out, state, cause == Cause::Asked, false);
        self.claim(out, state, cause == Cause::Asked);
    }

    fn moved(&mut self, out: &mut Speech, state: &TableState) {
        let cast = state.cast();
        out.lines(state.view.last_move(&cast));
        if let Some(ending) = state.view.ending(&cast) {
            out.lines(state.view.describe(&cast));
            say!(out, "{ending}.");
            if state.terms.to > 1 {
                out.line(rounds_won(state));
            }
            return;
        }
        let again = state.view.history().last().map(|(mover, _)| *mover) == state.turn();
        if !state.is_your_turn() {
            if self.playing && !again && !state.computer_to_move() {
                self.turn(out, state, false, false);
            }
        } else if again && state.terms.game.has_secrets() {
            // A turn at cards is two moves, and the position was told before the first.
            out.line(state.view.prompt());
        } else {
            out.lines(state.view.before_turn(&cast));
            clocks(out, state);
            self.turn(out, state, false, again);
        }
        self.claim(out, state, false);
    }

    fn turn(&mut self, out: &mut Speech, state: &TableState, asked: bool, again: bool) {
        let Some(seat) = state.turn() else { return };
        if !state.is_your_turn() {
            if asked || !state.computer_to_move() {
                say!(out, "Waiting for {}.", called(state, seat));
            }
            return;
        }
        let whose =
            if self.you == Some(seat) { "Your".to_owned() } else { format!("{}'s", called(state, seat)) };
        let again = if again { " again" } else { "" };
        if asked || self.guided_turns < GUIDED_TURNS {
            self.guided_turns = self.guided_turns.saturating_add(1);
            say!(out, "{whose} turn{again}. {}", state.view.prompt());
        } else {
            say!(out, "{whose} turn{again}.");
        }
    }

    /// Every untimed move starts a countdown of days. It is news only when the opponent has gone.
    fn claim(&mut self, out: &mut Speech, state: &TableState, asked: bool) {
        let against = state.your_claim();
        let absent = |seat: Seat| state.seats.get(seat.index()).is_some_and(|seat| !seat.present);
        let news = against.filter(|(seat, _)| asked || absent(*seat));
        let told = std::mem::replace(&mut self.claim_told, against.is_some_and(|(seat, _)| absent(seat)));
        let Some((seat, from)) = news.filter(|_| asked || !told) else { return };
        let name = called(state, seat);
        match from.saturating_duration_since(Instant::now()) {
            Duration::ZERO => out.line(words::claim_due(state, seat, "Type claim")),
            wait => {
                let act = if absent(seat) { "come back" } else { "move" };
                let effect = words::claim_effect(state);
                say!(out, "If {name} does not {act}, you can {effect} in {}.", words::duration(wait));
            }
        }
    }
}

/// Another match is told whole, since it was not the last thing heard, but only when that is of use.
pub(super) fn elsewhere(out: &mut Speech, state: &TableState, cause: Cause) {
    let is_asked = matches!(cause, Cause::Arrived | Cause::Asked);
    if !(is_asked || (cause != Cause::Update && state.is_your_turn())) {
        return;
    }
    say!(out, "Match {}. {}", state.id, line_up(state));
    let cast = state.cast();
    out.lines(state.view.last_move(&cast));
    out.lines(state.view.describe(&cast));
    clocks(out, state);
    match state.turn() {
        Some(_) if state.is_your_turn() => {
            say!(out, "Your turn there. Type your move and --match {}", state.id)
        }
        Some(seat) => say!(out, "Waiting for {}.", called(state, seat)),
        None => {}
    }
}

fn introduce(out: &mut Speech, state: &TableState) {
    out.line(line_up(state));
    out.lines(state.faces_guest().then_some("Matches with guests are not rated."));
    let starts = |state: &TableState| words::toss_result(state, |seat| called(state, seat).to_string());
    let side = |coin: Coin| if coin == Coin::Heads { "heads" } else { "tails" };
    match state.toss {
        Some(Toss::Landed { caller, call, coin }) => {
            let caller = called(state, caller);
            let call = side(call);
            let coin = side(coin);
            // The server calls for whoever plays in lines.
            say!(out, "The toss: {call} for {caller}. The coin shows {coin}, so {}.", starts(state));
        }
        Some(Toss::Lot) => say!(out, "The order was chosen by chance, and {}.", starts(state)),
        Some(Toss::Calling { .. }) | None => {}
    }
    if let Some((you, level)) = state.against_computer().filter(|_| state.outcome.is_none())
        && let Some((why, other_seat_wins)) = caveat(&state.terms, level, you == Seat::FIRST)
    {
        let first = if you == Seat::FIRST { "them" } else { "me" };
        let remedy = other_seat_wins
            .then(|| format!(" To swap who starts, add --first {first} to your play command."));
        say!(out, "{why}{}", remedy.unwrap_or_default());
    }
}

/// "Tic-Tac-Toe 3x3: you as X against computer level 5 as O."
fn line_up(state: &TableState) -> String {
    let mut players: Vec<(Seat, String)> = Vec::new();
    for (seat, held) in state.each_seat() {
        let mut player = match held.info.kind {
            SeatKind::Computer(_) => words::opponent(state.terms.game, &held.info),
            SeatKind::Guest if !held.info.name.is_guest() && addressed(state) != Some(seat) => {
                format!("{} (a guest)", held.info.name)
            }
            _ if held.bot && addressed(state) != Some(seat) => format!("{} (a bot)", held.info.name),
            _ => called(state, seat),
        };
        if state.terms.game.has_marks() {
            player = format!("{player} as {}", held.info.mark);
        }
        players.push((seat, player));
    }
    let players = match &mut players[..] {
        [first, second] if addressed(state) == Some(second.0) => format!("{} against {}", second.1, first.1),
        [first, second] => format!("{} against {}", first.1, second.1),
        all => words::list(all.iter().map(|(_, player)| player), "and"),
    };
    let watching = if state.yours.is_empty() { "Watching " } else { "" };
    format!("{watching}{}: {players}.", words::terms(&state.terms))
}

fn table_commands(state: &TableState) -> String {
    let parts = words::list(state.terms.game.parts().iter().map(|(usage, _)| usage), "or");
    match (state.yours.is_empty(), state.solo) {
        (true, _) => "Type board to hear the position at any time, or leave for the lobby.".to_owned(),
        (_, true) => {
            format!(
                "To hear the position, type board, {parts}. There are also hint, undo, rules, leave and help."
            )
        }
        _ => {
            format!(
                "To hear the position, type board, {parts}. There are also say, resign, rules, leave and help."
            )
        }
    }
}

fn spectators(out: &mut Speech, state: &TableState) {
    let unnamed = state.spectator_count.saturating_sub(state.spectators.len());
    let others = (unnamed > 0).then(|| words::count(unnamed, "other"));
    let names = words::list(state.spectators.iter().map(ToString::to_string).chain(others), "and");
    match state.spectator_count {
        0 => {}
        1 => say!(out, "{names} is watching."),
        _ => say!(out, "{names} are watching."),
    }
}

fn clocks(out: &mut Speech, state: &TableState) {
    out.lines(details::clocks(state, Instant::now()));
}
