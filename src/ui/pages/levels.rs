//! The computer's levels in one game, and how far the player has come.

use std::time::Instant;

use super::frame::{self, PageFrame};
use crate::games::{GameKind, Level};
use crate::protocol::{Answer, Command, Ladder, LadderRow, LevelRecord, Query, match_against};
use crate::ui::boards::Illustration;
use crate::ui::page::Company;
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
    Options,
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

    fn level(&self) -> Level {
        self.game.level(self.selection.index + 1).unwrap_or_default()
    }

    fn keymap() -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(CHOOSE, Action::Play, "Enter", "play").about("Play this level").essential();
        keys.add(LEFT_RIGHT, Action::OtherGame, "Left Right", "game").essential();
        keys.add('o', Action::Options, "O", "match options");
        keys.alias(TABS, Action::OtherGame);
        keys.alias("hl", Action::OtherGame);
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

fn cells(row: &LadderRow, look: Look) -> [Line<'static>; 3] {
    let standing = match row.record.helped {
        _ if row.beaten => Span::styled("beaten", look.good),
        0 => Span::default(),
        _ => Span::styled("with help", look.notable),
    };
    [
        Line::styled(format!("Level {}", row.number), look.strong),
        Line::styled(row.rung.level.id(), look.muted),
        standing.into(),
    ]
}

/// How the level plays, and how the player has done against it.
fn about(row: &LadderRow, look: Look) -> Paragraph<'static> {
    let record = if row.record == LevelRecord::default() {
        "You have not played it yet.".to_owned()
    } else {
        format!("You: {}.", super::profile::level_record(row.record))
    };
    let figures = format!("Its rating is {}. {record}", row.rung.rating);
    wrapped(vec![Line::styled(row.rung.habit, look.accent), Line::styled(figures, look.muted)])
}

impl StatefulWidget for &mut Levels {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let levels = &self.rows;
        let inner = PageFrame { title: "The computer's levels", rows: PageFrame::WITH_PICTURE, look }
            .surround(area, buf);
        let games = frame::game_tabs(self.game, GAMES_ZONE);
        let [tabs, body] = Layout::vertical([Length(games.height(inner.width)), Min(0)])
            .spacing(u16::from(area.height > 18))
            .areas(inner);
        games.render(tabs, buf, ui);

        let text_rows =
            levels.iter().map(|row| wrapped_rows(&about(row, look), body.width)).max().unwrap_or(0);
        let [list, preview] = frame::list_and_preview(body, 32, text_rows);
        let widths = [Length(8), Length(10), Min(0)];
        Listing::new(&mut self.selection, levels.len(), widths, |index| cells(&levels[index], look))
            .render(list, buf, ui);
        if let Some(row) = levels.get(self.selection.index) {
            // The text always has the same rows, so the picture stays still.
            let text_rows =
                levels.iter().map(|row| wrapped_rows(&about(row, look), preview.width)).max().unwrap_or(0);
            frame::render_preview(Illustration(self.game), about(row, look), text_rows, preview, buf, ui);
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
            Some((Action::Play, _)) => cx.send(Command::Propose(match_against(self.game, self.level()))),
            Some((Action::Options, _)) => {
                cx.open(Destination::MatchOptions(self.game, Company::Level(self.level())))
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
