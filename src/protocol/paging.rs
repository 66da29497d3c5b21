//! One page of a long list.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Paging {
    /// 1 to [`Paging::MAX_LIMIT`].
    pub(crate) limit: usize,
    /// Counts from 1.
    pub(crate) number: usize,
}

impl Paging {
    pub(crate) const MAX_LIMIT: usize = 1000;

    pub(crate) fn offset(self) -> usize {
        self.number.saturating_sub(1).saturating_mul(self.limit)
    }

    pub(crate) fn of<T>(self, all: impl Iterator<Item = T>) -> Paged<T> {
        let mut rest = all.skip(self.offset());
        let items = rest.by_ref().take(self.limit).collect();
        Paged { items, page: self, more: rest.next().is_some() }
    }
}

impl Default for Paging {
    fn default() -> Self {
        Self { limit: 50, number: 1 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Paged<T> {
    pub(crate) items: Vec<T>,
    pub(crate) page: Paging,
    pub(crate) more: bool,
}
