//! Turns the list of typed games into closed enums, so that callers need no generics.

/// Defines `GameKind`, `Move`, `Chance`, `Round` and `View` from a line for each game.
macro_rules! games {
    ($(#[$doc:meta] $name:ident => $module:ident::$state:ident,)+) => {
        use game::Game;

        /// Which game.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum GameKind {
            $(#[$doc] $name,)+
        }

        impl GameKind {
            /// Every game, in the order of menus.
            pub const ALL: &'static [Self] = &[$(Self::$name),+];

            fn about(self) -> &'static about::About {
                match self {
                    $(Self::$name => $module::$state::ABOUT,)+
                }
            }
        }

        /// A move of any game. It displays in the game's notation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Move {
            $(#[$doc] $name($module::Move),)+
        }

        impl std::fmt::Display for Move {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$name(play) => f.pad(&play.to_string()),)+
                }
            }
        }

        $(impl From<$module::Move> for Move {
            fn from(play: $module::Move) -> Self {
                Self::$name(play)
            }
        })+

        /// The cards as they were shuffled. It is a secret, and its text is stable enough to store.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Chance(AnyChance);

        #[derive(Clone, Debug, PartialEq, Eq)]
        enum AnyChance {
            $($name(<$module::$state as Game>::Chance),)+
        }

        impl std::fmt::Display for Chance {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.0 {
                    $(AnyChance::$name(ref chance) => chance.fmt(f),)+
                }
            }
        }

        /// The whole state of one round, secrets included.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Round {
            variant: Variant,
            state: AnyState,
        }

        #[derive(Clone, Debug, PartialEq)]
        enum AnyState {
            $($name($module::$state),)+
        }

        impl Round {
            /// A round that `first` starts, or what is wrong with the variant.
            pub fn new(variant: Variant, first: Seat) -> Result<Self, String> {
                let variant = variant.checked()?;
                if first.index() >= variant.seats {
                    return Err(format!("A table of {} has no seat {}.", variant.seats, first.index()));
                }
                let state = match variant.game {
                    $(GameKind::$name => AnyState::$name(Game::new(variant.size, variant.seats, first)),)+
                };
                Ok(Self { variant, state })
            }

            /// The game, with its size filled in.
            pub fn variant(&self) -> Variant {
                self.variant
            }

            /// Whose turn it is, or how the round ended.
            pub fn status(&self) -> Status {
                match &self.state {
                    $(AnyState::$name(state) => Game::status(state),)+
                }
            }

            /// Whether a deal or a reshuffle is due before play can go on.
            pub fn wants_chance(&self) -> bool {
                match &self.state {
                    $(AnyState::$name(state) => state.wants_chance(),)+
                }
            }

            /// Shuffles, if that is due. Nothing changes until [`apply_chance`](Self::apply_chance).
            pub fn roll(&self, rng: &mut impl rand::Rng) -> Option<Chance> {
                match &self.state {
                    $(AnyState::$name(state) => state.roll(rng).map(AnyChance::$name).map(Chance),)+
                }
            }

            /// Reads a shuffle back from its text.
            pub fn parse_chance(&self, text: &str) -> Result<Chance, Illegal> {
                match &self.state {
                    $(AnyState::$name(state) => state.parse_chance(text).map(AnyChance::$name).map(Chance),)+
                }
            }

            /// Deals or reshuffles. A refusal changes nothing.
            pub fn apply_chance(&mut self, chance: &Chance) -> Result<(), Illegal> {
                match (&mut self.state, &chance.0) {
                    $((AnyState::$name(state), AnyChance::$name(chance)) => state.apply_chance(chance),)+
                    _ => Err(Illegal::because("That shuffle belongs to another game.")),
                }
            }

            /// Reads a move in the game's notation. Whether it can be played now is for [`play`](Self::play).
            pub fn parse_move(&self, text: &str) -> Result<Move, Illegal> {
                match &self.state {
                    $(AnyState::$name(state) => state.parse_move(text.trim()).map(Move::$name),)+
                }
            }

            /// Reads a move as people type it, such as `a1-a2` or `cell 5`, or both moves of a turn at cards.
            pub(crate) fn read_moves(&self, text: &str) -> Result<Vec<Move>, Illegal> {
                typing::with_words(text, |words| match &self.state {
                    $(AnyState::$name(state) => Ok(state.read_moves(words)?.into_iter().map(Move::$name).collect()),)+
                })
            }

            /// Rewrites a list of moves that is in another notation. `None` if it is not.
            fn respell_record(&self, words: &[&str]) -> Option<Vec<String>> {
                match &self.state {
                    $(AnyState::$name(state) => state.respell_record(words),)+
                }
            }

            /// Moves for `seat`. A refusal changes nothing.
            pub fn play(&mut self, seat: Seat, play: Move) -> Result<(), Illegal> {
                if self.status().turn().ok_or(Illegal::RoundOver)? != seat {
                    return Err(Illegal::NotYourTurn);
                }
                match (&mut self.state, play) {
                    $((AnyState::$name(state), Move::$name(play)) => state.play(seat, play),)+
                    _ => Err(Illegal::because("That move belongs to another game.")),
                }
            }

            /// Takes out a seat that resigned or ran out of time. It is skipped and cannot win,
            /// and the last seat left wins.
            pub fn retire(&mut self, seat: Seat) {
                if seat.index() < self.variant.seats && !self.status().is_over() {
                    match &mut self.state {
                        $(AnyState::$name(state) => state.retire(seat),)+
                    }
                }
            }

            /// What a seat may see; `None` is a spectator.
            pub fn view(&self, viewer: Option<Seat>) -> View {
                let viewer = viewer.filter(|seat| seat.index() < self.variant.seats);
                match &self.state {
                    $(AnyState::$name(state) => View::$name(state.view(viewer)),)+
                }
            }
        }

        /// What one seat, or a spectator, knows of a round. It holds nobody else's secrets.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum View {
            $(#[$doc] $name($module::View),)+
        }

        /// Evaluates `$body` with the typed view inside a [`View`].
        macro_rules! typed {
            ($any:expr, $view:ident => $body:expr) => {
                match $any {
                    $(View::$name($view) => $body,)+
                }
            };
        }

        $(impl From<$module::View> for View {
            fn from(view: $module::View) -> Self {
                Self::$name(view)
            }
        })+

        impl View {
            /// Which game this is a view of.
            pub fn game(&self) -> GameKind {
                match self {
                    $(Self::$name(_) => GameKind::$name,)+
                }
            }
        }
    };
}
pub(super) use games;
