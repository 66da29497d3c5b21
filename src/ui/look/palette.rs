//! The colours of each theme. Each is given three times: in true colour, of 256 and of 16.

use ratatui::style::Color::{
    self, Black, Blue, Cyan, DarkGray, Gray, Green, LightBlue, LightCyan, LightGreen, LightMagenta, LightRed,
    LightYellow, Magenta, Red, White, Yellow,
};

use super::Depth;

#[derive(Clone, Copy)]
pub(super) struct Paint(u32, u8, Color);

impl Paint {
    pub(super) fn at(self, depth: Depth) -> Color {
        match depth {
            Depth::True => Color::from_u32(self.0),
            Depth::Indexed => Color::Indexed(self.1),
            Depth::Basic => self.2,
            Depth::None => Color::Reset,
        }
    }
}

/// One side's colour in three strengths.
#[derive(Clone, Copy)]
pub(super) struct Shades {
    pub(super) ink: Paint,
    pub(super) soft: Paint,
    /// A background on which `ink` can be read. Sixteen colours have no such thing. The darkest of 256 colours are
    /// still loud (maroon, navy and brown), so the dark themes use a grey there.
    pub(super) tint: Paint,
}

const fn shades(ink: (u32, u8), soft: (u32, u8), tint: (u32, u8), basic: [Color; 2]) -> Shades {
    Shades {
        ink: Paint(ink.0, ink.1, basic[0]),
        soft: Paint(soft.0, soft.1, basic[1]),
        tint: Paint(tint.0, tint.1, Color::Reset),
    }
}

pub(super) struct Palette {
    pub(super) is_dark: bool,
    pub(super) background: Paint,
    pub(super) panel: Paint,
    pub(super) raised: Paint,
    pub(super) hover: Paint,
    pub(super) border: Paint,
    pub(super) text: Paint,
    pub(super) muted: Paint,
    pub(super) faint: Paint,
    pub(super) accent: Paint,
    pub(super) title: Paint,
    pub(super) good: Paint,
    pub(super) bad: Paint,
    pub(super) players: [Shades; 4],
    pub(super) x: Shades,
    pub(super) o: Shades,
    pub(super) gold: Shades,
    pub(super) card: Paint,
    pub(super) card_edge: Paint,
    pub(super) gilt: Paint,
    pub(super) card_back: Shades,
    pub(super) red_suit: Paint,
    pub(super) black_suit: Paint,
}

pub(super) const DARK: Palette = Palette {
    is_dark: true,
    background: Paint(0x121212, 233, Black),
    panel: Paint(0x1e1e1e, 234, Black),
    raised: Paint(0x282828, 235, Black),
    hover: Paint(0x343434, 237, DarkGray),
    border: Paint(0x505050, 239, DarkGray),
    text: Paint(0xffffff, 231, White),
    muted: Paint(0xa5a5a5, 248, Gray),
    faint: Paint(0x787878, 243, DarkGray),
    accent: Paint(0x03dac6, 43, LightCyan),
    title: Paint(0xffd75f, 221, LightYellow),
    good: Paint(0x87e08a, 114, LightGreen),
    bad: Paint(0xff7a85, 210, LightRed),
    players: [
        shades((0xbafc86, 156), (0x76a850, 71), (0x2c4420, 236), [LightGreen, Green]),
        shades((0xbb86fc, 177), (0x8560b8, 97), (0x382858, 236), [LightMagenta, Magenta]),
        shades((0xffb86b, 222), (0xb87c3c, 179), (0x50361a, 236), [LightYellow, Yellow]),
        shades((0x7cd4ff, 117), (0x4c8cb0, 67), (0x1a3c52, 236), [LightCyan, Cyan]),
    ],
    x: shades((0xff5f6d, 203), (0xb03c48, 131), (0x38181c, 236), [LightRed, Red]),
    o: shades((0x5fafff, 75), (0x3c70b0, 25), (0x14263e, 236), [LightBlue, Blue]),
    gold: shades((0xffd75f, 221), (0xc09a30, 178), (0x443a14, 236), [LightYellow, Yellow]),
    card: Paint(0xf6f2e8, 255, White),
    card_edge: Paint(0x8a8a8a, 245, DarkGray),
    gilt: Paint(0xffe082, 222, LightYellow),
    card_back: shades((0x98a8f0, 153), (0x6070c8, 68), (0x2a3880, 25), [LightBlue, Blue]),
    red_suit: Paint(0xd01830, 160, Red),
    black_suit: Paint(0x16161c, 16, Black),
};

