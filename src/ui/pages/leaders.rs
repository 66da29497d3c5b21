//! The leaderboard: by rating, or by the highest level of the computer beaten.

use std::time::Instant;

use super::frame::{self, EmptyPage, PageFrame};
use crate::games::GameKind;
use crate::protocol::document::empty;
use crate::protocol::{Among, Answer, Command, Leader, Leaders, Paged, Paging, Query, Rating};
use crate::ui::features;
use crate::ui::prelude::*;
use crate::ui::widgets::{Footer, Listing, Selection, TabBar, neighbour};

const ROWS_ZONE: u8 = 0;
const GAMES_ZONE: u8 = 1;
const RANKINGS_ZONE: u8 = 2;

pub(super) struct Leaderboard {
    game: GameKind,
    ranking: Ranking,
    rows: Paged<Leader>,
    /// The player's own row, kept in view under the ranking.
    own: Option<Leader>,
    selection: Selection,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ranking {
    Rating(Among),
    Level,
}

impl Ranking {
    /// It offers the way to get onto the list.
    fn empty_page(self) -> EmptyPage {
        EmptyPage { offer: if self == Self::Level { &features::PLAY } else { &features::QUICK_MATCH } }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Rating(Among::Everybody) => "everybody",
            Self::Rating(Among::People) => "people",
            Self::Rating(Among::Bots) => "bots",
            Self::Level => "vs computer",
        }
    }
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Profile,
    OtherGame,
    OtherRanking,
    Turn(Paging),
    Back,
}

impl Leaderboard {
    pub(super) fn by_rating(leaders: &Leaders) -> Self {
        let Leaders { game, among, rows, you } = leaders.clone();
        Self { game, ranking: Ranking::Rating(among), rows, own: you, selection: Selection::new(ROWS_ZONE) }
    }

    pub(super) fn by_level(leaders: &Leaders) -> Self {
        Self { ranking: Ranking::Level, ..Self::by_rating(leaders) }
    }

    /// People and bots share a ranking only if `top` was typed.
    fn rankings(&self) -> [Ranking; 3] {
        let first =
            if self.ranking == Ranking::Rating(Among::Everybody) { Among::Everybody } else { Among::People };
        [Ranking::Rating(first), Ranking::Level, Ranking::Rating(Among::Bots)]
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let other = neighbour(&self.rankings(), &self.ranking, false).title();
        keys.add(TABS, Action::OtherRanking, "Tab", other);
        keys.add(LEFT_RIGHT, Action::OtherGame, "Left Right", "game");
        keys.alias("hl", Action::OtherGame);
        keys.add(
            CHOOSE,
            Action::Profile,
            "Enter",
            if self.rows.items.is_empty() { "play" } else { "profile" },
        );
        frame::paging_keys(&mut keys, &self.rows, Action::Turn);
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    /// Renders them at the top of `area`, and returns the rest.
    fn render_tabs(&self, area: Rect, buf: &mut Buffer, ui: &mut Ui) -> Rect {
        let games = frame::game_tabs(self.game, GAMES_ZONE);
        let chosen = self.rankings().iter().position(|ranking| *ranking == self.ranking).unwrap_or(0);
        let rankings = TabBar::new(self.rankings().map(Ranking::title), chosen, RANKINGS_ZONE);
        let game_rows = games.height(area.width);
        let is_beside = games.width() + rankings.width() <= area.width;
        let [top, below, rest] = Layout::vertical([Length(game_rows), Length(1), Min(0)]).areas(area);
        let [_, beside] = Layout::horizontal([Min(0), Length(rankings.width())]).areas(top);
        games.render(top, buf, ui);
        rankings.render(if is_beside { beside } else { below }, buf, ui);
        rest
    }
}

fn ask(game: GameKind, ranking: Ranking, page: Paging, cx: &mut Context) {
    cx.send(Command::Query(match ranking {
        Ranking::Rating(among) => Query::Top { game, among, page },
        Ranking::Level => Query::TopAgainstComputer { game, page },
    }));
}

fn cells<'a>(game: GameKind, leader: &'a Leader, names_level: bool, world: &World) -> [Line<'a>; 6] {
    let look = world.look;
    let rank = leader.rank.map_or("-".to_owned(), |rank| rank.to_string());
    let rank = Span::styled(rank, if matches!(leader.rank, Some(1..=3)) { look.notable } else { look.muted });
    let (tag, style) = match leader {
        _ if leader.name == world.player.name => (" (you)", look.key),
        Leader { bot: true, .. } => (" (bot)", look.text),
        _ => ("", look.text),
    };
    let level = leader.level.map(|level| {
        format!("{:>2} {}", game.level_number(level), if names_level { level.id() } else { "" })
    });
    let strength = level.or(leader.rating.map(|rating| rating.to_string()));
    let count = |count: u32, style| Span::styled(count.to_string(), style).into_right_aligned_line();
    [
        (rank + " ".into()).right_aligned(),
        Span::styled(leader.name.as_str(), style) + Span::styled(tag, look.muted),
        Span::styled(strength.unwrap_or_default(), look.strong).into(),
        count(leader.record.wins, look.good),
        count(leader.record.losses, look.bad),
        count(leader.record.draws, look.muted),
    ]
}

