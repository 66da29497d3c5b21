//! One table of keys for each screen. Dispatch, the footer and the help all come from it.

use super::input::{Input, Key};

pub(crate) const ARROWS: &[Key] = &[Key::Up, Key::Down, Key::Left, Key::Right];
pub(crate) const UP_DOWN: &[Key] = &[Key::Up, Key::Down];
pub(crate) const LEFT_RIGHT: &[Key] = &[Key::Left, Key::Right];
pub(crate) const SCROLLING: &[Key] = &[Key::Up, Key::Down, Key::PageUp, Key::PageDown];
pub(crate) const TABS: &[Key] = &[Key::Tab, Key::BackTab];
pub(crate) const CHOOSE: &[Key] = &[Key::Enter, Key::Char(' ')];

/// Letters are given in lower case, and match either.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keys {
    One(Key),
    Letters(&'static str),
    Many(&'static [Key]),
}

impl Keys {
    /// For help that stands for no key of the page's own.
    pub(crate) const NONE: Self = Self::Many(&[]);

    pub(crate) fn iter(self) -> impl Iterator<Item = Key> {
        let (one, letters, many) = match self {
            Self::One(key) => (Some(key), "", &[][..]),
            Self::Letters(letters) => (None, letters, &[][..]),
            Self::Many(keys) => (None, "", keys),
        };
        one.into_iter().chain(letters.chars().map(Key::Char)).chain(many.iter().copied())
    }

    pub(crate) fn contains(self, key: Key) -> bool {
        self.iter().any(|own| own == key.folded())
    }

    /// What a click on their help presses. Help for several different actions cannot be clicked.
    pub(crate) fn clicked(self) -> Option<Key> {
        match self {
            Self::One(key) => Some(key),
            Self::Many([Key::Enter, ..]) => Some(Key::Enter),
            Self::Many([Key::Tab, ..]) => Some(Key::Tab),
            Self::Many([Key::Esc, ..]) => Some(Key::Esc),
            _ => None,
        }
    }
}

impl From<Key> for Keys {
    fn from(key: Key) -> Self {
        Self::One(key)
    }
}

impl From<char> for Keys {
    fn from(letter: char) -> Self {
        Self::One(Key::Char(letter))
    }
}

impl From<&'static str> for Keys {
    fn from(letters: &'static str) -> Self {
        Self::Letters(letters)
    }
}

impl From<&'static [Key]> for Keys {
    fn from(keys: &'static [Key]) -> Self {
        Self::Many(keys)
    }
}

/// How a binding is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyHelp {
    pub(crate) keys: Keys,
    /// `T`, `Esc`, `1-9`. Without one, the binding is shown nowhere.
    pub(crate) cap: &'static str,
    /// A word or two, for the footer.
    pub(crate) label: &'static str,
    /// A phrase, for the help.
    pub(crate) about: &'static str,
    pub(crate) in_footer: bool,
    /// Stays in a narrow footer; the others are dropped, last first.
    pub(crate) essential: bool,
}

impl KeyHelp {
    pub(crate) const fn new(keys: Keys, cap: &'static str, label: &'static str) -> Self {
        Self { keys, cap, label, about: label, in_footer: !cap.is_empty(), essential: false }
    }

    pub(crate) fn about(&mut self, about: &'static str) -> &mut Self {
        self.about = about;
        self
    }

    pub(crate) fn not_in_footer(&mut self) -> &mut Self {
        self.in_footer = false;
        self
    }

    pub(crate) fn essential(&mut self) -> &mut Self {
        self.essential = true;
        self
    }
}

/// The keys that work now, built afresh from a page's state.
#[derive(Debug)]
pub(crate) struct Keymap<A> {
    help: Vec<KeyHelp>,
    actions: Vec<A>,
}

impl<A: Copy> Keymap<A> {
    pub(crate) fn new() -> Self {
        Self { help: Vec::with_capacity(24), actions: Vec::with_capacity(24) }
    }

    pub(crate) fn add(
        &mut self,
        keys: impl Into<Keys>,
        action: A,
        cap: &'static str,
        label: &'static str,
    ) -> &mut KeyHelp {
        self.bind(KeyHelp::new(keys.into(), cap, label), action)
    }

    /// In a debug build, and so in every test, binding a key twice panics.
    pub(crate) fn bind(&mut self, help: KeyHelp, action: A) -> &mut KeyHelp {
        let keys = help.keys;
        debug_assert!(
            keys.iter().all(|key| self.action_for(key).is_none()),
            "{keys:?} would mean two things"
        );
        self.actions.push(action);
        self.help.push_mut(help)
    }

    pub(crate) fn add_back(&mut self, action: A) -> &mut KeyHelp {
        self.add(Key::Esc, action, "Esc", "back").essential()
    }

    /// More keys for an action, shown nowhere.
    pub(crate) fn alias(&mut self, keys: impl Into<Keys>, action: A) {
        self.add(keys, action, "", "");
    }

    pub(crate) fn action_for(&self, key: Key) -> Option<A> {
        self.help
            .iter()
            .zip(&self.actions)
            .find(|(help, _)| help.keys.contains(key))
            .map(|(_, action)| *action)
    }

    /// The action that `input` asks for, and its key in lower case.
    pub(crate) fn find(&self, input: &Input) -> Option<(A, Key)> {
        let key = input.key()?.folded();
        Some((self.action_for(key)?, key))
    }

    pub(crate) fn into_help(self) -> Vec<KeyHelp> {
        self.help
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_match_in_either_case() {
        let mut keys = Keymap::new();
        keys.add("abc", 1, "A-C", "pick");
        assert_eq!(keys.find(&Input::Key(Key::Char('B'))), Some((1, Key::Char('b'))));
        assert_eq!(keys.find(&Input::Key(Key::Char('d'))), None);
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "two things")]
    fn a_key_cannot_mean_two_things() {
        let mut keys = Keymap::new();
        keys.add("abc", 1, "A-C", "pick");
        keys.add('b', 2, "B", "back");
    }
}
