//! A tournament's page: what its keys do, and how it keeps up to date.

use std::time::{Duration, Instant};

use crate::protocol::{
    Answer, Command, EntrantActivity, Event, Paging, Query, Standing, StandingsView, TournamentCode,
    TournamentCommand, TournamentFormat, TournamentStatus,
};
use crate::ui::pages::frame;
use crate::ui::prelude::*;
use crate::ui::widgets::Selection;

const LIVE_REFRESH: Duration = Duration::from_secs(1);
const SLOW_REFRESH: Duration = Duration::from_secs(5);

pub(in crate::ui::pages) struct StandingsPage {
    pub(super) view: StandingsView,
    pub(super) selection: Selection,
    /// Until the player picks a row, the list stays at its top.
    pub(super) has_picked: bool,
    refresh: Option<Instant>,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Look,
    Join,
    Leave,
    Start,
    Remove,
    Cancel,
    Watch,
    Back,
}

impl StandingsPage {
    pub(in crate::ui::pages) fn new(view: &StandingsView, now: Instant) -> Self {
        let view = view.clone();
        let selection = Selection::new(0);
        let mut page = Self { view, selection, has_picked: false, refresh: None };
        page.plan_refresh(now);
        page
    }

    fn code(&self) -> TournamentCode {
        self.view.standings.card.code
    }

    pub(super) fn own(&self) -> Option<&Standing> {
        self.view.standings.players.get(self.view.you?)
    }

    fn picked(&self) -> Option<&Standing> {
        self.view.standings.players.get(self.selection.index).filter(|_| self.has_picked)
    }

    /// Newcomers can still enter.
    pub(super) fn is_open(&self) -> bool {
        let card = &self.view.standings.card;
        card.status == TournamentStatus::Open
            || (!card.status.is_over() && card.plan.format == TournamentFormat::Arena)
    }

    fn plan_refresh(&mut self, now: Instant) {
        let card = &self.view.standings.card;
        let wait = if card.plan.is_live() || self.is_open() { LIVE_REFRESH } else { SLOW_REFRESH };
        self.refresh = (!card.status.is_over()).then(|| now + wait);
    }

