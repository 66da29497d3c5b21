//! The leaderboard: ratings, and the best records against the computer.

use std::time::Instant;

use super::frame;
use crate::games::{GameKind, Level};
use crate::protocol::{self, Answer, Command, ComputerLeaders, Leader, Leaders, Paged, Query};
use crate::ui::kit::{
    Area, CHOOSE, Canvas, Context, Hint, Input, Key, Keymap, LEFT_RIGHT, List, Page, Picked, Reply, Target,
    World, width,
};

const ROWS_ZONE: u8 = 0;
const GAMES_ZONE: u8 = 1;
const BOARDS_ZONE: u8 = 2;
/// So that all three levels are in view at once.
const FOR_EACH_LEVEL: protocol::Paging = protocol::Paging { limit: 5, number: 1 };

type Row = (Option<Level>, Leader);

pub(in crate::ui) struct Leaderboard {
    game: GameKind,
    against_computer: bool,
    rows: Paged<Row>,
    /// The player's own row, kept in view under the rated board.
    own: Option<Leader>,
    list: List,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Profile,
    OtherGame,
    OtherBoard,
    Turn(protocol::Paging),
    Back,
}

impl Leaderboard {
    pub(in crate::ui) fn rated(leaders: &Leaders) -> Self {
        let Paged { items, page, more } = &leaders.rows;
        let rows = Paged {
            items: items.iter().map(|leader| (None, leader.clone())).collect(),
            page: *page,
            more: *more,
        };
        Self {
            game: leaders.game,
            against_computer: false,
            rows,
            own: leaders.you.clone(),
            list: List::new(ROWS_ZONE),
        }
    }

