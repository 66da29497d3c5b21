//! A player's own settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ErrorCode, Proposal, Refusal, Symbol, clean};
use crate::games::GameKind;

/// Stored as JSON; a missing field takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) theme: ThemeName,
    pub(crate) colors: Colors,
    pub(crate) ascii: Ascii,
    pub(crate) animation: Switch,
    pub(crate) mouse: Switch,
    pub(crate) bell: Switch,
    pub(crate) notify: Notifications,
    pub(crate) invitations: Switch,
    pub(crate) face: FaceName,
    pub(crate) bot: bool,
    pub(crate) mark: Option<Symbol>,
    /// The match last proposed in each game, to fill the new-match dialog.
    pub(crate) last: BTreeMap<GameKind, Proposal>,
    /// The game at which the player last sat down on the full screen. Its pages open on that game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last_game: Option<GameKind>,
}

impl Settings {
    /// Takes `other`'s choice wherever this has the default. The label of a bot is not passed on.
    pub(crate) fn fill_from(&mut self, other: Self) {
        fn fill<T: Default + PartialEq>(own: &mut T, other: T) {
            if *own == T::default() {
                *own = other;
            }
        }
        let Self {
            theme,
            colors,
            ascii,
            animation,
            mouse,
            bell,
            notify,
            invitations,
            face,
            bot: _,
            mark,
            last,
            last_game,
        } = other;
        fill(&mut self.theme, theme);
        fill(&mut self.colors, colors);
        fill(&mut self.ascii, ascii);
        fill(&mut self.animation, animation);
        fill(&mut self.mouse, mouse);
        fill(&mut self.bell, bell);
        fill(&mut self.notify, notify);
        fill(&mut self.invitations, invitations);
        fill(&mut self.face, face);
        fill(&mut self.mark, mark);
        fill(&mut self.last_game, last_game);
        for (game, proposal) in last {
            self.last.entry(game).or_insert(proposal);
        }
    }
}

macro_rules! choices {
    ($name:ident { $first:ident = $first_word:literal, $($variant:ident = $word:literal),+ }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub(crate) enum $name {
            #[default]
            #[serde(rename = $first_word)]
            $first,
            $(#[serde(rename = $word)] $variant),+
        }

        impl $name {
            const WORDS: &[&str] = &[$first_word, $($word),+];

            fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            fn from_word(word: &str) -> Option<Self> {
                [Self::$first, $(Self::$variant),+].into_iter().find(|choice| choice.word() == word)
            }
        }
    };
}

choices!(ThemeName { Dark = "dark", Light = "light", Neon = "neon", Terminal = "terminal" });
choices!(Colors { Auto = "auto", True = "true", Indexed = "256", Basic = "16", None = "none" });
choices!(Ascii { Auto = "auto", On = "on", Off = "off" });
choices!(Switch { On = "on", Off = "off" });
choices!(Notifications { Off = "off", Osc9 = "osc9", Osc777 = "osc777" });
choices!(FaceName { Full = "full", Text = "text" });

impl Switch {
    pub(crate) fn is_on(self) -> bool {
        self == Self::On
    }
}

/// One row of the settings, for `set`, the settings screen and the help.
pub(crate) struct Setting {
    /// As `set` takes it.
    pub(crate) name: &'static str,
    /// As a label or a sentence says it.
    pub(crate) title: &'static str,
    /// `mark` also takes any symbol.
    pub(crate) values: &'static [&'static str],
    pub(crate) about: &'static str,
    /// Other words by which the palette finds it.
    pub(crate) words: &'static str,
    pub(crate) get: fn(&Settings) -> String,
    put: fn(&mut Settings, &str) -> Option<()>,
}

macro_rules! choice {
    ($field:ident: $kind:ident, $title:literal, $about:literal, $words:literal) => {
        Setting {
            name: stringify!($field),
            title: $title,
            values: $kind::WORDS,
            about: $about,
            words: $words,
            get: |settings| settings.$field.word().to_owned(),
            put: |settings, word| $kind::from_word(&word.to_lowercase()).map(|value| settings.$field = value),
        }
    };
}

pub(crate) const SETTINGS: &[Setting] = &[
    choice!(theme: ThemeName, "Theme", "The colours of the screen, or those of your terminal", "change colours colors dark light"),
    choice!(colors: Colors, "Colours", "How many colours your terminal can show", "colors"),
    choice!(ascii: Ascii, "ASCII only", "Draw with plain characters, if the boards look broken", "unicode font"),
    choice!(animation: Switch, "Animation", "Things that flash, slide and spin", "motion"),
    choice!(mouse: Switch, "Mouse", "Let the mouse click on things", "click"),
    choice!(bell: Switch, "Bell", "Ring for an invitation, your name in the chat, low time, and your turn after a wait", "sound beep"),
    choice!(notify: Notifications, "Notifications", "Desktop messages for invitations, and your turn after a wait; try both kinds", "notify alert remind"),
    choice!(invitations: Switch, "Invitations", "Let other players invite you", "disturb"),
    choice!(face: FaceName, "Display", "The full screen, or plain lines for a screen reader", "screen reader text face"),
    Setting {
        name: "mark",
        title: "Your mark",
        values: &["auto", "X", "O"],
        about: "Your mark in a game of X and O. Any single symbol works too",
        words: "symbol",
        get: |settings| settings.mark.as_ref().map_or("auto".to_owned(), Symbol::to_string),
        put: |settings, word| {
            settings.mark =
                if word.eq_ignore_ascii_case("auto") { None } else { Some(Symbol::parse(word).ok()?) };
            Some(())
        },
    },
    Setting {
        name: "bot",
        title: "Bot label",
        values: &["off", "on"],
        about: "Show others that this account is a program",
        words: "program",
        get: |settings| if settings.bot { "on" } else { "off" }.to_owned(),
        put: |settings, word| {
            Switch::from_word(&word.to_lowercase()).map(|value| settings.bot = value.is_on())
        },
    },
];

impl Setting {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let wanted = name.to_lowercase().replace("colour", "color");
        SETTINGS.iter().find(|setting| setting.name == wanted)
    }

    /// The value in words, where the one that `set` takes would not be understood alone.
    pub(crate) fn value_in_words(&self, settings: &Settings) -> String {
        let value = (self.get)(settings);
        match (self.name, value.as_str()) {
            ("face", "full") => "full screen".to_owned(),
            ("face", "text") => "plain text".to_owned(),
            ("colors", "true") => "true colour".to_owned(),
            _ => value,
        }
    }

    /// "Colours set to 16", with no full stop.
    pub(crate) fn confirmation(&self, settings: &Settings) -> String {
        format!("{} set to {}", self.title, self.value_in_words(settings))
    }
}

impl Settings {
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<&'static Setting, Refusal> {
        let Some(setting) = Setting::named(name) else {
            let names: Vec<_> = SETTINGS.iter().map(|setting| setting.name).collect();
            let message =
                format!("There is no setting {}. There are: {}.", clean::quote(name), names.join(", "));
            return Err(ErrorCode::BadArguments.because(message));
        };
        (setting.put)(self, value).map(|()| setting).ok_or_else(|| {
            let or_symbol =
                if setting.name == "mark" { ", or one visible character that is not a digit" } else { "" };
            let name = setting.name;
            let value = clean::quote(value);
            let values = setting.values.join(", ");
            ErrorCode::BadArguments
                .because(format!("{name} cannot be {value}. It can be: {values}{or_symbol}."))
        })
    }
}
