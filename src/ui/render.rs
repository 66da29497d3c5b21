//! The state that our widgets share while a frame is rendered.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use ratatui::buffer::Buffer;
use ratatui::layout::{Offset, Position, Rect};

use super::damage::{Damage, DrawnPart, Part};
use super::input::Control;
use super::look::Look;
use super::world::World;
use crate::protocol::words::{self, Countdown};

/// The `State` of every `StatefulWidget` of ours. It says how things look to this player, and collects what
/// a `Buffer` has no place for.
pub(crate) struct Ui {
    world: Arc<World>,
    pub(crate) look: Look,
    pub(crate) now: Instant,
    hovered: Option<Control>,
    pub(crate) rendered: Rendered,
    /// The last frame, with just those of its parts that are still current.
    previous: Rendered,
    /// The areas of the parts that this frame has left out.
    pub(crate) kept: Vec<Rect>,
}

/// What a frame leaves behind, apart from its cells.
#[derive(Debug, Default)]
pub(crate) struct Rendered {
    regions: Vec<(Rect, Control)>,
    parts: Vec<DrawnPart>,
    /// When something outside the parts will be out of date. A page may have worked out a part's words there, so the
    /// next frame is then whole.
    wake: Option<Instant>,
    /// Where the terminal's own cursor shows.
    pub(crate) cursor: Option<Position>,
    /// The text of the field that has the keyboard. A phone edits it in a field of its own.
    pub(crate) field: Option<String>,
    /// What a browser's Copy button copies.
    pub(crate) copy: Option<String>,
}

/// What a finger most likely meant.
#[derive(Clone, Copy)]
pub(crate) struct Touched {
    pub(crate) control: Control,
    /// The finger was on it, and it is large enough to be hit on purpose.
    pub(crate) is_certain: bool,
}

impl Rendered {
    /// When the frame will be out of date.
    pub(crate) fn wake(&self) -> Option<Instant> {
        self.parts.iter().filter_map(|part| part.wake).chain(self.wake).min()
    }

    /// Every session keeps one of these for as long as it is idle.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.regions = self.regions.as_slice().into();
        self.parts = self.parts.as_slice().into();
    }

    /// The control that is nearest to a tap, if one is within a fingertip of it.
    pub(crate) fn control_near(&self, tap: Position) -> Option<Touched> {
        /// In columns. A row is as high as two of them.
        const REACH: u16 = 3;
        const FINGERTIP_CELLS: u32 = 12;
        let gap = |at: u16, start: u16, end: u16| {
            start.saturating_sub(at).max((at.saturating_add(1)).saturating_sub(end))
        };
        let distance = |area: &Rect| {
            gap(tap.x, area.left(), area.right())
                .saturating_add(gap(tap.y, area.top(), area.bottom()).saturating_mul(2))
        };
        let (area, control) = self.regions.iter().rev().min_by_key(|(area, _)| distance(area))?;
        let is_certain = area.contains(tap) && area.area() >= FINGERTIP_CELLS;
        (distance(area) <= REACH).then_some(Touched { control: *control, is_certain })
    }

    /// Of overlapping regions, the one rendered last.
    pub(crate) fn control_at(&self, position: Position) -> Option<Control> {
        self.regions.iter().rfind(|(area, _)| area.contains(position)).map(|(_, control)| *control)
    }
}

impl Ui {
    pub(crate) fn new(world: Arc<World>, now: Instant, hovered: Option<Control>) -> Self {
        let [rendered, previous] = Default::default();
        Self { look: world.look, world, now, hovered, rendered, previous, kept: Vec::new() }
    }

    /// Lets this frame leave out those parts of the last one that are still current.
    pub(crate) fn build_on(&mut self, mut previous: Rendered, damage: Damage) {
        if previous.wake.is_none_or(|wake| self.now < wake) {
            previous.parts.retain(|part| part.is_current(damage, self.now));
            self.previous = previous;
        }
    }

    /// Renders a part of a page, unless the client shows it already.
    pub(crate) fn part(&mut self, part: Part, area: Rect, render: impl FnOnce(&mut Self)) {
        let first_region = self.rendered.regions.len();
        let wake = match self.previous.parts.iter().find(|drawn| drawn.part == part && drawn.area == area) {
            Some(drawn) => {
                self.rendered
                    .regions
                    .extend(self.previous.regions.get(drawn.regions.clone()).into_iter().flatten());
                self.kept.push(area);
                drawn.wake
            }
            None => {
                let outer_wake = self.rendered.wake.take();
                render(self);
                std::mem::replace(&mut self.rendered.wake, outer_wake)
            }
        };
        let regions = first_region..self.rendered.regions.len();
        self.rendered.parts.push(DrawnPart { part, area, regions, wake });
        // A frame that left this part out would lose these.
        if self.rendered.cursor.is_some() || self.rendered.field.is_some() || self.rendered.copy.is_some() {
            self.cover_parts();
        }
    }

