//! Rectangles with signed sides, so that layout arithmetic cannot underflow on a tiny window.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) width: i32,
    pub(crate) height: i32,
}

impl Area {
    /// A negative side counts as none.
    pub(crate) fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width: width.max(0), height: height.max(0) }
    }

    pub(crate) fn right(self) -> i32 {
        self.x + self.width
    }

    pub(crate) fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub(crate) fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    pub(crate) fn contains(self, x: i32, y: i32) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub(crate) fn inset(self, columns: i32, rows: i32) -> Self {
        Self::new(self.x + columns, self.y + rows, self.width - 2 * columns, self.height - 2 * rows)
    }

    pub(crate) fn moved(self, columns: i32, rows: i32) -> Self {
        Self { x: self.x + columns, y: self.y + rows, ..self }
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y)
    }

    /// A box in the middle, shrunk to fit.
    pub(crate) fn centered(self, width: i32, height: i32) -> Self {
        let (width, height) = (width.min(self.width), height.min(self.height));
        Self::new(self.x + (self.width - width) / 2, self.y + (self.height - height) / 2, width, height)
    }

    /// The top `rows`, and the rest.
    pub(crate) fn split_top(self, rows: i32) -> (Self, Self) {
        let rows = rows.min(self.height).max(0);
        (Self { height: rows, ..self }, Self::new(self.x, self.y + rows, self.width, self.height - rows))
    }

    /// The left `columns`, and the rest after a gap.
    pub(crate) fn split_left(self, columns: i32, gap: i32) -> (Self, Self) {
        let columns = columns.min(self.width).max(0);
        let rest = Self::new(self.x + columns + gap, self.y, self.width - columns - gap, self.height);
        (Self { width: columns, ..self }, rest)
    }

    pub(crate) fn row(self, index: i32) -> Self {
        Self::new(self.x, self.y + index, self.width, 1)
    }
}
