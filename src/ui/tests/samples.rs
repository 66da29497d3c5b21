//! Made-up players, events and answers.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use crate::games::{GameKind, Level, Seat};
use crate::learning::{Day, Puzzle};
use crate::protocol::*;

pub(super) fn name(text: &str) -> Name {
    Name::trusted(text)
}

fn rating(points: i32) -> Rating {
    Rating { points, provisional: points % 2 == 1 }
}

fn match_id() -> MatchId {
    MatchId::parse("k3x9qa22").unwrap()
}

pub(super) fn player(text: &str) -> Player {
    let number = text.bytes().fold(0, |number: u64, byte| number.wrapping_mul(131).wrapping_add(byte.into()));
    let guest = text.starts_with("guest");
    Player {
        beaten: Beaten(vec![(GameKind::Dots, "guesser".parse().unwrap())]),
        learner: Default::default(),
        id: if guest { PlayerId(-1 - number as i64) } else { PlayerId(number as i64) },
        name: name(text),
        bot: text.ends_with("bot"),
        ratings: if guest {
            Vec::new()
        } else {
            vec![(GameKind::ALL[0], rating(1400 + (number % 300) as i32))]
        },
    }
}

pub(in crate::ui) fn welcome() -> Welcome {
    Welcome {
        player: player("ann"),
        settings: Settings::default(),
        given_pass: None,
        first_visit: false,
        note: None,
        message: None,
        address: Address::ssh("games.example.org", 2222, false),
        chat: true,
        chat_characters: 300,
        guests_allowed: true,
        entrance: crate::protocol::Entrance::Ssh,
        pass: None,
        admin: false,
        online: 1,
    }
}

pub(super) fn people(names: &[impl AsRef<str>]) -> Vec<Arc<Person>> {
    let activity =
        |name: &str| if name.contains('e') { Activity::Playing(GameKind::Dots) } else { Activity::Lobby };
    let person = |name: &str| Arc::new(Person { player: player(name), activity: activity(name) });
    let mut people: Vec<_> = names.iter().map(|name| person(name.as_ref())).collect();
    people.sort_by(|a, b| a.player.name.spelling().cmp(b.player.name.spelling()));
    people
}

pub(super) fn lobby(names: &[impl AsRef<str>]) -> Event {
    Event::LobbySnapshot(Arc::new(LobbySnapshot { people: people(names), ..LobbySnapshot::default() }))
}

pub(in crate::ui) fn chat(from: &str, text: &str) -> Event {
    let Player { id: sender, name: from, .. } = player(from);
    Event::Chat(ChatLine {
        sender,
        from,
        text: text.into(),
        room: Room::Lobby,
        earlier: false,
        is_achievement: false,
    })
}

pub(super) fn invitation(from: &str) -> Invitation {
    let terms = Terms { to: 3, ..Terms::standard(GameKind::TicTacToe) };
    Invitation {
        sender: player(from).id,
        from: name(from),
        terms,
        seats: 2,
        starter: None,
        expires: Timestamp::MAX,
    }
}

pub(super) fn open_table() -> Pending {
    Pending {
        listed: false,
        keys_only: false,
        terms: Terms::standard(GameKind::Dots),
        awaited: Vec::new(),
        open_seats: 1,
        code: JoinCode::parse("k7fq2x"),
        lasting: false,
        expires: Timestamp::MAX,
    }
}

pub(super) fn challenge(from: &str) -> Challenge {
    Challenge {
        code: JoinCode::parse("k7m2pq").unwrap(),
        from: name(from),
        rating: Some(rating(1540)),
        terms: Terms { days: Some(3), stakes: Stakes::Rated, ..Terms::standard(GameKind::Dots) },
        seats: 2,
        open_seats: 1,
        keys_only: false,
    }
}

pub(super) fn summary(against: &str, winner: Option<usize>) -> MatchSummary {
    let seat = |text: &str| SeatInfo { name: name(text), kind: SeatKind::Member, mark: "X".to_owned() };
    let change = RatingChange { seat: Seat::FIRST, before: rating(1500), after: rating(1512) };
    let ratings = Vec::from_iter((winner == Some(0)).then_some(change));
    MatchSummary {
        id: match_id(),
        terms: Terms::standard(GameKind::Dots),
        seats: vec![seat("ann"), seat(against)],
        score: vec![1, 0],
        outcome: Outcome { ratings, ..Outcome::new(winner.map(Seat::new), Reason::Played) },
        hinted: false,
        ended: Timestamp::now() - SignedDuration::from_mins(190),
        own_seat: Some(Seat::FIRST),
    }
}

