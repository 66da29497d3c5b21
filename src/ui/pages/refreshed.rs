//! A page to read whose words depend on the date, such as "within 3 days".

use std::time::{Duration, Instant};

use super::text_page::TextPage;
use crate::ui::prelude::*;

/// Nothing on such a page is told in seconds. A page that has not changed sends nothing.
const EVERY: Duration = Duration::from_secs(30);

/// Writes its page afresh from time to time.
pub(super) struct Refreshed<F> {
    write: F,
    page: TextPage,
    due: Instant,
}

impl<F: Fn(&World) -> TextPage> Refreshed<F> {
    pub(super) fn new(write: F, cx: &Context) -> Self {
        Self { page: write(cx.world), write, due: cx.now + EVERY }
    }
}

impl<F> StatefulWidget for &mut Refreshed<F> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        self.page.render(area, buf, ui);
    }
}

impl<F: Fn(&World) -> TextPage + Send + Sync> Page for Refreshed<F> {
    fn keys(&self, world: &World, now: Instant) -> Vec<KeyHelp> {
        self.page.keys(world, now)
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        self.page.input(input, cx);
    }

    fn deadline(&self) -> Option<Instant> {
        Some(self.due)
    }

    fn tick(&mut self, cx: &mut Context) {
        self.due = cx.now + EVERY;
        self.page.rewrite((self.write)(cx.world));
    }

    fn releases_mouse(&self, world: &World) -> bool {
        self.page.releases_mouse(world)
    }
}
