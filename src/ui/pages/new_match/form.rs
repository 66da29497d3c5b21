//! The choices of the new-match dialog, and the command that they come to.

use crate::games::{GameKind, Level, Seat, Size};
use crate::protocol::{Command, First, Name, Proposal, QuickTerms, SeatWish, Symbol, Terms, caveat, words};
use crate::ui::page::Company;
use crate::ui::pages::forms::NAME_CHARACTERS;
use crate::ui::pages::terms::{next_square, open_to, time_controls};
use crate::ui::prelude::*;
use crate::ui::widgets::{Field, neighbour};

/// The second player at one keyboard has this name, unless they type another.
const FRIEND: &str = "friend";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Who {
    Computer,
    Player,
    Anyone,
    Friend,
    HotSeat,
}

impl Who {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Computer => "computer",
            Self::Player => "a player",
            Self::Anyone => "anyone",
            Self::Friend => "by link",
            Self::HotSeat => "this keyboard",
        }
    }
}

#[derive(Debug)]
pub(super) struct Opponent {
    pub(super) who: Who,
    pub(super) level: Level,
    pub(super) name: Field,
    pub(super) mark: Option<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Starter {
    Me,
    Opponent(usize),
    Toss,
}

/// A row of the dialog. The numbers index the opponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Row {
    Game,
    Seats,
    Who(usize),
    Level(usize),
    Name(usize),
    TheirMark(usize),
    Size,
    Length,
    Starter,
    LaterRounds,
    MyMark,
    Clock,
    Stakes,
    Listed,
    Spectators,
    /// In the short form, it stands for all the rows that are left out.
    Options,
}

#[derive(Debug)]
pub(super) struct Form {
    pub(super) terms: Terms,
    pub(super) opponents: Vec<Opponent>,
    /// Without a server, only the computer and this keyboard can take a seat.
    has_server: bool,
    pub(super) mark: Option<Symbol>,
    /// `None` follows the company: a toss between people, otherwise the player.
    starter: Option<Starter>,
    casual: bool,
    listed: bool,
    /// The player's own terms, while the standard ones of a quick match are shown.
    set_aside: Option<Terms>,
}

impl Opponent {
    fn new(who: Who, name: &str) -> Self {
        Self { who, level: Level::default(), name: Field::holding(NAME_CHARACTERS, name), mark: None }
    }

    fn of(wish: &SeatWish) -> Option<Self> {
        Some(match wish {
            SeatWish::Me { .. } => return None,
            SeatWish::Computer(level) => Self { level: *level, ..Self::new(Who::Computer, "") },
            SeatWish::Invited(name) => Self::new(Who::Player, name.as_str()),
            SeatWish::Open => Self::new(Who::Friend, ""),
            SeatWish::Local { name, mark } => {
                Self { mark: mark.clone(), ..Self::new(Who::HotSeat, name.as_str()) }
            }
        })
    }

    /// What the field for the name shows while it is empty.
    pub(super) fn placeholder(&self) -> &'static str {
        if self.who == Who::HotSeat { FRIEND } else { "type a name" }
    }

    fn is_named(&self) -> bool {
        matches!(self.who, Who::Player | Who::HotSeat)
    }
}

impl Form {
    /// The player's last choices for this game, if those were for the same kind of opponent. Otherwise the usual ones.
    pub(super) fn new(game: GameKind, company: &Company, world: &World) -> Self {
        let who = match company {
            Company::Computer | Company::Level(_) => Who::Computer,
            Company::Player(_) => Who::Player,
            Company::Friend | Company::Challenger => Who::Friend,
            Company::Anyone => Who::Anyone,
            Company::SameKeyboard => Who::HotSeat,
        };
        let mut form = Self::remembering(game, world.settings.last.get(&game));
        if !form.has(who) {
            form = Self::remembering(game, None);
            form.against_level(world.player.beaten.next(game));
            if who != Who::Computer {
                form.terms = Terms::standard(game);
                form.set_opponent(0, who);
            }
        }
        form.has_server = world.has_server();
        match company {
            Company::Level(level) => form.against_level(*level),
            Company::Player(name) => form.against(Who::Player, name.as_str()),
            Company::Friend | Company::Challenger => form.listed = *company == Company::Challenger,
            Company::Anyone => form.join_whoever_waits(world),
            Company::Computer | Company::SameKeyboard => {}
        }
        form
    }