    pub(in crate::ui) fn against_computer(all: &ComputerLeaders) -> Self {
        let mut rows = Paged { items: Vec::new(), page: FOR_EACH_LEVEL, more: false };
        for (level, leaders) in &all.levels {
            let listed = &leaders.rows.items;
            let own = leaders.you.iter().filter(|own| own.rank.is_some() && !listed.contains(own));
            rows.items.extend(listed.iter().chain(own).map(|leader| (Some(*level), leader.clone())));
            (rows.page, rows.more) = (leaders.rows.page, rows.more || leaders.rows.more);
        }
        Self { game: all.game, against_computer: true, rows, own: None, list: List::new(ROWS_ZONE) }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let other = if self.against_computer { "ratings" } else { "vs computer" };
        keys.add(&[Key::Tab, Key::BackTab][..], Action::OtherBoard, "Tab", other);
        keys.add(LEFT_RIGHT, Action::OtherGame, "Left Right", "game");
        keys.alias("hl", Action::OtherGame);
        if !self.rows.items.is_empty() {
            keys.add(CHOOSE, Action::Profile, "Enter", "profile");
        }
        frame::paging_keys(&mut keys, &self.rows, Action::Turn);
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    fn draw_tabs(&self, canvas: &mut Canvas) {
        let titles: i32 = GameKind::ALL.iter().map(|game| width(game.title()) + 2).sum();
        let (mut x, roomy) = (0, canvas.width() >= titles.max(50));
        for (index, game) in GameKind::ALL.into_iter().enumerate() {
            let label = if roomy { game.title() } else { game.id() };
            x = frame::tab(canvas, x, 0, label, game == self.game, Target::new(GAMES_ZONE, index));
        }
        let (x, y) = if canvas.width() >= x + 24 { (canvas.width() - 22, 0) } else { (0, 1) };
        let x = frame::tab(canvas, x, y, "Ratings", !self.against_computer, Target::new(BOARDS_ZONE, 0));
        frame::tab(canvas, x, y, "vs computer", self.against_computer, Target::new(BOARDS_ZONE, 1));
    }
}

fn ask(game: GameKind, against_computer: bool, page: Option<protocol::Paging>, cx: &mut Context) {
    cx.send(Command::Query(if against_computer {
        Query::TopAgainstComputer { game, page: page.unwrap_or(FOR_EACH_LEVEL) }
    } else {
        Query::Top { game, page: page.unwrap_or_default() }
    }));
}

/// Where the name and the rating start, and where each of wins, losses and draws ends.
fn columns(width: i32) -> (i32, i32, [i32; 3]) {
    let (name, step) = if width >= 56 { (7, 8) } else { (4, 4) };
    let width = width.min(72);
    (name, width - 3 * step - 6, [width - 2 * step, width - step, width])
}

fn draw_heading(row: &mut Canvas, against_computer: bool) {
    let (style, (name, rating, ends)) = (row.look.faint, columns(row.width()));
    row.right(name - 2, 0, "#", style);
    row.text(name, 0, "Player", style);
    row.text(rating, 0, if against_computer { "Level" } else { "Rating" }, style);
    for (end, word) in ends.into_iter().zip(["Won", "Lost", "Drawn"]) {
        row.right(end, 0, if row.width() >= 56 { word } else { &word[..1] }, style);
    }
}

fn draw_row(row: &mut Canvas, level: Option<Level>, leader: &Leader, world: &World) {
    let (look, (name, rating, ends)) = (row.look, columns(row.width()));
    let rank = leader.rank.map_or("-".to_owned(), |rank| rank.to_string());
    let rank_style = if matches!(leader.rank, Some(1..=3)) { look.title } else { look.muted };
    let name = name.max(row.text((name - 2 - rank.len() as i32).max(0), 0, &rank, rank_style) + 1);
    let (tag, style) = match leader {
        _ if leader.name == world.player.name => (" (you)", look.key),
        Leader { bot: true, .. } => (" (bot)", look.text),
        _ => ("", look.text),
    };
    let end = row.fitted(name, 0, rating - name - 1 - tag.len() as i32, leader.name.as_str(), style);
    row.text(end, 0, tag, look.muted);
    let strength = level.map(|level| level.to_string()).or(leader.rating.map(|rating| rating.to_string()));
    row.text(rating, 0, &strength.unwrap_or_default(), look.strong);
    let record = leader.record;
    for (end, (count, style)) in ends.into_iter().zip([
        (record.wins, look.good),
        (record.losses, look.bad),
        (record.draws, look.muted),
    ]) {
        row.right(end, 0, &count.to_string(), style);
    }
}

impl Page for Leaderboard {
    fn draw(&mut self, canvas: &mut Canvas, world: &World) {
        let mut inside = frame::page(canvas, "Leaders");
        self.draw_tabs(&mut inside);
        let (heading, mut rows) = inside.area().split_top(2).1.split_top(1);
        let indented = |row: Area| row.split_left(2, 0).1;
        if let Some(own) = &self.own {
            rows.height -= 2;
            inside.fill(rows.row(rows.height), inside.look.glyphs.border.horizontal, inside.look.border);
            draw_row(&mut inside.within(indented(rows.row(rows.height + 1))), None, own, world);
        }
        let items = &self.rows.items;
        if items.is_empty() {
            let text = if self.against_computer {
                "Nobody has a record against the computer yet. Matches with hints, and guests', do not count."
            } else {
                "No rated matches yet: they take two players with keys. Tab shows who has beaten the computer."
            };
            return frame::empty(&mut inside.within(rows), text);
        }
        draw_heading(&mut inside.within(indented(heading)), self.against_computer);
        self.list.draw(&mut inside.within(rows), items.len(), true, |row, index| {
            draw_row(row, items[index].0, &items[index].1, world);
        });
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.keymap().into_hints()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Input::Click(target) = input {
            if let Some(game) = target.index_in(GAMES_ZONE).and_then(|index| GameKind::ALL.get(index)) {
                ask(*game, self.against_computer, None, cx);
            } else if let Some(board) = target.index_in(BOARDS_ZONE) {
                ask(self.game, board == 1, None, cx);
            }
        }
        let clicked = self.list.input(&input, self.rows.items.len()) == Some(Picked::Clicked);
        match if clicked { Some((Action::Profile, Key::Enter)) } else { self.keymap().find(&input) } {
            Some((Action::Profile, _)) => {
                let name = self.rows.items.get(self.list.selected).map(|(_, leader)| leader.name.clone());
                cx.send(Query::Profile(name).into());
            }
            Some((Action::OtherGame, key)) => {
                let game = frame::neighbour(&GameKind::ALL, &self.game, key.direction() == Some((1, 0)));
                ask(game, self.against_computer, None, cx);
            }
            Some((Action::OtherBoard, _)) => ask(self.game, !self.against_computer, None, cx),
            Some((Action::Turn(page), _)) => ask(self.game, self.against_computer, Some(page), cx),
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Step, _)) | None => {}
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        *self = match reply {
            Ok(Answer::Top(leaders)) => Self::rated(leaders),
            Ok(Answer::TopAgainstComputer(all)) => Self::against_computer(all),
            _ => return false,
        };
        true
    }
}