    /// Something lies over the parts that are rendered so far, so the next frame must render them too. Whatever makes
    /// such a thing appear must damage the whole window.
    pub(crate) fn cover_parts(&mut self) {
        self.rendered.wake = self.rendered.wake();
        self.rendered.parts.clear();
    }

    /// A handle of its own, so that a page can read the world while it lends `self` to its widgets.
    pub(crate) fn world(&self) -> Arc<World> {
        Arc::clone(&self.world)
    }

    /// Makes a click on `area` stand for a key or a target.
    pub(crate) fn clickable(&mut self, area: Rect, control: impl Into<Control>) {
        if !area.is_empty() {
            self.rendered.regions.push((area, control.into()));
        }
    }

    /// Makes what is already rendered in `area` clickable, and lights it up under the pointer.
    pub(crate) fn button(&mut self, area: Rect, buf: &mut Buffer, control: impl Into<Control>) {
        let control = control.into();
        self.clickable(area, control);
        if self.hovered == Some(control) {
            buf.set_style(area, self.look.hover);
        }
    }

    /// Nothing rendered so far can be clicked or typed in: a dialog lies over it.
    pub(crate) fn disable_background(&mut self) {
        self.cover_parts();
        self.rendered.regions.clear();
        self.rendered.cursor = None;
        self.rendered.field = None;
        self.rendered.copy = None;
    }

    /// Puts `text` behind a browser's Copy button, unless something is there already.
    pub(crate) fn offer_to_copy(&mut self, text: &str) {
        self.rendered.copy.get_or_insert_with(|| text.to_owned());
    }

    /// Moves the regions that `render` adds by `offset`, and keeps what falls inside `area`.
    pub(crate) fn translated(&mut self, offset: Offset, area: Rect, render: impl FnOnce(&mut Self)) {
        let earlier = std::mem::take(&mut self.rendered.regions);
        render(self);
        let source = area.offset(Offset::new(-offset.x, -offset.y));
        for (region, control) in std::mem::replace(&mut self.rendered.regions, earlier) {
            self.clickable(region.intersection(source).offset(offset), control);
        }
    }

    /// Asks to be rendered again then. It holds for this frame only, and a time that has passed is ignored.
    pub(crate) fn wake_at(&mut self, when: Instant) {
        if when > self.now {
            self.rendered.wake = Some(self.rendered.wake.map_or(when, |earlier| earlier.min(when)));
        }
    }

    /// The date and time at which this frame is shown.
    pub(crate) fn date(&self) -> Timestamp {
        let ahead = SignedDuration::try_from(self.now.saturating_duration_since(Instant::now()));
        let now = Timestamp::now();
        ahead.and_then(|ahead| now.checked_add(ahead)).unwrap_or(now)
    }

    /// The time until `then`. It asks for the frame in which that reads differently.
    pub(crate) fn time_until(&mut self, then: Timestamp) -> Countdown {
        let countdown = Countdown::new(then.duration_since(self.date()).try_into().unwrap_or_default());
        if let Some(lasts) = countdown.lasts {
            self.wake_at(self.now + lasts);
        }
        countdown
    }

    /// "3 hours ago". It asks for the frame in which that changes.
    pub(crate) fn time_since(&mut self, then: Timestamp) -> String {
        let now = self.date();
        self.wake_at(self.now + words::until_ago_changes(then, now));
        words::ago(then, now)
    }

    /// Which of `frames` frames, each `step` long, an animation that began at `start` has reached, asking for
    /// the next. `None` once it is over, or if the player has turned animation off.
    pub(crate) fn animation(&mut self, start: Instant, step: Duration, frames: u16) -> Option<u16> {
        let frame = self.now.saturating_duration_since(start).as_millis() / step.as_millis().max(1);
        let frame = u16::try_from(frame).ok().filter(|frame| *frame < frames && self.look.animate)?;
        self.wake_at(start + step * u32::from(frame + 1));
        Some(frame)
    }
}