    /// Takes the terms of somebody who waits for a quick match, if anybody does. The form's own game comes first.
    fn join_whoever_waits(&mut self, world: &World) {
        let others = world.lobby.seeks.iter().filter(|seek| seek.name != world.player.name);
        if let Some(seek) = others.min_by_key(|seek| seek.wanted.terms.game != self.terms.game) {
            self.terms = seek.wanted.terms;
            self.casual = seek.wanted.rated == Some(false);
        }
    }

    fn remembering(game: GameKind, last: Option<&Proposal>) -> Self {
        let mut form = Self {
            terms: Terms::standard(game),
            opponents: Vec::new(),
            has_server: true,
            mark: None,
            starter: None,
            casual: false,
            listed: false,
            set_aside: None,
        };
        if let Some(last) = last {
            form.terms = last.terms;
            form.casual = last.rated == Some(false);
            form.listed = last.listed;
            form.opponents = last.seats.iter().filter_map(Opponent::of).collect();
            form.mark = last
                .seats
                .iter()
                .find_map(|seat| if let SeatWish::Me { mark } = seat { mark.clone() } else { None });
            form.fit_seats();
            let named =
                |name: &Name| form.opponents.iter().position(|other| other.name.text() == name.as_str());
            let starter = last.first.as_ref().and_then(|first| match first {
                First::Me => Some(Starter::Me),
                First::Them => Some(Starter::Opponent(0)),
                First::Toss => Some(Starter::Toss),
                First::Named(name) => named(name).map(Starter::Opponent),
            });
            form.starter = starter.filter(|starter| *starter != form.starter());
        }
        form
    }

    /// Replaces the company with one opponent.
    fn against(&mut self, who: Who, name: &str) {
        self.opponents = vec![Opponent::new(who, name)];
        self.starter = None;
        self.fit_seats();
    }

    fn against_level(&mut self, level: Level) {
        self.against(Who::Computer, "");
        self.opponents[0].level = level;
        self.terms.size = self.terms.game.size_against(level, self.terms.size);
    }

    /// Why the player could not win the match as it is set up, or a win would not count.
    pub(super) fn caveat(&self) -> Option<String> {
        let [Opponent { who: Who::Computer, level, .. }] = self.opponents[..] else { return None };
        let starter = Some(self.starter()).filter(|starter| *starter != Starter::Toss)?;
        let (why, other_seat_wins) = caveat(&self.terms, level, starter == Starter::Me)?;
        Some(if other_seat_wins { why + " Change who starts." } else { why })
    }

    fn fit_seats(&mut self) {
        let (least, most) = self.terms.game.seats().into_inner();
        self.seat((self.opponents.len() + 1).clamp(least, most));
    }

    fn seat(&mut self, seats: usize) {
        self.opponents.resize_with(seats - 1, || Opponent::new(Who::Computer, ""));
    }

    /// Who can take an opponent's seat. A quick match is only for two.
    pub(super) fn kinds_of_opponent(&self) -> Vec<Who> {
        if !self.has_server {
            return vec![Who::Computer, Who::HotSeat];
        }
        let all = [Who::Computer, Who::Player, Who::Anyone, Who::Friend, Who::HotSeat];
        all.into_iter().filter(|who| *who != Who::Anyone || self.opponents.len() == 1).collect()
    }

    /// A quick match starts from the standard terms, at which somebody else is likely to be waiting.
    pub(super) fn set_opponent(&mut self, index: usize, who: Who) {
        let Some(opponent) = self.opponents.get_mut(index) else { return };
        let game = self.terms.game;
        match (std::mem::replace(&mut opponent.who, who) == Who::Anyone, who == Who::Anyone) {
            (false, true) => {
                self.set_aside = Some(std::mem::replace(&mut self.terms, QuickTerms::standard(game).terms));
            }
            (true, false) => {
                self.terms =
                    self.set_aside.take().filter(|it| it.game == game).unwrap_or(Terms::standard(game));
            }
            _ => {}
        }
    }

    pub(super) fn has(&self, who: Who) -> bool {
        self.opponents.iter().any(|opponent| opponent.who == who)
    }

    fn has_distant_opponent(&self) -> bool {
        [Who::Player, Who::Anyone, Who::Friend].into_iter().any(|who| self.has(who))
    }

