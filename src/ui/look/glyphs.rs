//! The characters that screens are drawn with. Each is one cell wide.

use ratatui::symbols::{bar, border, line};

#[derive(Debug)]
pub(crate) struct Glyphs {
    pub(crate) border: border::Set<'static>,
    /// For what has the focus, so that colour is not the only sign of it.
    pub(crate) heavy_border: border::Set<'static>,
    pub(crate) line: line::Set<'static>,
    pub(crate) heavy_line: line::Set<'static>,
    /// Before the chosen row, or whoever is to move.
    pub(crate) pointer: &'static str,
    pub(crate) left: &'static str,
    pub(crate) right: &'static str,
    pub(crate) up: &'static str,
    pub(crate) down: &'static str,
    pub(crate) dot: &'static str,
    pub(crate) ring: &'static str,
    /// Between the parts of a heading.
    pub(crate) separator: &'static str,
    pub(crate) ellipsis: &'static str,
    pub(crate) star: &'static str,
    pub(crate) shade: &'static str,
    pub(crate) bars: bar::Set<'static>,
    /// Clubs, diamonds, hearts, spades.
    pub(crate) suits: [&'static str; 4],
    /// Two rows, as wide in ASCII as in Unicode.
    pub(crate) logo: [&'static str; 2],
}

const fn ascii_border(horizontal: &'static str, corner: &'static str) -> border::Set<'static> {
    border::Set {
        top_left: corner,
        top_right: corner,
        bottom_left: corner,
        bottom_right: corner,
        vertical_left: "|",
        vertical_right: "|",
        horizontal_top: horizontal,
        horizontal_bottom: horizontal,
    }
}

const fn ascii_line(horizontal: &'static str, joint: &'static str) -> line::Set<'static> {
    line::Set {
        vertical: "|",
        horizontal,
        top_right: joint,
        top_left: joint,
        bottom_right: joint,
        bottom_left: joint,
        vertical_left: joint,
        vertical_right: joint,
        horizontal_down: joint,
        horizontal_up: joint,
        cross: joint,
    }
}

pub(super) static UNICODE: Glyphs = Glyphs {
    border: border::ROUNDED,
    heavy_border: border::THICK,
    line: line::NORMAL,
    heavy_line: line::THICK,
    pointer: "▸",
    left: "◂",
    right: "▸",
    up: "▴",
    down: "▾",
    dot: "●",
    ring: "○",
    separator: "·",
    ellipsis: "…",
    star: "★",
    shade: "░",
    bars: bar::NINE_LEVELS,
    suits: ["♣", "♦", "♥", "♠"],
    logo: ["█▀█ ▄▀█ █▀█ █   █▀█ █▀█", "█▀▀ █▀█ █▀▄ █▄▄ █▄█ █▀▄"],
};

/// Only what both the kernel's own font and those of `console-setup` have.
pub(super) static CONSOLE: Glyphs = Glyphs {
    border: border::PLAIN,
    heavy_border: border::DOUBLE,
    line: line::NORMAL,
    heavy_line: line::DOUBLE,
    up: "▲",
    down: "▼",
    dot: "■",
    separator: "·",
    shade: "░",
    ..ASCII
};

pub(super) const ASCII: Glyphs = Glyphs {
    border: ascii_border("-", "+"),
    heavy_border: ascii_border("=", "#"),
    line: ascii_line("-", "+"),
    heavy_line: ascii_line("=", "#"),
    pointer: ">",
    left: "<",
    right: ">",
    up: "^",
    down: "v",
    dot: "*",
    ring: "o",
    separator: "-",
    ellipsis: "~",
    star: "*",
    shade: ":",
    bars: bar::Set {
        empty: " ",
        one_eighth: "_",
        one_quarter: "_",
        three_eighths: ".",
        half: "-",
        five_eighths: "-",
        three_quarters: "=",
        seven_eighths: "#",
        full: "#",
    },
    suits: ["c", "d", "h", "s"],
    logo: [r"|_)  /\  |_) |   /\ |_)", r"|   /--\ | \ |__ \/ | \"],
};
