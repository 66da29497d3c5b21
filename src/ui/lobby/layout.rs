//! Which panels the lobby shows, and where, from a phone to a wall.
//!
//! A new panel is a variant of [`Panel`], a place in each list of [`Shape::columns`], and its arms in
//! `view.rs`.

use ratatui::layout::Size;

use crate::ui::prelude::*;

/// In the order in which they are given rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Panel {
    Invitation,
    Play,
    Matches,
    Challenges,
    Daily,
    Players,
    Tips,
    Chat,
    Featured,
    Live,
    Recent,
    HowToPlay,
}

impl Panel {
    fn can_stretch(self) -> bool {
        matches!(self, Self::Play | Self::Players | Self::Chat | Self::Featured | Self::HowToPlay)
    }
}

/// The height that a panel asks for, border included. Each step is offered to all panels before the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rows {
    /// All of these, or the panel is left out.
    pub(super) least: u16,
    /// As many of these as there are.
    pub(super) wanted: u16,
    /// All of these, or no more than it has.
    pub(super) roomy: u16,
}

impl Rows {
    /// For a panel with nothing to say.
    pub(super) const NONE: Self = Self::exactly(0);

    pub(super) const fn exactly(rows: u16) -> Self {
        Self { least: rows, wanted: rows, roomy: rows }
    }

    pub(super) fn between(least: u16, wanted: u16) -> Self {
        Self { least, wanted, roomy: 0 }
    }

    /// For a panel that only fills room which no other wants.
    pub(super) const fn if_spare(rows: u16) -> Self {
        Self { roomy: rows, ..Self::NONE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Phone,
    Usual,
    Large,
    Wall,
}

impl Shape {
    /// `size` leaves out the footer.
    pub(super) fn of(size: Size) -> Self {
        match (size.width, size.height) {
            (140.., 35..) => Self::Wall,
            (104.., 31..) => Self::Large,
            (76.., 19..) => Self::Usual,
            _ => Self::Phone,
        }
    }

    fn columns(self) -> &'static [(Constraint, &'static [Panel])] {
        use Panel::*;
        match self {
            Self::Phone => &[(Min(0), &[Play, Invitation, Matches, Challenges, Daily, Tips, Players, Chat])],
            Self::Usual | Self::Large => &[
                (Constraint::Fill(4), &[Play, Invitation, Matches, Tips, Chat]),
                (Constraint::Fill(3), &[Challenges, Daily, Players, Featured, Live, Recent, HowToPlay]),
            ],
            Self::Wall => &[
                (Length(50), &[Play, Invitation, Matches, Challenges, Recent]),
                (Min(0), &[Featured, HowToPlay]),
                (Length(44), &[Daily, Players, Live, Tips, Chat]),
            ],
        }
    }
}

pub(super) struct LobbyLayout {
    pub(super) header: Rect,
    pub(super) panels: Vec<(Panel, Rect)>,
}

impl LobbyLayout {
    /// `rows` says what a panel asks for at a width. The one with the `focus` is served first.
    pub(super) fn new(area: Rect, focus: Panel, rows: impl Fn(Panel, u16) -> Rows) -> Self {
        let shape = Shape::of(area.as_size());
        // The tallest that the panels may be, and the shortest that they are when they have little to say.
        let (width, header, tallest, shortest) = match shape {
            Shape::Phone => (area.width, 1, area.height, area.height),
            Shape::Usual => ((area.width - 2).min(102), 3, 27, 20),
            Shape::Large => ((area.width - 2).min(124), 6, 34, 24),
            Shape::Wall => ((area.width - 2).min(164), 6, 38, 32),
        };
        let stage = area.centered(Length(width), Length(header + tallest));
        let [header, body] = Layout::vertical([Length(header), Min(0)]).areas(stage);
        let areas = Layout::horizontal(shape.columns().iter().map(|(width, _)| width)).spacing(1).split(body);
        let ask = |((_, panels), area): (&(_, &[Panel]), &Rect)| {
            Vec::from_iter(panels.iter().map(|panel| (*panel, rows(*panel, area.width))))
        };
        let columns: Vec<_> = shape.columns().iter().zip(areas.iter()).map(ask).collect();

        let ideal = |asked: &Vec<(_, Rows)>| asked.iter().map(|(_, rows)| rows.wanted.max(rows.roomy)).sum();
        let height = columns.iter().map(ideal).max().unwrap_or(0).max(shortest).min(body.height);
        let mut panels = Vec::new();
        for (asked, area) in columns.iter().zip(areas.iter()) {
            let areas = Layout::vertical(share(asked, height, focus)).split(*area);
            let placed = asked.iter().map(|(panel, _)| *panel).zip(areas.iter().copied());
            panels.extend(placed.filter(|(_, area)| !area.is_empty()));
        }
        Self { header, panels }
    }
}

/// Shares a column's `height` among its panels. What is left over goes to the lowest that can use it.
fn share(asked: &[(Panel, Rows)], height: u16, focus: Panel) -> Vec<u16> {
    let mut order: Vec<_> = asked.iter().enumerate().collect();
    order.sort_by_key(|(_, (panel, _))| (*panel != focus, *panel));
    let mut given = vec![0; asked.len()];
    let mut left = height;
    order.retain(|(index, (_, rows))| {
        let fits = rows.least <= left;
        if fits {
            given[*index] = rows.least;
            left -= rows.least;
        }
        fits
    });
    for (index, (_, rows)) in &order {
        let more = rows.wanted.saturating_sub(given[*index]).min(left);
        given[*index] += more;
        left -= more;
    }
    for (index, (_, rows)) in &order {
        let more = rows.roomy.saturating_sub(given[*index]);
        if more <= left {
            given[*index] += more;
            left -= more;
        }
    }
    let shown = given.iter_mut().zip(asked).filter(|(rows, _)| **rows > 0);
    if let Some((lowest, _)) = shown.max_by_key(|(_, (panel, _))| panel.can_stretch()) {
        *lowest += left;
    }
    given
}