impl StatefulWidget for &mut Leaderboard {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let items = &self.rows.items;
        let title = format!("Leaderboard: {}", self.game.title());
        let inner = PageFrame { title: &title, rows: items.len().max(4) + 7, look }.surround(area, buf);
        let list = self.render_tabs(inner, buf, ui);
        if items.is_empty() {
            let empty = match self.ranking {
                Ranking::Level => empty::leaders_by_level(),
                Ranking::Rating(among) => empty::leaders_by_rating(among),
            };
            return self.ranking.empty_page().render(&empty.on_page(self.rows.page).reason, list, buf, ui);
        }
        let roomy = list.width >= 58;
        let has_provisional =
            items.iter().chain(&self.own).any(|it| it.rating.is_some_and(|it| it.provisional));
        let [list, note] = Layout::vertical([Min(0), Length((roomy && has_provisional).into())]).areas(list);
        Line::styled(Rating::QUESTION_MARK_NOTE, look.muted).render(note, buf);
        let ranks = items.iter().chain(&self.own).filter_map(|leader| leader.rank);
        let rank = ranks.max().unwrap_or(1).to_string().columns() + 1;
        let count = Length(if roomy { 7 } else { 3 });
        let (strength, columns) = match (self.ranking == Ranking::Level, roomy) {
            (true, true) => ("Beat level", 10),
            (true, false) => ("Level", 6),
            (false, _) => ("Rating", 6),
        };
        let widths = [Length(rank), Min(0), Length(columns), count, count, count];
        let [won, lost, drawn] = ["Won", "Lost", "Drawn"]
            .map(|word| Line::from(if roomy { word } else { &word[..1] }).right_aligned());
        let all_in_view = items.len() < list.height.into();
        let own = self.own.as_ref().filter(|own| !(all_in_view && items.contains(own)));
        Listing::new(&mut self.selection, items.len(), widths, |index| {
            cells(self.game, &items[index], roomy, &world)
        })
        .header([Line::from("# ").right_aligned(), "Player".into(), strength.into(), won, lost, drawn])
        .footer(own.map(|own| Footer {
            cells: cells(self.game, own, roomy, &world),
            index: items.iter().position(|it| it == own),
        }))
        .render(list, buf, ui);
    }
}

impl Page for Leaderboard {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if let Input::Click(target) = input {
            if let Some(game) = target.index_in(GAMES_ZONE).and_then(|index| GameKind::ALL.get(index)) {
                ask(*game, self.ranking, Paging::default(), cx);
            } else if let Some(ranking) =
                target.index_in(RANKINGS_ZONE).and_then(|it| self.rankings().get(it).copied())
            {
                ask(self.game, ranking, Paging::default(), cx);
            }
        }
        // Up from the first row changes the ranking, as Tab does, so that the arrows reach them all.
        let input = if input.key() == Some(Key::Up) && self.selection.index == 0 {
            Input::Key(Key::Tab)
        } else {
            input
        };
        match frame::list_input(&self.keymap(), &mut self.selection, self.rows.items.len(), &input) {
            Some((Action::Profile, _)) if self.rows.items.is_empty() => {
                self.ranking.empty_page().take_offer(cx)
            }
            Some((Action::Profile, _)) => {
                let name = self.rows.items.get(self.selection.index).map(|leader| leader.name.clone());
                cx.send(Query::Profile(name).into());
            }
            Some((Action::OtherGame, key)) => {
                let game = neighbour(GameKind::ALL, &self.game, key.is_backwards());
                ask(game, self.ranking, Paging::default(), cx);
            }
            Some((Action::OtherRanking, key)) => ask(
                self.game,
                neighbour(&self.rankings(), &self.ranking, key.is_backwards()),
                Paging::default(),
                cx,
            ),
            Some((Action::Turn(page), _)) => ask(self.game, self.ranking, page, cx),
            Some((Action::Back, _)) => cx.close(),
            Some((Action::Step, _)) | None => {}
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        *self = match reply {
            Ok(Answer::Top(leaders)) => Self::by_rating(leaders),
            Ok(Answer::TopAgainstComputer(leaders)) => Self::by_level(leaders),
            _ => return false,
        };
        true
    }
}
