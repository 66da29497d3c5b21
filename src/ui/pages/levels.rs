//! The computer's levels in one game, and how far the player has come.

use std::time::Instant;

use super::frame::{self, PageFrame};
use crate::games::GameKind;
use crate::protocol::{Answer, Command, Ladder, LadderRow, LevelRecord, Query};
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection, neighbour};

const ROWS_ZONE: u8 = 0;
const GAMES_ZONE: u8 = 1;

pub(super) struct Levels {
    game: GameKind,
    rows: Vec<LadderRow>,
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Play,
    OtherGame,
    Back,
}

impl Levels {
    /// It opens on the level to try next.
    pub(super) fn new(ladder: &Ladder) -> Self {
        let game = ladder.game;
        let mut selection = Selection::new(ROWS_ZONE);
        selection.index = game.level_number(ladder.beaten.next(game)) - 1;
        Self { game, rows: ladder.rows().collect(), selection }
    }

    fn keymap() -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(CHOOSE, Action::Play, "Enter", "play").about("Play this level").essential();
        keys.add(TABS, Action::OtherGame, "Tab", "game").essential();
        keys.alias(LEFT_RIGHT, Action::OtherGame);
        keys.alias("hl", Action::OtherGame);
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

fn cells(row: &LadderRow, look: Look) -> [Line<'static>; 5] {
    let LadderRow { number, rung, beaten, record } = *row;
    let standing = match record.helped {
        _ if beaten => Span::styled("beaten", look.good),
        0 => Span::default(),
        _ => Span::styled("helped", look.notable),
    };
    let played = (record != LevelRecord::default()).then(|| super::profile::level_record(record));
    [
        Line::styled(number.to_string(), look.muted).right_aligned(),
        Line::styled(rung.level.id(), look.strong),
        Line::styled(rung.rating.to_string(), look.muted),
        standing.into(),
        Line::styled(played.unwrap_or_default(), look.muted),
    ]
}

impl StatefulWidget for &mut Levels {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let levels = &self.rows;
        let longest = GameKind::ALL.iter().copied().map(|game| game.ladder().len()).max().unwrap_or(0);
        let inner = PageFrame { title: "The computer's levels", rows: longest + 6, look }.surround(area, buf);
        let games = frame::game_tabs(self.game, GAMES_ZONE);
        let habit_rows =
            levels.iter().map(|row| wrapped_rows(&wrapped(row.rung.habit), inner.width)).max().unwrap_or(0);
        let [tabs, list, below] =
            Layout::vertical([Length(games.height(inner.width)), Min(0), Length(habit_rows)])
                .spacing(u16::from(area.height > 18))
                .areas(inner);
        games.render(tabs, buf, ui);

        let is_roomy = list.width >= 58;
        let widths = [Length(2), Length(9), Length(7), Length(7), if is_roomy { Min(0) } else { Length(0) }];
        Listing::new(&mut self.selection, levels.len(), widths, |index| cells(&levels[index], look))
            .header(["#", "Level", "Rating", "", "Your record"].map(Line::from))
            .render(list, buf, ui);
        if let Some(row) = levels.get(self.selection.index) {
            wrapped(row.rung.habit).style(look.accent).render(below, buf);
        }
    }
}

impl Page for Levels {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        Self::keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Input::Click(target) = input
            && let Some(game) = target.index_in(GAMES_ZONE).and_then(|index| GameKind::ALL.get(index))
        {
            cx.send(Query::Levels(*game).into());
        }
        match frame::list_input(&Self::keymap(), &mut self.selection, self.rows.len(), &input) {
            Some((Action::Play, _)) => {
                let level = self.game.level(self.selection.index + 1).unwrap_or_default();
                cx.open(Destination::Level(self.game, level));
            }
            Some((Action::OtherGame, key)) => {
                cx.send(Query::Levels(neighbour(GameKind::ALL, &self.game, key.is_backwards())).into());
            }
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Step, _)) | None => {}
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let Ok(Answer::Levels(ladder)) = reply else { return false };
        *self = Self::new(ladder);
        true
    }

    fn game(&self) -> Option<GameKind> {
        Some(self.game)
    }
}
