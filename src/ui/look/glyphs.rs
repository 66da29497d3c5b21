//! The characters that screens are drawn with. Each is one cell wide.

#[derive(Debug)]
pub(crate) struct Border {
    pub(crate) horizontal: &'static str,
    pub(crate) vertical: &'static str,
    pub(crate) top_left: &'static str,
    pub(crate) top_right: &'static str,
    pub(crate) bottom_left: &'static str,
    pub(crate) bottom_right: &'static str,
    pub(crate) cross: &'static str,
}

#[derive(Debug)]
pub(crate) struct Glyphs {
    pub(crate) border: Border,
    /// For what has the focus, so that colour is not the only sign of it.
    pub(crate) heavy: Border,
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
    pub(crate) block: &'static str,
    /// From lowest to highest.
    pub(crate) bars: [&'static str; 8],
    /// Clubs, diamonds, hearts, spades.
    pub(crate) suits: [&'static str; 4],
    /// Two rows, as wide in ASCII as in Unicode.
    pub(crate) logo: [&'static str; 2],
}

const fn border(parts: [&'static str; 7]) -> Border {
    let [horizontal, vertical, top_left, top_right, bottom_left, bottom_right, cross] = parts;
    Border { horizontal, vertical, top_left, top_right, bottom_left, bottom_right, cross }
}

pub(super) static UNICODE: Glyphs = Glyphs {
    border: border(["─", "│", "╭", "╮", "╰", "╯", "┼"]),
    heavy: border(["━", "┃", "┏", "┓", "┗", "┛", "╋"]),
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
    block: "█",
    bars: ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"],
    suits: ["♣", "♦", "♥", "♠"],
    logo: ["█▀█ ▄▀█ █▀█ █   █▀█ █▀█", "█▀▀ █▀█ █▀▄ █▄▄ █▄█ █▀▄"],
};

pub(super) static ASCII: Glyphs = Glyphs {
    border: border(["-", "|", "+", "+", "+", "+", "+"]),
    heavy: border(["=", "|", "#", "#", "#", "#", "#"]),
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
    block: "#",
    bars: ["_", "_", ".", "-", "-", "=", "#", "#"],
    suits: ["c", "d", "h", "s"],
    logo: [r"|_)  /\  |_) |   /\ |_)", r"|   /--\ | \ |__ \/ | \"],
};