    /// Whether both players have keys, as far as is known.
    pub(super) fn can_be_rated(&self, world: &World) -> bool {
        let is_guest = |opponent: &Opponent| {
            let name = Name::parse(opponent.name.text().trim()).ok().filter(|_| opponent.who == Who::Player);
            name.and_then(|name| world.person(&name)).is_some_and(|person| person.player.id.is_guest())
        };
        !world.player.id.is_guest() && !self.opponents.iter().any(is_guest)
    }

    /// Days for each move are only for people who are apart.
    fn days(&self) -> Option<u8> {
        self.terms.days.filter(|_| self.has_distant_opponent())
    }

    pub(super) fn has_oblong_boards(&self) -> bool {
        self.terms.game.sizes().iter().any(|size| size.rows != size.cols)
    }

    /// Adds or removes a column, if the game has such a board.
    pub(super) fn widen(&mut self, columns: isize) {
        let wanted =
            self.terms.size.map(|size| Size { cols: size.cols.saturating_add_signed(columns), ..size });
        self.terms.size = wanted.filter(|size| self.terms.game.sizes().contains(size)).or(self.terms.size);
    }

    pub(super) fn is_listed(&self) -> bool {
        self.listed
    }

    pub(super) fn is_quick(&self) -> bool {
        self.has(Who::Anyone)
    }

    fn starters(&self) -> Vec<Starter> {
        // Past the first, a seat can be asked for only by name.
        let opponents = self.opponents.iter().enumerate().filter(|(index, it)| *index == 0 || it.is_named());
        let opponents = opponents.map(|(index, _)| Starter::Opponent(index));
        [Starter::Me].into_iter().chain(opponents).chain([Starter::Toss]).collect()
    }

    fn starter(&self) -> Starter {
        self.starter.filter(|starter| self.starters().contains(starter)).unwrap_or(self.usual_starter())
    }

    fn usual_starter(&self) -> Starter {
        if self.faces_people() || self.terms.game.tosses_by_default() {
            Starter::Toss
        } else if self.terms.better_seat(self.opponents.len() + 1) == Seat::FIRST {
            Starter::Me
        } else {
            Starter::Opponent(0)
        }
    }

    fn faces_people(&self) -> bool {
        self.opponents.iter().any(|opponent| opponent.who != Who::Computer)
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        let game = self.terms.game;
        let mut rows = vec![Row::Game];
        rows.extend((game.seats().count() > 1 && !self.is_quick()).then_some(Row::Seats));
        for (index, opponent) in self.opponents.iter().enumerate() {
            rows.push(Row::Who(index));
            rows.extend((opponent.who == Who::Computer).then_some(Row::Level(index)));
            rows.extend(opponent.is_named().then_some(Row::Name(index)));
            rows.extend((opponent.who == Who::HotSeat && game.has_marks()).then_some(Row::TheirMark(index)));
        }
        rows.extend((game.sizes().len() > 1).then_some(Row::Size));
        if !self.is_quick() {
            rows.extend([Row::Length, Row::Starter]);
            rows.extend((self.terms.to > 1).then_some(Row::LaterRounds));
            rows.extend(game.has_marks().then_some(Row::MyMark));
        }
        rows.push(Row::Clock);
        rows.extend((self.has_distant_opponent() && self.opponents.len() == 1).then_some(Row::Stakes));
        rows.extend(self.has(Who::Friend).then_some(Row::Listed));
        rows.extend((!self.is_quick()).then_some(Row::Spectators));
        rows
    }

