//! What a client's terminal can show, judged by what it sent.

/// How many colours a terminal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    None,
    Basic,
    Indexed,
    True,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Abilities {
    pub(super) depth: Depth,
    pub(super) unicode: bool,
    pub(super) emoji: bool,
    /// The Linux console, whose fonts hold 512 glyphs at most.
    pub(super) console: bool,
    pub(crate) titles: bool,
}

/// Words in `TERM` that promise true colour, which matters because `ssh` seldom forwards `COLORTERM`.
const TRUE_COLOR: &[&str] = &[
    "direct",
    "truecolor",
    "24bit",
    "kitty",
    "ghostty",
    "alacritty",
    "wezterm",
    "foot",
    "contour",
    "iterm2",
    "rio",
];

impl Abilities {
    pub(crate) fn detect(term: &str, env: &[(String, String)]) -> Self {
        let variable = |name: &str| {
            let value =
                env.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.to_ascii_lowercase());
            value.filter(|value| !value.is_empty())
        };
        let term = term.to_ascii_lowercase();
        let says = |words: &[&str]| term.split(['-', '.', '+']).any(|word| words.contains(&word));
        let is_vt =
            term.strip_prefix("vt").is_some_and(|model| model.starts_with(|c: char| c.is_ascii_digit()));
        let hardware = is_vt || says(&["dumb"]);
        let console = term.starts_with("linux");

        let offered =
            if matches!(variable("COLORTERM").as_deref(), Some("truecolor" | "24bit")) || says(TRUE_COLOR) {
                Depth::True
            } else if says(&["256color"]) {
                Depth::Indexed
            } else if hardware || says(&["mono", "m"]) {
                Depth::None
            } else {
                Depth::Basic
            };
        // Most clients send no locale, and nearly all of those speak UTF-8.
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        let utf8 = locale.map(|locale| locale.contains("utf-8") || locale.contains("utf8"));
        let unicode = utf8.unwrap_or(!hardware && term != "ansi");
        Self {
            depth: if variable("NO_COLOR").is_some() { Depth::None } else { offered },
            unicode,
            emoji: unicode && offered >= Depth::Indexed && !console,
            console,
            titles: !(hardware || console || says(&["ansi", "cons25", "sun", "wsvt25"])),
        }
    }
}
