//! What nearly every page and widget needs, from ratatui and from here.

pub(super) use ratatui::buffer::Buffer;
pub(super) use ratatui::layout::Constraint::{self, Length, Min};
pub(super) use ratatui::layout::{Flex, Layout, Margin, Offset, Rect};
pub(super) use ratatui::style::Style;
pub(super) use ratatui::text::{Line, Span, Text};
pub(super) use ratatui::widgets::{Block, Clear, Fill, Padding, Paragraph, StatefulWidget, Widget};

pub(super) use super::damage::Part;
pub(super) use super::input::{Control, Input, Key, Target};
pub(super) use super::keymap::{ARROWS, CHOOSE, KeyHelp, Keymap, Keys, LEFT_RIGHT, SCROLLING, TABS, UP_DOWN};
pub(super) use super::look::{Hue, Look};
pub(super) use super::page::{Context, Destination, Page, Question, Reply, Role};
pub(super) use super::render::Ui;
pub(super) use super::widgets::text::{Measure, ellipsize, measured, wrapped, wrapped_rows};
pub(super) use super::widgets::{Surround, panel};
pub(super) use super::world::World;
