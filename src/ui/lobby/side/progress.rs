//! How far the player has come: in lessons and puzzles, in ratings, and against the computer.

use super::{Panel, Rows};
use crate::games::GameKind;
use crate::learning::Day;
use crate::protocol::learning_in_words;
use crate::ui::prelude::*;
use crate::ui::widgets::pips;

fn learning(today: Day, world: &World) -> Vec<Line<'static>> {
    let pair = |(term, value)| Span::styled(format!("{term}: "), world.look.muted) + Span::raw(value);
    learning_in_words(&world.player.learner, today).into_iter().map(pair).collect()
}

fn ratings(world: &World) -> Vec<Line<'static>> {
    let look = world.look;
    let rated = |game: &GameKind| {
        let rating = world.player.rating(*game)?;
        Some(Span::styled(format!("{rating:<6}"), look.strong) + Span::raw(game.title()))
    };
    let mut lines: Vec<_> = GameKind::ALL.iter().filter_map(rated).collect();
    let how = match (lines.is_empty(), world.player.id.is_guest()) {
        (false, _) => "A ? goes away after a few more matches.",
        (true, false) => "A rating shows how strong you are. Play a rated match against a person to get one.",
        (true, true) => {
            "A rating shows how strong you are. Guests have none: \"Your pass\", under You, says how to get one."
        }
    };
    if lines.is_empty() || world.player.ratings.iter().any(|(_, rating)| rating.provisional) {
        lines.push(Line::styled(how, look.muted));
    }
    lines
}

fn levels(world: &World) -> Vec<Line<'static>> {
    let look = world.look;
    let lines_of = |&game: &GameKind| {
        let climbed = world.player.beaten.climbed(game);
        let mut progress = pips(&climbed, look);
        let count = climbed.iter().filter(|it| **it).count();
        progress.push_span(Span::styled(format!(" {count} of {}", climbed.len()), look.muted));
        [Line::default(), Line::styled(game.title(), look.strong), progress]
    };
    GameKind::ALL.iter().flat_map(lines_of).skip(1).collect()
}

fn contents(panel: Panel, today: Day, world: &World) -> (&'static str, Paragraph<'static>) {
    match panel {
        Panel::Learning => ("Your progress", wrapped(learning(today, world))),
        Panel::Ratings => ("Your ratings", wrapped(ratings(world))),
        _ => ("Levels beaten", wrapped(levels(world))),
    }
}

pub(super) fn rows(panel: Panel, width: u16, world: &World) -> Rows {
    Rows::exactly(wrapped_rows(&contents(panel, Day::today(), world).1, width) + 2)
}

pub(super) fn render(which: Panel, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
    let world = ui.world();
    let (title, text) = contents(which, Day::of(ui.date()), &world);
    text.render(panel(title, false, ui.look).surround(area, buf), buf);
}
