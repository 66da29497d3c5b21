//! Styles named by what they mean.

use std::sync::LazyLock;

use ratatui::style::{Color, Modifier, Style};

use super::Depth;
use super::palette::{self, Paint, Palette, Shades};
use crate::protocol::ThemeName;

/// Surfaces set both colours. The others set only the ink, and so suit any surface.
#[derive(Debug)]
pub(crate) struct Styles {
    /// Surface: the whole screen.
    pub(crate) background: Style,
    /// Surface: inside a panel.
    pub(crate) panel: Style,
    /// Surface: a dialog or a text field.
    pub(crate) raised: Style,
    /// Surface: the chosen row or button.
    pub(crate) selection: Style,
    /// Laid over whatever is under the pointer; it keeps the ink.
    pub(crate) hover: Style,
    pub(crate) border: Style,
    pub(crate) text: Style,
    pub(crate) strong: Style,
    pub(crate) muted: Style,
    /// Quieter than `muted`: for what need not be read.
    pub(crate) faint: Style,
    pub(crate) accent: Style,
    /// The name of a key, in a footer or on a button.
    pub(crate) key: Style,
    pub(crate) title: Style,
    /// Something that waits for the player.
    pub(crate) notable: Style,
    pub(crate) good: Style,
    pub(crate) bad: Style,
    pub(crate) players: [Hue; 4],
    pub(crate) x: Hue,
    pub(crate) o: Hue,
    /// Coins and hints.
    pub(crate) gold: Hue,
    /// The metal of a coin and the letter on it, where there are [`Styles::tints`].
    pub(crate) coin: Style,
    pub(crate) coin_stamp: Style,
    /// Surface: the face of a card.
    pub(crate) card: Style,
    pub(crate) card_edge: Style,
    /// A card's face stands out from the background without an outline.
    pub(crate) bright_cards: bool,
    /// Laid over the face of a winning card, if faces are painted.
    pub(crate) gilt: Option<Style>,
    pub(crate) card_back: Hue,
    /// On the face of a card.
    pub(crate) red_suit: Style,
    /// Backgrounds come in shades, so shapes can be filled. Otherwise they must be outlined or hatched.
    pub(crate) tints: bool,
    /// [`Hue::tint`] has the hue's own colour behind it. With 256 colours on a dark theme it has grey.
    pub(crate) colored_tints: bool,
    pub(crate) colored: bool,
}

/// One side's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hue {
    pub(crate) ink: Style,
    pub(crate) soft: Style,
    /// The ink on a wash of itself: glow and box fills. Without [`Styles::tints`], just the ink.
    pub(crate) tint: Style,
    /// Surface: a block of the colour.
    pub(crate) solid: Style,
}

/// ratatui adds a style's modifiers to those already in a cell, so each of ours first removes them all.
const fn ink(color: Color) -> Style {
    Style::new().fg(color).remove_modifier(Modifier::all())
}

const PLAIN: Style = ink(Color::Reset);

