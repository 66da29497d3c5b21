//! How things look on one player's terminal: styles named by meaning, and the glyphs that it can show.

mod abilities;
mod glyphs;
mod palette;
mod styles;
#[cfg(test)]
mod tests;

use std::ops::Deref;

pub(crate) use abilities::{Abilities, Depth};
pub(crate) use glyphs::Glyphs;
pub(crate) use styles::{Hue, Styles};

use crate::protocol::{Ascii, Colors, Settings};

/// Derefs to its [`Styles`], so that drawing code reads `look.accent` and `look.glyphs.pointer`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    styles: &'static Styles,
    pub(crate) glyphs: &'static Glyphs,
    /// Boards and pictures are drawn in ASCII.
    pub(crate) ascii: bool,
    /// So is what players write.
    pub(crate) only_ascii: bool,
    pub(crate) emoji: bool,
    pub(crate) animate: bool,
}

impl Look {
    pub(crate) fn new(settings: &Settings, client: Abilities) -> Self {
        let depth = match settings.colors {
            Colors::Auto => client.depth,
            Colors::True => Depth::True,
            Colors::Indexed => Depth::Indexed,
            Colors::Basic => Depth::Basic,
            Colors::None => Depth::None,
        };
        let only_ascii = match settings.ascii {
            Ascii::Auto => !client.unicode,
            Ascii::On => true,
            Ascii::Off => false,
        };
        let ascii = only_ascii || (client.console && settings.ascii == Ascii::Auto);
        Self {
            styles: Styles::of(settings.theme, depth),
            glyphs: match (only_ascii, ascii) {
                (true, _) => &glyphs::ASCII,
                (_, true) => &glyphs::CONSOLE,
                _ => &glyphs::UNICODE,
            },
            ascii,
            only_ascii,
            emoji: client.emoji && !ascii,
            animate: settings.animation.is_on(),
        }
    }

    /// After a sentence about something that is still going on.
    pub(crate) fn trailing_dots(&self) -> &'static str {
        self.pick("…", "...")
    }

    /// For a glyph that only one screen needs.
    pub(crate) fn pick<T>(&self, unicode: T, ascii: T) -> T {
        if self.ascii { ascii } else { unicode }
    }
}

impl Deref for Look {
    type Target = Styles;

    fn deref(&self) -> &Styles {
        self.styles
    }
}
