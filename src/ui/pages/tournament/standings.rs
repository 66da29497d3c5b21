//! A tournament's page: what its keys do, and how it keeps up to date.

use std::time::{Duration, Instant};

use crate::protocol::{
    Answer, Command, EntrantActivity, Event, Export, Query, Standing, StandingsView, TournamentCode,
    TournamentCommand, TournamentFormat, TournamentStatus,
};
use crate::ui::page::Reload;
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
    /// A projector turns its pages by the time since then.
    pub(super) opened: Instant,
    refresh: Option<Instant>,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Look,
    Join,
    Leave,
    Start,
    Close,
    AddComputer,
    Remove,
    Rename,
    Readmit,
    EndMatch,
    Cancel,
    Save,
    Unpick,
    Watch,
    Back,
}

impl StandingsPage {
    pub(in crate::ui::pages) fn new(view: &StandingsView, now: Instant) -> Self {
        let view = view.clone();
        let selection = Selection::new(0);
        let mut page = Self { view, selection, has_picked: false, opened: now, refresh: None };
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
        self.view.standings.card.why_no_entry().is_none()
    }

    fn plan_refresh(&mut self, now: Instant) {
        let card = &self.view.standings.card;
        let wait = if card.plan.is_live() || self.is_open() { LIVE_REFRESH } else { SLOW_REFRESH };
        self.refresh = (!card.status.is_over()).then(|| now + wait);
    }

