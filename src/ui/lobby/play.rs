//! The menu of things to play, and the rules of the one that is chosen.

use ratatui::widgets::{Row, Table, TableState};

use super::MENU_ZONE;
use super::border_keys::BorderKeys;
use super::layout::{Rows, Shape};
use crate::games::GameKind;
use crate::learning::Lesson;
use crate::protocol::{Player, Query, StudyCommand, WantedPuzzle};
use crate::ui::boards::Illustration;
use crate::ui::page::Effect;
use crate::ui::prelude::*;

pub(super) struct MenuItem {
    title: &'static str,
    tagline: &'static str,
    /// Ways to say how far the player has come, longest first.
    progress: Vec<String>,
    pub(super) effect: Effect,
}

/// The highest level beaten, and the rating: "level 4 of 13  1433?", and then "level 4  1433?".
fn progress(game: GameKind, player: &Player) -> Vec<String> {
    let rating = player.rating(game);
    let Some(level) = player.beaten.highest(game).map(|level| game.level_number(level)) else {
        return Vec::from_iter(rating.map(|rating| format!("rated {rating}")));
    };
    let rating = rating.map(|rating| format!("  {rating}")).unwrap_or_default();
    vec![format!("level {level} of {}{rating}", game.ladder().len()), format!("level {level}{rating}")]
}

/// The games come first, in their own order.
pub(super) fn menu(world: &World) -> Vec<MenuItem> {
    let game = |game: GameKind| MenuItem {
        title: game.title(),
        tagline: game.tagline(),
        progress: progress(game, &world.player),
        effect: Effect::Open(Destination::NewMatch(game)),
    };
    let learner = &world.player.learner;
    let lessons = Some(learner.lessons_done()).filter(|done| *done > 0);
    let learn = MenuItem {
        title: "Learn",
        tagline: "lessons to play",
        progress: Vec::from_iter(lessons.map(|done| format!("{done} of {} lessons", Lesson::all().len()))),
        effect: Effect::Send(Query::Lessons(None).into()),
    };
    let puzzles = MenuItem {
        title: "Puzzles",
        tagline: "find the move",
        progress: Vec::from_iter(
            learner.is_rated().then(|| format!("rated {}", learner.strength().points())),
        ),
        effect: Effect::Send(StudyCommand::Puzzle(WantedPuzzle::Next(None)).into()),
    };
    GameKind::ALL.iter().copied().map(game).chain([learn, puzzles]).collect()
}

impl MenuItem {
    /// The tagline shows only where there is no progress to show instead.
    fn text(&self, height: u16, width: u16, look: Look) -> Text<'static> {
        const TITLE: u16 = 17;
        let title = Span::styled(format!("{:1$}", self.title, TITLE.into()), look.strong);
        let room = if height > 1 { width } else { width.saturating_sub(TITLE) };
        let progress = self.progress.iter().find(|words| words.columns() <= room);
        let detail = match progress {
            Some(progress) => Span::styled(progress.clone(), look.accent),
            None if self.tagline.columns() <= room => Span::styled(self.tagline, look.muted),
            None => Span::default(),
        };
        if height > 1 { Text::from(vec![title.into(), detail.into()]) } else { (title + detail).into() }
    }
}

pub(super) struct PlayPanel {
    pub(super) selected: usize,
    pub(super) game: GameKind,
    pub(super) focused: bool,
}

impl PlayPanel {
    pub(super) fn rows(shape: Shape, world: &World) -> Rows {
        let with = |each| menu(world).len() as u16 * each + 2;
        let (least, roomy) = match shape {
            Shape::Phone | Shape::Usual => (1, 2),
            Shape::Large | Shape::Wall => (2, 3),
        };
        Rows { least: with(least), wanted: 0, roomy: with(roomy) }
    }
}

impl StatefulWidget for PlayPanel {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let items = menu(&ui.world());
        let inner = panel("Play", self.focused, look).surround(area, buf);
        let each = (inner.height / items.len() as u16).max(1);
        let words = items.iter().map(|item| item.tagline.columns()).max().unwrap_or(0) + 2;
        let has_room = each > 1 && inner.width > words + Illustration::SMALLEST.width;
        let [list, illustration] =
            Layout::horizontal([Length(if has_room { words } else { inner.width }), Min(0)])
                .spacing(u16::from(has_room))
                .areas(inner);

        let height = each.min(2);
        let above = each.saturating_sub(1) / 2;
        let row = |item: &MenuItem| {
            let text = item.text(height, list.width.saturating_sub(2), look);
            Row::new([text]).height(height).top_margin(above).bottom_margin(each - height - above)
        };
        let pointer = Span::styled(look.glyphs.pointer, if self.focused { look.key } else { look.faint });
        let table = Table::new(items.iter().map(row), [Min(0)])
            .highlight_symbol(pointer + Span::raw(" "))
            .row_highlight_style(if self.focused && look.tints { look.hover } else { Style::new() });
        StatefulWidget::render(table, list, buf, &mut TableState::new().with_selected(self.selected));

        for (index, place) in Layout::vertical(items.iter().map(|_| each)).split(list).iter().enumerate() {
            let row = Rect { y: place.y + above, height, ..*place }.intersection(list);
            ui.button(row, buf, Target::new(MENU_ZONE, index));
        }
        Illustration(self.game).render(illustration, buf, ui);
        if self.focused {
            let label =
                if self.selected < GameKind::ALL.len() { "to choose an opponent" } else { "to start" };
            BorderKeys(&[("Enter", label, Key::Enter.into())]).render(area, buf, ui);
        }
    }
}

pub(super) struct HowToPlayPanel(pub(super) GameKind);

impl HowToPlayPanel {
    pub(super) const ROWS: Rows = Rows::if_spare(8);
}

impl StatefulWidget for HowToPlayPanel {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let rules = self.0.rules();
        let inner = panel(self.0.title(), false, look).surround(area, buf);
        // Whole paragraphs, for as long as they fit.
        let paragraphs =
            rules.paragraphs.iter().map(|text| (*text, look.muted)).chain([(rules.history, look.faint)]);
        let mut text = Text::default();
        let mut used = 0;
        for (paragraph, style) in paragraphs {
            let needed = wrapped_rows(&wrapped(paragraph), inner.width);
            if used > 0 && used + needed > inner.height {
                break;
            }
            text.extend([
                Line::styled(paragraph, if used == 0 { look.text } else { style }),
                Line::default(),
            ]);
            used += needed + 1;
        }
        let spare = inner.height.saturating_sub(used);
        let [illustration, words] = Layout::vertical([
            Length(if spare > Illustration::SMALLEST.height { spare + 1 } else { 0 }),
            Min(0),
        ])
        .areas(inner);
        Illustration(self.0).render(illustration.inner(Margin::new(0, 1)), buf, ui);
        wrapped(text).render(words, buf);
    }
}