impl Styles {
    pub(super) fn of(theme: ThemeName, depth: Depth) -> &'static Self {
        static MONOCHROME: LazyLock<Styles> = LazyLock::new(Styles::monochrome);
        static TERMINAL: LazyLock<Styles> = LazyLock::new(Styles::terminal);
        static PAINTED: LazyLock<[[Styles; 3]; 3]> = LazyLock::new(|| {
            [palette::DARK, palette::LIGHT, palette::NEON].map(|palette| {
                [Depth::Basic, Depth::Indexed, Depth::True].map(|depth| Styles::painted(&palette, depth))
            })
        });
        let depth = match depth {
            Depth::None => return &MONOCHROME,
            Depth::Basic => 0,
            Depth::Indexed => 1,
            Depth::True => 2,
        };
        match theme {
            ThemeName::Dark => &PAINTED[0][depth],
            ThemeName::Light => &PAINTED[1][depth],
            ThemeName::Neon => &PAINTED[2][depth],
            ThemeName::Terminal => &TERMINAL,
        }
    }

    fn painted(palette: &Palette, depth: Depth) -> Self {
        let tints = depth >= Depth::Indexed;
        let ink = |paint: Paint| ink(paint.at(depth));
        let on = |text: Paint, surface: Paint| ink(text).bg(surface.at(depth));
        let hue = |shades: Shades| Hue {
            ink: ink(shades.ink),
            soft: ink(shades.soft),
            tint: if tints { on(shades.ink, shades.tint) } else { ink(shades.ink) },
            solid: on(palette.background, shades.ink),
        };
        Self {
            background: on(palette.text, palette.background),
            panel: on(palette.text, palette.panel),
            raised: on(palette.text, palette.raised),
            selection: on(palette.background, palette.accent),
            hover: if tints { Style::new().bg(palette.hover.at(depth)) } else { Style::new().underlined() },
            border: ink(palette.border),
            text: ink(palette.text),
            strong: ink(palette.text).bold(),
            muted: ink(palette.muted),
            faint: ink(palette.faint),
            accent: ink(palette.accent),
            key: ink(palette.accent).bold(),
            title: ink(palette.title).bold(),
            notable: ink(palette.gold.ink).bold(),
            good: ink(palette.good),
            bad: ink(palette.bad),
            players: palette.players.map(hue),
            x: hue(palette.x),
            o: hue(palette.o),
            gold: hue(palette.gold),
            coin: ink(palette::DARK.gold.ink),
            coin_stamp: ink(palette::LIGHT.gold.ink),
            card: on(palette.black_suit, palette.card),
            card_edge: ink(palette.card_edge),
            bright_cards: palette.is_dark,
            gilt: Some(Style::new().bg(palette.gilt.at(depth))),
            card_back: hue(palette.card_back),
            red_suit: ink(palette.red_suit),
            tints,
            colored_tints: depth == Depth::True || (tints && !palette.is_dark),
            colored: true,
        }
    }

    /// The background may be light or dark, so this keeps to the colours that show on both: no yellow.
    fn terminal() -> Self {
        let hue =
            |color| Hue { ink: ink(color), soft: ink(color), tint: ink(color), solid: ink(color).reversed() };
        Self {
            selection: ink(Color::Cyan).bg(Color::Reset).reversed(),
            border: PLAIN.dim(),
            faint: PLAIN.dim(),
            accent: ink(Color::Cyan),
            key: ink(Color::Cyan).bold(),
            good: ink(Color::Green),
            bad: ink(Color::Red),
            players: [Color::Green, Color::Magenta, Color::Red, Color::LightBlue].map(hue),
            x: hue(Color::Red),
            o: hue(Color::LightBlue),
            gold: hue(Color::Magenta),
            card_back: hue(Color::LightBlue),
            red_suit: ink(Color::Red),
            colored: true,
            ..Self::monochrome()
        }
    }

    fn monochrome() -> Self {
        let surface = PLAIN.bg(Color::Reset);
        let hue = Hue { ink: PLAIN, soft: PLAIN, tint: PLAIN, solid: surface.reversed() };
        Self {
            background: surface,
            panel: surface,
            raised: surface,
            selection: surface.reversed(),
            hover: Style::new().underlined(),
            border: PLAIN,
            text: PLAIN,
            strong: PLAIN.bold(),
            muted: PLAIN,
            faint: PLAIN,
            accent: PLAIN.bold(),
            key: PLAIN.bold(),
            title: PLAIN.bold(),
            notable: PLAIN.bold(),
            good: PLAIN.bold(),
            bad: PLAIN.bold(),
            players: [hue; 4],
            x: hue,
            o: hue,
            gold: hue,
            coin: PLAIN,
            coin_stamp: PLAIN,
            card: surface,
            card_edge: PLAIN,
            bright_cards: false,
            gilt: None,
            card_back: hue,
            red_suit: PLAIN,
            tints: false,
            colored_tints: false,
            colored: false,
        }
    }
}