pub(super) fn daily_puzzle(id: crate::learning::PuzzleId) -> Arc<DailyPuzzle> {
    let day = Day(20_000);
    let exercise = Puzzle::find(id).unwrap().exercise().unwrap();
    let view = exercise.start.view(None);
    let cast = exercise.cast();
    let goal = exercise.goal();
    Arc::new(DailyPuzzle { day, view, cast, goal, solvers: 5 })
}

pub(super) fn bustle() -> Vec<Event> {
    let names =
        ["ann", "bob", "cleo", "dev", "guest-41", "kai", "maximilian-long", "randbot", "zoë", "山田太郎"];
    let seeks = vec![Seek { name: name("kai"), wanted: QuickTerms::standard(GameKind::Three), rating: None }];
    let own = |opponent: &str, game, solo| OwnMatch {
        id: MatchId::parse(if solo { "s2s2s2s2" } else { "b2b2b2b2" }).unwrap(),
        terms: Terms::standard(game),
        opponents: vec![name(opponent)],
        your_move: true,
        deadline: None,
        solo,
    };
    let matches = vec![own("bob", GameKind::Dots, false), own("computer", GameKind::TicTacToe, true)];
    vec![
        Event::LobbySnapshot(Arc::new(LobbySnapshot {
            people: people(&names),
            seeks,
            // A fixed puzzle, so that new puzzles do not change the snapshots.
            daily: Some(daily_puzzle(3123)),
            ..LobbySnapshot::default()
        })),
        Event::Agenda(Arc::new(Agenda {
            invitations: vec![invitation("dev")],
            matches,
            ..Agenda::default()
        })),
        Event::Results(vec![summary("cleo", Some(0))]),
        chat("cleo", "anyone for 8x8?"),
        chat("山田太郎", "こんにちは 😀"),
        chat("bob", "after this one"),
    ]
}

fn leaders(game: GameKind, rated: bool) -> Leaders {
    let leader = |(rank, text): (usize, &str)| Leader {
        rank: Some(rank),
        name: name(text),
        bot: text.ends_with("bot"),
        rating: rated.then(|| rating(1800 - 77 * rank as i32)),
        level: (!rated).then(|| game.ladder()[game.ladder().len() - 1 - rank / 4].level),
        record: Record { wins: 120 / rank as u32, losses: 3 * rank as u32, draws: 2 },
    };
    let rows = Paging::default().of((1..).zip(["cleo", "randbot", "maximilian-long"]).map(leader));
    Leaders { game, among: Among::People, rows, you: Some(leader((12, "ann"))) }
}

fn profile(name: Name) -> Profile {
    let game = |game| {
        let played = game == GameKind::TicTacToe;
        let record = if played { Record { wins: 7, losses: 4, draws: 1 } } else { Record::default() };
        GameProfile {
            beaten: player("ann").beaten.highest(game),
            game,
            rating: played.then(|| rating(1612)),
            record,
            casual: Record::default(),
            against_computer: Vec::from_iter(
                played.then_some((Level::Hard, LevelRecord { record, helped: 2 })),
            ),
            streak: 2,
            best_streak: 4,
            graph: if played {
                vec![1500, 1560, 1490, 1470, 1530, 1580, 1640, 1570, 1590, 1612]
            } else {
                Vec::new()
            },
        }
    };
    let rivals = vec![(self::name("bob"), Record { wins: 5, losses: 2, draws: 1 })];
    let tournaments = vec![Placing { card: card(ARENA), rank: 3, points: Points(28) }];
    Profile {
        name,
        bot: false,
        joined: Timestamp::UNIX_EPOCH,
        games: GameKind::ALL.iter().copied().map(game).collect(),
        learner: Default::default(),
        rivals,
        tournaments,
    }
}

pub(super) const ARENA: &str = "arena22";
pub(super) const ROUND_ROBIN: &str = "r2r2r2r";

/// The arena has finished, and the round robin is under way.
pub(super) fn card(code: &str) -> TournamentCard {
    let (title, format, status) = match code {
        ARENA => ("Lunch arena", TournamentFormat::Arena, TournamentStatus::Finished),
        _ => ("Class 7b", TournamentFormat::RoundRobin, TournamentStatus::Running),
    };
    let terms = QuickTerms::standard(GameKind::Dots).terms;
    let plan = TournamentPlan { name: Some(title.to_owned()), ..TournamentPlan::new(format, terms) };
    TournamentCard {
        code: TournamentCode::parse(code).unwrap(),
        plan,
        organiser: name("ann"),
        status,
        entrants: 4,
        is_closed: false,
        rounds: None,
        due: None,
        next_round: None,
    }
}

