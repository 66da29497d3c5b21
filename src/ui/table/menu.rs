//! The menu, the questions that it leads to, and what is on offer in it.

use std::time::Instant;

use crate::protocol::{
    Command, Help, OfferKind, Query, Restart, TableCommand, TableState, TournamentCode, TournamentCommand,
};
use crate::ui::page::LEAVING_THE_CLOCK;
use crate::ui::prelude::*;
use crate::ui::widgets::Dialog;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Back,
    AskLeave,
    AskRestart,
    AskResign,
    AskAbort,
    AskDraw,
    /// Leaves, and keeps the match for later.
    Leave,
    GiveUp,
    /// Or the standings, from a match of a tournament.
    Lobby,
    Pause(TournamentCode),
    Restart(Restart),
    Resign,
    Abort,
    /// Makes the offer, or accepts it.
    Offer(OfferKind),
    WithdrawOffer,
    TakeHelp(Help),
    Claim,
    Report,
    /// The table acts on this itself.
    Chat,
    Rules,
    Settings,
}

pub(super) fn menu(state: &TableState, has_company: bool, world: &World, now: Instant) -> Dialog<Choice> {
    let playing = state.outcome.is_none() && state.you.is_some_and(|seat| state.is_in_play(seat));
    let offered = state.has_offered(OfferKind::Draw);
    let undo = if state.solo { "Take back a turn" } else { "Ask to take back a turn" };
    let draw = if state.is_asked_for(OfferKind::Draw) { "Accept the draw" } else { "Offer a draw" };
    let claim = if state.would_claim_win() { "Claim the win" } else { "Play on without them" };
    let entries = [
        (true, "L", "Leave the table", if playing { Choice::AskLeave } else { Choice::Lobby }),
        (playing && state.solo, "X", "Restart", Choice::AskRestart),
        (playing && state.may_abort && !state.solo, "A", "Abort", Choice::AskAbort),
        (playing, "R", "Resign", Choice::AskResign),
        (playing && !state.solo && !offered, "D", draw, Choice::AskDraw),
        (playing && offered, "D", "Cancel the draw offer", Choice::WithdrawOffer),
        (state.can_undo(), "U", undo, Choice::Offer(OfferKind::Undo)),
        (state.has_offered(OfferKind::Undo), "U", "Cancel the request", Choice::WithdrawOffer),
        (state.can_claim(now), "W", claim, Choice::Claim),
        (world.welcome.chat && has_company, "C", "Chat", Choice::Chat),
        (true, "?", "Rules", Choice::Rules),
        (true, "S", "Settings", Choice::Settings),
        (true, "B", "Back to the game", Choice::Back),
    ];
    let codes = [
        world.shown_pass().filter(|_| playing).map(|pass| format!("Your pass: {pass}\nCtrl-P hides it.")),
        state.join_code.map(|code| format!("To watch: join {code}")),
    ];
    let text = codes.into_iter().flatten().collect::<Vec<_>>().join("\n");
    let entries = entries.into_iter().filter(|(is_open, ..)| *is_open);
    entries.fold(Dialog::new("Menu", text, Choice::Back), |menu, (_, cap, label, choice)| {
        menu.choice(cap, label, choice)
    })
}