pub(super) const LIGHT: Palette = Palette {
    is_dark: false,
    background: Paint(0xf5f5f5, 255, White),
    panel: Paint(0xffffff, 231, White),
    raised: Paint(0xffffff, 231, White),
    hover: Paint(0xe0e0e0, 253, Gray),
    border: Paint(0xb4b4b4, 249, DarkGray),
    text: Paint(0x000000, 16, Black),
    muted: Paint(0x5f5f5f, 241, DarkGray),
    faint: Paint(0x868686, 244, DarkGray),
    accent: Paint(0x0a5fa8, 25, Blue),
    title: Paint(0xc62828, 160, Red),
    good: Paint(0x1b7a2e, 28, Green),
    bad: Paint(0xb0143c, 124, Red),
    players: [
        shades((0x2f7010, 22), (0x62a040, 71), (0xd6f2c0, 193), [Green, Green]),
        shades((0x6a2cc0, 55), (0x9a70dc, 134), (0xe6d8fc, 189), [Magenta, Magenta]),
        shades((0xa04c00, 130), (0xdc8c3c, 173), (0xffe4c4, 223), [Red, Red]),
        shades((0x006494, 24), (0x48a0cc, 74), (0xcceafa, 153), [Blue, Blue]),
    ],
    x: shades((0xd32030, 160), (0xe8808a, 210), (0xfce0e2, 224), [Red, LightRed]),
    o: shades((0x1560c8, 26), (0x78a8e8, 111), (0xdce9fc, 189), [Blue, LightBlue]),
    gold: shades((0x946200, 130), (0xd8a820, 178), (0xffefb0, 229), [Magenta, Magenta]),
    card: Paint(0xffffff, 231, White),
    card_back: shades((0xa8b8f8, 153), (0x7888d8, 68), (0x3c50a8, 25), [Blue, Blue]),
    ..DARK
};

pub(super) const NEON: Palette = Palette {
    background: Paint(0x07020f, 16, Black),
    panel: Paint(0x120826, 232, Black),
    raised: Paint(0x1e0e3c, 234, Black),
    hover: Paint(0x32186a, 54, Blue),
    border: Paint(0x8a2be2, 92, Magenta),
    text: Paint(0xf4f0ff, 231, White),
    muted: Paint(0xb8a4ec, 147, Gray),
    faint: Paint(0x8068b8, 97, Magenta),
    accent: Paint(0x00f0ff, 51, LightCyan),
    title: Paint(0xfff200, 226, LightYellow),
    good: Paint(0x39ff88, 48, LightGreen),
    bad: Paint(0xff4f8b, 204, LightRed),
    players: [
        shades((0x00f0ff, 51), (0x00a0b4, 37), (0x003c4c, 236), [LightCyan, Cyan]),
        shades((0xff5cf0, 207), (0xb020a8, 127), (0x4c0a4c, 236), [LightMagenta, Magenta]),
        shades((0xb6ff00, 154), (0x78a800, 70), (0x2c4400, 236), [LightGreen, Green]),
        shades((0xffa020, 214), (0xb86800, 130), (0x502800, 236), [LightYellow, Yellow]),
    ],
    x: shades((0xff2a6d, 197), (0xb01048, 125), (0x44061e, 236), [LightRed, Red]),
    o: shades((0x1ab8ff, 39), (0x0870c0, 26), (0x04224c, 236), [LightBlue, Blue]),
    gold: shades((0xfff200, 226), (0xc0b000, 178), (0x403c00, 236), [LightYellow, Yellow]),
    card_back: shades((0xff5cf0, 207), (0xb020a8, 127), (0x4c0a6c, 54), [LightMagenta, Magenta]),
    ..DARK
};
