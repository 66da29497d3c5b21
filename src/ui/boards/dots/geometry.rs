//! Where the dots, edges and boxes lie.

use ratatui::layout::{Position, Size};

use crate::games;
use crate::games::dots::{Direction, Edge};
use crate::ui::boards::fits_in;
use crate::ui::prelude::*;

/// Rows from one dot to the next.
const PITCHES: [u16; 11] = [20, 16, 14, 12, 10, 8, 6, 5, 4, 3, 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Dot {
    pub(super) row: usize,
    pub(super) col: usize,
}

impl Dot {
    pub(super) fn ends_of(edge: Edge) -> [Self; 2] {
        let row = edge.row();
        let col = edge.col();
        let down = usize::from(edge.direction() == Direction::Down);
        [Self { row, col }, Self { row: row + down, col: col + 1 - down }]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Labels {
    Around,
    /// A row short of room, the letters stand in for the top dots.
    OnTopDots,
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Geometry {
    pub(super) boxes: games::Size,
    pub(super) pitch: u16,
    labels: Labels,
    corner: Position,
}

impl Geometry {
    fn new(boxes: games::Size, pitch: u16, labels: Labels) -> Self {
        Self { boxes, pitch, labels, corner: Position::ORIGIN }
    }

    pub(super) fn fitting(boxes: games::Size, room: Size) -> Self {
        let labelled = PITCHES.map(|pitch| Self::new(boxes, pitch, Labels::Around));
        let mut choices = labelled.into_iter().chain([Self::new(boxes, 2, Labels::OnTopDots)]);
        choices.find(|it| fits_in(it.size(), room)).unwrap_or(Self::new(boxes, 2, Labels::Around))
    }

    pub(super) fn unlabelled(boxes: games::Size, room: Size) -> Option<Self> {
        PITCHES
            .into_iter()
            .map(|pitch| Self::new(boxes, pitch, Labels::None))
            .find(|it| fits_in(it.size(), room))
    }

    pub(super) fn centered_in(self, area: Rect) -> Self {
        let size = self.size();
        Self { corner: area.centered(Length(size.width), Length(size.height)).as_position(), ..self }
    }

    /// The columns beside the outermost lines. The right side matches the row numbers, so that the dots are centred.
    fn margin(self) -> u16 {
        if self.labels == Labels::None { 0 } else { 3 }
    }

    fn heading(self) -> u16 {
        (self.labels == Labels::Around).into()
    }

    pub(super) fn size(self) -> Size {
        let rows = self.boxes.rows as u16;
        let cols = self.boxes.cols as u16;
        Size::new(2 * self.pitch * cols + 1 + 2 * self.margin(), self.pitch * rows + 1 + self.heading())
    }

    pub(super) fn dots(self) -> impl Iterator<Item = Dot> {
        (0..=self.boxes.rows).flat_map(move |row| (0..=self.boxes.cols).map(move |col| Dot { row, col }))
    }

    /// Where lines meet.
    pub(super) fn dot(self, dot: Dot) -> Rect {
        let x = self.corner.x + self.margin() + 2 * self.pitch * dot.col as u16;
        let y = self.corner.y + self.heading() + self.pitch * dot.row as u16;
        Rect::new(x, y, 1, 1)
    }

    /// The inside of the box that has this dot at its top left.
    pub(super) fn inside(self, dot: Dot) -> Rect {
        let dot = self.dot(dot);
        Rect::new(dot.right(), dot.bottom(), 2 * self.pitch - dot.width, self.pitch - 1)
    }

    /// Between its dots.
    pub(super) fn line(self, edge: Edge) -> Rect {
        let [start, _] = Dot::ends_of(edge);
        let dot = self.dot(start);
        let inside = self.inside(start);
        match edge.direction() {
            Direction::Across => Rect { x: inside.x, width: inside.width, ..dot },
            Direction::Down => Rect { y: inside.y, height: inside.height, ..dot },
        }
    }

    /// A line is a thin thing to click, so it takes in some of the boxes beside it.
    pub(super) fn reach(self, edge: Edge) -> Rect {
        self.line(edge).outer(match edge.direction() {
            Direction::Across => Margin::new(0, self.pitch / 4),
            Direction::Down => Margin::new(self.pitch / 2, 0),
        })
    }
}