fn standings(card: TournamentCard) -> Standings {
    // The half points of each row against each other row.
    let halves = [
        [None, None, Some(1), Some(2)],
        [None, None, None, Some(2)],
        [Some(1), None, None, None],
        [Some(0), Some(0), None, None],
    ];
    let meetings =
        |own_halves: u64| crate::protocol::Meetings { matches: 1, own_halves, their_halves: 2 - own_halves };
    let standing = |(rank, text): (usize, &str)| Standing {
        rank,
        name: name(text),
        player: Some(player(text).id),
        points: Points(8 - 2 * rank as u64),
        record: Record::default(),
        tie_break: Points(5 - rank as u64),
        latest: [8, 8, 16, 4, 0].map(Points).map(Some)[rank - 1..].to_vec(),
        is_bot: false,
        level: None,
        second_tie_break: None,
        is_name_fixed: false,
        crosstable: halves[rank - 1].map(|halves| halves.map(meetings)).into(),
        on_streak: false,
        activity: if rank == 4 { EntrantActivity::Away } else { EntrantActivity::Ready },
        in_match: None,
        awaited_for: None,
    };
    let players = (1..).zip(["maximilian-long", "山田太郎", "ann", "guest-41"]).map(standing).collect();
    Standings { card, players, matches: Default::default(), row_of: Vec::new(), top_board: None }
}

pub(super) fn answer(query: &Query) -> Answer {
    let whose = |asked: &Option<Name>| asked.clone().unwrap_or(name("ann"));
    match query {
        Query::Top { game, .. } => Answer::Top(leaders(*game, true)),
        Query::TopAgainstComputer { game, .. } => Answer::TopAgainstComputer(leaders(*game, false)),
        Query::Lessons(game) => Answer::Lessons { game: *game, learner: Default::default() },
        Query::Themes(game) => {
            let mut results = crate::learning::ThemeResults::new(*game);
            for id in 1..=40 {
                results.add_puzzle(Puzzle::find(id).unwrap(), id % 3 > 0, id % 6 == 0);
            }
            Answer::Themes(results)
        }
        Query::Calendar => Answer::Calendar(Calendar {
            today: Day::today(),
            learner: Default::default(),
            served: Vec::new(),
        }),
        Query::Status => {
            Answer::Status(PlayerStatus::new(Default::default(), &Default::default(), Day::today()))
        }
        Query::Levels(game) => {
            let record = |wins, helped| LevelRecord { record: Record { wins, losses: 3, draws: 0 }, helped };
            let records =
                vec![("guesser".parse().unwrap(), record(1, 0)), ("miser".parse().unwrap(), record(0, 1))];
            Answer::Levels(Ladder { game: *game, beaten: player("ann").beaten, records })
        }
        Query::History { name, page } => {
            let all = [("bob", Some(0)), ("cleo", Some(1)), ("山田太郎", None)].into_iter().cycle().take(60);
            Answer::History {
                name: whose(name),
                matches: page.of(all.map(|(whom, winner)| summary(whom, winner))),
            }
        }
        Query::Challenges(page) => Answer::Challenges(page.of(std::iter::once(challenge("zoë")))),
        Query::Tournaments => Answer::Tournaments([ROUND_ROBIN, ARENA].map(card).map(Arc::new).into()),
        Query::Standings(code, page) => {
            let standings = Arc::new(standings(card(code.unwrap().as_str())));
            Answer::Standings(StandingsView {
                standings,
                you: Some(2),
                is_removed: false,
                may_run: true,
                page: *page,
            })
        }
        Query::Profile(name) => Answer::Profile(Box::new(profile(whose(name)))),
        Query::Live(page) => {
            let players = vec![(name("cleo"), Some(rating(1640))), (name("dev"), None)];
            let live =
                LiveMatch { id: match_id(), terms: Terms::standard(GameKind::Dots), players, spectators: 3 };
            Answer::Live { matches: page.of([live].into_iter()), recent: Vec::new() }
        }
        Query::Who { page, .. } => {
            Answer::Who { players: page.of(people(&["ann", "bob"]).into_iter()), online: 2 }
        }
        Query::WhoAmI => Answer::WhoAmI { player: player("ann"), key: None, admin: false },
        Query::Keys => {
            let fingerprint = "SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s".to_owned();
            Answer::Keys(vec![KeyInfo {
                fingerprint,
                added: Timestamp::UNIX_EPOCH,
                current: true,
                is_browser: false,
            }])
        }
        Query::Blocked => Answer::Blocked(vec![name("mallory")]),
        Query::Help(topic) => {
            Answer::Help { topic: topic.clone(), offered: crate::protocol::grammar::CommandSet::Player }
        }
        Query::Rules(game) => Answer::Rules(game.unwrap_or(GameKind::TicTacToe)),
        Query::Settings => Answer::Settings(Settings::default()),
        Query::Matches => Answer::Matches(Arc::default()),
        Query::Replay(_) | Query::Review { .. } => Answer::DONE,
    }
}
