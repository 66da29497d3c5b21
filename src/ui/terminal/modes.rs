//! The terminal modes that the full screen uses. Each is set and reset from the one list here.

/// Something about the client's terminal that the full screen changes, and must change back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    MouseMotion,
    /// They tell a click that only focuses the window from a click on the board.
    FocusReports,
    /// Mouse positions are sent as decimal numbers, so that wide windows work.
    SgrMouse,
    MouseClicks,
    BracketedPaste,
    NoLineWrap,
    AlternateScreen,
    HiddenCursor,
    /// The window's own title is saved, so that the full screen may set another.
    SavedTitle,
}

/// A mode, and the escape sequences that switch it.
pub(super) struct Switch {
    pub(super) mode: Mode,
    pub(super) set: &'static str,
    pub(super) reset: &'static str,
}

/// Every mode, in the order in which they are reset. A mode that is not listed cannot be set.
pub(super) const SWITCHES: [Switch; 9] = [
    Switch { mode: Mode::MouseMotion, set: "\x1b[?1003h", reset: "\x1b[?1003l" },
    Switch { mode: Mode::FocusReports, set: "\x1b[?1004h", reset: "\x1b[?1004l" },
    Switch { mode: Mode::SgrMouse, set: "\x1b[?1006h", reset: "\x1b[?1006l" },
    Switch { mode: Mode::MouseClicks, set: "\x1b[?1000h", reset: "\x1b[?1000l" },
    Switch { mode: Mode::BracketedPaste, set: "\x1b[?2004h", reset: "\x1b[?2004l" },
    Switch { mode: Mode::NoLineWrap, set: "\x1b[?7l", reset: "\x1b[?7h" },
    Switch { mode: Mode::AlternateScreen, set: "\x1b[?1049h", reset: "\x1b[?1049l" },
    Switch { mode: Mode::HiddenCursor, set: "\x1b[?25l", reset: "\x1b[?25h" },
    // The empty title brings back the default one on terminals that keep no stack of titles.
    Switch { mode: Mode::SavedTitle, set: "\x1b[22;0t", reset: "\x1b]2;\x07\x1b[23;0t" },
];

/// Which modes are set on one client's terminal.
#[derive(Debug, Default)]
pub(super) struct Modes {
    /// In the order of [`SWITCHES`].
    is_set: [bool; SWITCHES.len()],
}

impl Modes {
    /// What must be assumed of a terminal about which nothing is known.
    pub(super) fn all_set() -> Self {
        Self { is_set: [true; SWITCHES.len()] }
    }

    pub(super) fn is_set(&self, mode: Mode) -> bool {
        SWITCHES.iter().zip(self.is_set).any(|(switch, is_set)| switch.mode == mode && is_set)
    }

    /// Sets or resets a mode. Nothing is written if it is already as wanted.
    pub(super) fn switch(&mut self, mode: Mode, wanted: bool, out: &mut String) {
        for (switch, is_set) in SWITCHES.iter().zip(&mut self.is_set) {
            if switch.mode == mode && *is_set != wanted {
                *is_set = wanted;
                out.push_str(if wanted { switch.set } else { switch.reset });
            }
        }
    }

    pub(super) fn set(&mut self, mode: Mode, out: &mut String) {
        self.switch(mode, true, out);
    }

    pub(super) fn reset(&mut self, mode: Mode, out: &mut String) {
        self.switch(mode, false, out);
    }

    pub(super) fn reset_all(&mut self, out: &mut String) {
        for switch in &SWITCHES {
            self.reset(switch.mode, out);
        }
    }
}