    /// The selection stays with its player.
    fn replace(&mut self, view: &StandingsView, now: Instant) {
        let picked = self.picked().map(|standing| standing.name.clone());
        let row = view.standings.players.iter().position(|standing| Some(&standing.name) == picked.as_ref());
        self.selection.index = row.unwrap_or(0);
        self.has_picked = row.is_some();
        self.view = view.clone();
        self.plan_refresh(now);
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let standings = &*self.view.standings;
        let status = standings.card.status;
        let is_arena = standings.card.plan.format == TournamentFormat::Arena;
        let runs_it = self.view.may_run && !status.is_over();
        if runs_it && status == TournamentStatus::Open {
            keys.add('s', Action::Start, "S", "start").about("Start the tournament").essential();
        }
        match self.own().map(|own| own.activity) {
            _ if status.is_over() => {}
            None if self.is_open() => {
                keys.add('e', Action::Join, "E", "enter").essential();
            }
            Some(EntrantActivity::Paused) => {
                keys.add('e', Action::Join, "E", "play on").essential();
            }
            None | Some(EntrantActivity::Withdrawn | EntrantActivity::Done) => {}
            Some(_) if status == TournamentStatus::Open => {
                keys.add('l', Action::Leave, "L", "leave");
            }
            Some(_) if is_arena => {
                keys.add('p', Action::Leave, "P", "pause").essential();
            }
            Some(_) => {
                keys.add('l', Action::Leave, "L", "withdraw");
            }
        }
        if let Some(picked) = self.picked() {
            let label = if picked.in_match.is_some() { "their match" } else { "profile" };
            keys.add(CHOOSE, Action::Look, "Enter", label);
            if runs_it {
                keys.add('r', Action::Remove, "R", "remove").about("Take this player out");
            }
        }
        if standings.top_board.is_some() {
            keys.add('w', Action::Watch, "W", "watch").about("Watch the top board");
        }
        if runs_it {
            keys.add('c', Action::Cancel, "C", "cancel").about("Cancel the tournament");
        }
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    fn act(&self, action: Action, cx: &mut Context) {
        let code = self.code();
        let card = &self.view.standings.card;
        let confirm = |title, text: String, command| Destination::Confirm {
            title,
            text,
            command: Command::Tournament(command),
        };
        match (action, self.picked()) {
            (Action::Join, _) => cx.send(Command::Join(code.to_string())),
            (Action::Start, _) => cx.send(Command::Tournament(TournamentCommand::Start(code))),
            (Action::Leave, _) if self.is_open() => {
                cx.send(Command::Tournament(TournamentCommand::Leave(code)))
            }
            (Action::Leave, _) => {
                let text =
                    "You will lose the matches that you have not started. You cannot come back.".to_owned();
                cx.open(confirm("Withdraw", text, TournamentCommand::Leave(code)));
            }
            (Action::Cancel, _) => {
                let text = format!("Cancel {} for everybody?", card.plan.title());
                cx.open(confirm("Cancel", text, TournamentCommand::Cancel(code)));
            }
            (Action::Remove, Some(Standing { name, .. })) => {
                let text = format!("Take {name} out of the tournament?");
                cx.open(confirm("Remove", text, TournamentCommand::Remove(code, name.clone())));
            }
            (Action::Look, Some(Standing { in_match: Some(id), .. }))
                if self.own().is_some_and(|own| own.in_match == Some(*id)) =>
            {
                cx.send(Command::Resume(Some(id.to_string())));
            }
            (Action::Look, Some(Standing { in_match: Some(id), .. })) => {
                cx.send(Command::Watch(id.to_string()))
            }
            (Action::Look, Some(Standing { name, .. })) => cx.send(Query::Profile(Some(name.clone())).into()),
            (Action::Watch, _) => {
                if let Some(top) = &self.view.standings.top_board {
                    cx.send(Command::Watch(top.id.to_string()));
                }
            }
            (Action::Back, _) => cx.close(),
            (Action::Step | Action::Look | Action::Remove, _) => {}
        }
    }
}

impl Page for StandingsPage {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if self.selection.input(&input, self.view.standings.players.len()).is_some() {
            // The first step down lands on the first row.
            if !self.has_picked && matches!(input.key(), Some(Key::Down | Key::Char('j'))) {
                self.selection.index = 0;
            }
            self.has_picked = true;
        } else if let Some((action, _)) = self.keymap().find(&input) {
            self.act(action, cx);
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        if matches!(event, Event::Tournament(standings) if standings.card.code == self.code()) {
            self.tick(cx);
        }
        false
    }

    fn reply(&mut self, command: &Command, reply: Reply, cx: &mut Context) -> bool {
        match (command, reply) {
            (_, Ok(Answer::Standings(view))) => self.replace(view, cx.now),
            (_, Ok(Answer::Enrolment(enrolment))) => self.replace(&enrolment.view, cx.now),
            (Command::Query(Query::Standings(..)), _) => self.refresh = Some(cx.now + SLOW_REFRESH),
            (Command::Tournament(_), Ok(_)) => {
                self.tick(cx);
                return false;
            }
            _ => return false,
        }
        true
    }

    fn deadline(&self) -> Option<Instant> {
        self.refresh
    }

    fn tick(&mut self, cx: &mut Context) {
        self.refresh = None;
        cx.send(Query::Standings(self.code(), Paging::default()).into());
    }

    fn title(&self, _world: &World) -> Option<String> {
        Some(self.view.standings.card.plan.title())
    }

    fn releases_mouse(&self, _world: &World) -> bool {
        self.view.may_run && self.view.standings.card.status == TournamentStatus::Open
    }
}