/// Returns the question that the choice leads to, if any.
pub(super) fn choose(choice: Choice, state: &TableState, cx: &mut Context) -> Option<Dialog<Choice>> {
    let confirm = |title, text: &str, yes| Some(Dialog::confirm(title, text, yes, Choice::Back));
    let mut tell = |command| cx.send(Command::Table(command));
    match choice {
        Choice::Back | Choice::Chat => {}
        Choice::AskLeave => match leaving(state) {
            Some(question) => return Some(question),
            None => tell(TableCommand::Leave),
        },
        Choice::AskRestart => return Some(restarting(state)),
        Choice::AskResign => return confirm("Resign?", &cost_of_resigning(state), Choice::Resign),
        Choice::AskAbort => {
            return confirm("Abort?", "The match is cancelled, and does not count.", Choice::Abort);
        }
        Choice::AskDraw if state.is_asked_for(OfferKind::Draw) => tell(TableCommand::OfferDraw),
        Choice::AskDraw => {
            return confirm(
                "Offer a draw?",
                "If your opponent agrees, the match ends and nobody wins.",
                Choice::Offer(OfferKind::Draw),
            );
        }
        Choice::Leave => tell(TableCommand::Leave),
        Choice::GiveUp => {
            // Each resignation takes out one seat, and the last seat left wins.
            let yours = state.yours.iter().filter(|seat| state.is_in_play(**seat)).count();
            let all = state.seats_in_play();
            (0..yours.min(all.saturating_sub(1))).for_each(|_| tell(TableCommand::Resign));
            cx.send(Command::Lobby);
        }
        Choice::Lobby => {
            cx.send(Command::Lobby);
            let tournament = state.terms.tournament;
            if let Some(code) =
                tournament.filter(|_| state.is_seated()).or(cx.world.known_tournament(tournament))
            {
                cx.send(Query::Standings(Some(code), Default::default()).into());
            }
        }
        Choice::Pause(code) => {
            cx.send(Command::Tournament(TournamentCommand::Leave(code)));
            return choose(Choice::Lobby, state, cx);
        }
        Choice::Restart(what) => tell(TableCommand::Restart(what)),
        Choice::Resign => tell(TableCommand::Resign),
        Choice::Abort => tell(TableCommand::Abort),
        Choice::Offer(kind) => tell(kind.table_command()),
        Choice::WithdrawOffer => tell(TableCommand::Decline),
        Choice::TakeHelp(help) => tell(TableCommand::TakeHelp(help)),
        Choice::Claim => tell(TableCommand::Claim),
        Choice::Report => {
            let opponent =
                state.you.filter(|_| state.seats.len() == 2).map(|you| &state.seats[1 - you.index()]);
            cx.open(Destination::Prompt(Question::Report(opponent.map(|seat| seat.info.name.clone()))));
        }
        Choice::Rules => cx.open(Destination::Rules(state.terms.game)),
        Choice::Settings => cx.open(Destination::Settings(0)),
    }
    None
}

/// `None` if leaving costs nothing and needs no telling.
fn leaving(state: &TableState) -> Option<Dialog<Choice>> {
    let clock = state
        .terms
        .clock
        .map(|_| if state.solo { "Your clock keeps running." } else { LEAVING_THE_CLOCK }.to_owned());
    let warnings = clock.unwrap_or_default();
    if !state.solo {
        let question = Dialog::confirm("Leave the table?", warnings.as_str(), Choice::Leave, Choice::Back);
        return (!warnings.is_empty()).then_some(question);
    }
    let text = format!("The match is not over.{}\n{warnings}", loss_warning(state, "Giving up"));
    let question = Dialog::new("Leave the table?", text.trim_end(), Choice::Back);
    Some(question.choice("K", "Keep it for later", Choice::Leave).choice("G", "Give it up", Choice::GiveUp))
}

fn restarting(state: &TableState) -> Dialog<Choice> {
    let warning = loss_warning(state, "It");
    if state.terms.to == 1 && state.round == 1 {
        let text = format!("The match starts again.{warning}");
        return Dialog::confirm("Restart?", text, Choice::Restart(Restart::Match), Choice::Back);
    }
    Dialog::new("Restart?", format!("Restarting the round keeps the score.{warning}"), Choice::Back)
        .choice("R", "This round", Choice::Restart(Restart::Round))
        .choice("M", "The whole match", Choice::Restart(Restart::Match))
        .choice("N", "No", Choice::Back)
        .selecting(2)
}

/// Against the computer, a match thrown away once it has begun goes on the record.
fn loss_warning(state: &TableState, subject: &str) -> String {
    let counts = !state.may_abort && state.yours.len() == 1;
    if counts { format!(" {subject} counts as a loss.") } else { String::new() }
}

fn cost_of_resigning(state: &TableState) -> String {
    let shared = state.you.filter(|_| state.yours.len() > 1);
    match shared.and_then(|seat| state.seats.get(seat.index())) {
        Some(seat) => format!("{} gives up the whole match.", seat.info.name),
        None => "You give up the whole match.".to_owned(),
    }
}