    pub(super) fn label(&self, row: Row) -> &'static str {
        match row {
            Row::Game => "Game",
            Row::Seats => "Players",
            Row::Who(_) if self.opponents.len() == 1 => "Opponent",
            Row::Who(index) => ["Player 2", "Player 3", "Player 4"].get(index).unwrap_or(&"Player"),
            Row::Level(_) => "  Level",
            Row::Name(_) => "  Name",
            Row::TheirMark(_) => "  Mark",
            Row::Size => "Size",
            Row::Length => "Length",
            Row::Starter => "Who starts",
            Row::LaterRounds => "  After",
            Row::MyMark => "Your mark",
            Row::Clock => "Clock",
            Row::Stakes => "Rating",
            Row::Listed => "Open to",
            Row::Spectators => "Watchers",
            Row::Options => "Options",
        }
    }

    pub(super) fn value(&self, row: Row, world: &World) -> String {
        let terms = &self.terms;
        let text = match row {
            Row::Game => terms.game.title(),
            Row::Seats => return (self.opponents.len() + 1).to_string(),
            Row::Who(index) => self.opponents[index].who.label(),
            Row::Level(index) => {
                let level = self.opponents[index].level;
                let levels = terms.game.ladder().len();
                return format!("{} of {levels}: {level}", terms.game.level_number(level));
            }
            Row::Name(index) => self.opponents[index].name.text(),
            Row::TheirMark(index) => self.opponents[index].mark.as_ref().map_or("auto", Symbol::as_str),
            Row::Size => return terms.size.map(|size| size.to_string()).unwrap_or_default(),
            Row::Length if terms.to == 1 => "one round",
            Row::Length => return format!("first to {}", terms.to),
            Row::Starter => match self.starter() {
                Starter::Me => "you",
                Starter::Toss => "coin toss",
                Starter::Opponent(index) => match &self.opponents[index] {
                    it if it.is_named() && !it.name.text().is_empty() => it.name.text(),
                    _ if self.opponents.len() > 1 => return format!("player {}", index + 2),
                    _ => "your opponent",
                },
            },
            Row::LaterRounds if terms.keep_start => "the same player starts",
            Row::LaterRounds => "take turns",
            Row::MyMark => self.mark.as_ref().or(world.settings.mark.as_ref()).map_or("auto", Symbol::as_str),
            Row::Clock => match (terms.clock, self.days()) {
                (Some(clock), _) => return clock.to_string(),
                (None, Some(days)) => return words::days_a_move(days),
                (None, None) => "none",
            },
            Row::Options => return self.summary(world),
            Row::Stakes if self.casual || !self.can_be_rated(world) => "casual",
            Row::Stakes => "rated",
            Row::Listed => open_to(self.listed),
            Row::Spectators if terms.private => "none: private",
            Row::Spectators => "welcome",
        };
        text.to_owned()
    }

    /// "3x3, no clock": the terms that the short form has no rows for.
    fn summary(&self, world: &World) -> String {
        let terms = Terms { days: self.days(), ..self.terms };
        let all = words::terms(&terms);
        let rest = all.trim_start_matches(terms.game.title()).trim_start_matches([',', ' ']);
        let clock = if terms.clock.is_none() && terms.days.is_none() { "no clock" } else { "" };
        let stakes =
            if self.rows().contains(&Row::Stakes) { self.value(Row::Stakes, world) } else { String::new() };
        [rest, clock, &stakes].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn step(&mut self, row: Row, backwards: bool, world: &World) {
        let game = self.terms.game;
        let starter = self.starter();
        match row {
            Row::Game => {
                let game = neighbour(GameKind::ALL, &game, backwards);
                let level = world.player.beaten.next(game);
                let mut terms = Terms { size: game.default_size(), game, ..self.terms };
                if self.has(Who::Computer) {
                    terms.size = game.size_against(level, terms.size);
                }
                self.terms = if self.is_quick() { QuickTerms::standard(game).terms } else { terms };
                self.fit_seats();
                self.opponents.iter_mut().for_each(|opponent| opponent.level = level);
            }
            Row::Seats => self.seat(neighbour(
                &game.seats().collect::<Vec<_>>(),
                &(self.opponents.len() + 1),
                backwards,
            )),
            Row::Who(index) => {
                self.set_opponent(
                    index,
                    neighbour(&self.kinds_of_opponent(), &self.opponents[index].who, backwards),
                );
            }
            Row::Level(index) => {
                let levels: Vec<_> = game.ladder().iter().map(|rung| rung.level).collect();
                self.opponents[index].level = neighbour(&levels, &self.opponents[index].level, backwards);
            }
            Row::Name(index) if self.opponents[index].who == Who::Player => {
                step_name(&mut self.opponents[index].name, backwards, world);
            }
            Row::Name(_) | Row::Options => {}
            Row::TheirMark(index) => step_mark(&mut self.opponents[index].mark, backwards, world),
            Row::MyMark => step_mark(&mut self.mark, backwards, world),
            Row::Size => self.terms.size = next_square(&self.terms, backwards),
            Row::Length => self.terms.to = neighbour(&Terms::LENGTHS, &self.terms.to, backwards),
            Row::Starter => self.starter = Some(neighbour(&self.starters(), &starter, backwards)),
            Row::LaterRounds => self.terms.keep_start ^= true,
            Row::Clock => {
                let all: Vec<_> =
                    [(None, None)].into_iter().chain(time_controls(self.has_distant_opponent())).collect();
                (self.terms.clock, self.terms.days) =
                    neighbour(&all, &(self.terms.clock, self.days()), backwards);
            }
            Row::Stakes => self.casual ^= self.can_be_rated(world),
            Row::Listed => self.listed ^= true,
            Row::Spectators => self.terms.private ^= true,
        }
    }

    /// Or else the row at fault, and why.
    pub(super) fn command(&self, world: &World) -> Result<Command, (Row, String)> {
        let game = self.terms.game;
        let terms = Terms { days: self.days(), ..self.terms };
        let rated = self.casual.then_some(false);
        if self.is_quick() {
            return Ok(Command::Quick(QuickTerms { terms, rated }));
        }
        let marked = |mark: &Option<Symbol>| mark.clone().filter(|_| game.has_marks());
        let mut seats = vec![SeatWish::Me { mark: marked(&self.mark) }];
        for (index, opponent) in self.opponents.iter().enumerate() {
            let name = || self.name_of(index, world).map_err(|fault| (Row::Name(index), fault));
            seats.push(match opponent.who {
                Who::Computer => SeatWish::Computer(opponent.level),
                Who::Friend | Who::Anyone => SeatWish::Open,
                Who::Player => SeatWish::Invited(name()?),
                Who::HotSeat => SeatWish::Local { name: name()?, mark: marked(&opponent.mark) },
            });
        }
        let first = match self.starter() {
            Starter::Me => First::Me,
            Starter::Toss => First::Toss,
            Starter::Opponent(index) => match &seats[index + 1] {
                SeatWish::Invited(name) | SeatWish::Local { name, .. } if index > 0 => {
                    First::Named(name.clone())
                }
                _ => First::Them,
            },
        };
        let listed = self.listed && self.has(Who::Friend);
        // Left to the server, the better seat is not remembered as a choice, and so follows a change of board.
        let first = (self.faces_people() || self.starter() != self.usual_starter()).then_some(first);
        Ok(Command::Propose(Proposal { terms, seats, first, rated, listed }))
    }

    fn name_of(&self, index: usize, world: &World) -> Result<Name, String> {
        let opponent = &self.opponents[index];
        let typed = match opponent.name.text().trim() {
            "" if opponent.who == Who::HotSeat && index == 0 => FRIEND,
            "" => return Err("Type their name.".to_owned()),
            typed => typed,
        };
        let name = Name::parse(typed).map_err(|fault| fault.message)?;
        let is_same =
            |other: &Opponent| Name::parse(other.name.text().trim()).is_ok_and(|it| it.key() == name.key());
        let mut taken = self.opponents[..index].iter().any(|other| other.is_named() && is_same(other));
        if opponent.who == Who::HotSeat {
            name.check_unreserved().map_err(|fault| fault.message)?;
            taken |= name.key() == world.player.name.key();
        }
        if taken { Err(format!("{name} already has a seat. Choose a different name.")) } else { Ok(name) }
    }
}

/// Goes through the players who are here, starting with those whose names begin with what is typed.
fn step_name(field: &mut Field, backwards: bool, world: &World) {
    let typed = field.text().to_owned();
    let names = world.others().map(|person| person.player.name.as_str());
    let next = match names.clone().position(|name| name == typed) {
        Some(at) if !backwards => names.cycle().nth(at + 1),
        Some(0) => names.clone().next_back(),
        Some(at) => names.clone().nth(at - 1),
        None => world.others_starting_with(&typed).next(),
    };
    if let Some(name) = next {
        field.set(name);
    }
}

fn step_mark(mark: &mut Option<Symbol>, backwards: bool, world: &World) {
    let offered = world.look.pick(["X", "O", "★", "♥", "◆"], ["X", "O", "*", "#", "@"]);
    let ring: Vec<_> = [None].into_iter().chain(offered.map(|symbol| Symbol::parse(symbol).ok())).collect();
    *mark = neighbour(&ring, mark, backwards);
}