    /// The selection stays with its player, whose name may have changed.
    fn replace(&mut self, view: &StandingsView, now: Instant) {
        let picked = self.picked().map(|standing| (standing.player, standing.level));
        let row = view
            .standings
            .players
            .iter()
            .position(|standing| Some((standing.player, standing.level)) == picked);
        self.selection.index = row.unwrap_or(0);
        self.has_picked = row.is_some();
        self.view = view.clone();
        self.plan_refresh(now);
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let standings = &*self.view.standings;
        let status = standings.card.status;
        let format = standings.card.plan.format;
        let runs_it = self.view.may_run && !status.is_over();
        if runs_it && status == TournamentStatus::Open {
            keys.add('s', Action::Start, "S", "start").about("Start the tournament").essential();
        }
        match self.own().map(|own| own.activity) {
            _ if status.is_over() => {}
            None if self.is_open() && !self.view.is_removed => {
                // An organiser who has picked a player needs the footer for the keys that act on them.
                keys.add('e', Action::Join, "E", "take part").essential().in_footer =
                    !(runs_it && self.has_picked);
            }
            Some(EntrantActivity::Paused) => {
                keys.add('e', Action::Join, "E", "play on").essential();
            }
            Some(EntrantActivity::Withdrawn)
                if format == TournamentFormat::Swiss && !standings.card.is_in_last_round() =>
            {
                keys.add('e', Action::Join, "E", "come back").essential();
            }
            None | Some(EntrantActivity::Withdrawn | EntrantActivity::Done) => {}
            Some(_) if status == TournamentStatus::Open => {
                keys.add('l', Action::Leave, "L", "leave");
            }
            Some(_) if format == TournamentFormat::Arena => {
                keys.add('p', Action::Leave, "P", "pause").essential();
            }
            Some(_) => {
                keys.add('l', Action::Leave, "L", "withdraw");
            }
        }
        if let Some(picked) = self.picked() {
            if picked.in_match.is_some() {
                keys.add(CHOOSE, Action::Look, "Enter", "their match");
            } else if picked.level.is_none() {
                keys.add(CHOOSE, Action::Look, "Enter", "profile");
            }
        }
        let has_entrants_to_run = runs_it && !standings.players.is_empty();
        keys.add(Selection::KEYS, Action::Step, "Up Down", "pick a player").in_footer =
            has_entrants_to_run && !self.has_picked;
        keys.alias("jk", Action::Step);
        if has_entrants_to_run {
            self.add_keys_for_entrant(&mut keys);
        }
        if runs_it && standings.card.why_too_late().is_none() {
            keys.add('a', Action::AddComputer, "A", "add computer").about("Enter a level of the computer");
        }
        if runs_it && self.is_open() {
            keys.add('x', Action::Close, "X", "close entry").about("Take no more players");
        }
        if standings.top_board.is_some() {
            keys.add('w', Action::Watch, "W", "watch").about("Watch the top board");
        }
        if runs_it {
            keys.add('c', Action::Cancel, "C", "cancel").about("Cancel the tournament");
        }
        if status != TournamentStatus::Open {
            keys.add('v', Action::Save, "V", "save").about("Save the table for a spreadsheet").in_footer =
                status == TournamentStatus::Finished && self.view.may_run;
        }
        if self.has_picked {
            keys.add('u', Action::Unpick, "U", "unselect")
                .about("Select nobody, as on a projector")
                .not_in_footer();
        }
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    /// What the organiser can do to the selected entrant. With nobody selected, a search still finds these keys.
    fn add_keys_for_entrant(&self, keys: &mut Keymap<Action>) {
        let picked = self.picked();
        let mut add = |key, action, cap, label, about| {
            keys.add(key, action, cap, label).about(about).in_footer = picked.is_some();
        };
        if picked.is_none_or(|picked| picked.in_match.is_some()) {
            add('d', Action::EndMatch, "D", "decide", "Decide a player's match, and end it");
        }
        if picked.is_none_or(|picked| picked.player.is_some_and(|player| player.is_guest())) {
            add(
                'b',
                Action::Readmit,
                "B",
                "readmit",
                "Let a guest back in who has lost their pass (readmit)",
            );
            add('n', Action::Rename, "N", "rename", "Rename a guest");
        }
        add('r', Action::Remove, "R", "remove", "Remove a player");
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
            (Action::Close, _) => {
                let text = "Take no more players? Those who have entered can still come back.".to_owned();
                cx.open(confirm("Close entry", text, TournamentCommand::Close(code)));
            }
            (Action::AddComputer, _) => {
                cx.open(Destination::Prompt(Question::LevelToEnter(code, card.plan.terms.game)));
            }
            (Action::Rename, Some(Standing { name, .. })) => {
                cx.open(Destination::Prompt(Question::GuestName(code, name.clone())));
            }
            (Action::Readmit, Some(Standing { name, .. })) => {
                let text = format!(
                    "Has {name} lost their pass? You get a code for them. Whoever uses it first takes their place."
                );
                cx.open(confirm("Let back in", text, TournamentCommand::Readmit(code, name.clone())));
            }
            (Action::EndMatch, Some(Standing { name, .. })) => {
                cx.open(Destination::EndMatch(code, name.clone()))
            }
            (Action::Save, _) => cx.send(Command::Export(Export::Standings(Some(code)))),
            (Action::Leave, _)
                if card.status == TournamentStatus::Open
                    || card.plan.format != TournamentFormat::RoundRobin =>
            {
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
            (Action::Remove, Some(Standing { name, in_match, .. })) => {
                let loss = if in_match.is_some() { " They lose the match that they are in." } else { "" };
                let text = format!("Take {name} out of the tournament?{loss}");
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
            (Action::Remove | Action::Rename | Action::Readmit | Action::EndMatch, None) => {
                cx.toast("First pick a player, with the arrows.");
            }
            (Action::Step | Action::Unpick | Action::Look, _) => {}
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
            if matches!(action, Action::Unpick) {
                self.has_picked = false;
                self.selection.index = 0;
            }
            self.act(action, cx);
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        let has_paused = matches!(event, Event::Notice(notice) if notice.paused == Some(self.code()));
        if has_paused || matches!(event, Event::Tournament(standings) if standings.card.code == self.code()) {
            self.tick(cx);
        }
        has_paused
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
        cx.send(Query::Standings(Some(self.code()), Default::default()).into());
    }

    fn title(&self, _world: &World) -> Option<String> {
        Some(self.view.standings.card.plan.title())
    }

    fn on_reload(&self) -> Option<Reload> {
        self.own().is_none().then(|| Reload::Path(format!("/standings/{}", self.code())))
    }

    fn releases_mouse(&self, _world: &World) -> bool {
        self.view.may_run && self.view.standings.card.status == TournamentStatus::Open
    }
}
