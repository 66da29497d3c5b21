//! Answers in JSON: an `ok`, or an event named after the query.

use serde_json::{Value, json};

use super::{each, joined, player, table, terms, time};
use crate::games::GameKind;
use crate::protocol::grammar::{self, CommandSpec};
use crate::protocol::{
    Activity, Answer, ComputerLeaders, GameProfile, Leader, Leaders, Paged, Person, Profile, Rating, Record,
    SETTINGS, SanctionKind,
};

pub(super) fn answer(answer: &Answer) -> Value {
    let (name, fields) = match answer {
        Answer::Ok(None) => ("ok", Value::Null),
        Answer::Ok(Some(message)) => ("ok", json!({ "message": message })),
        Answer::Opened { code, line, loopback } => {
            ("ok", json!({ "code": code, "line": line, "loopback": loopback }))
        }
        Answer::Secret { code, text } => ("ok", json!({ "code": code, "message": text })),
        Answer::Who { players, online } => {
            ("who", joined([paged("players", players, |one| person(one)), json!({ "online": online })]))
        }
        Answer::WhoAmI { player: you, key, admin } => {
            ("whoami", joined([player(you), json!({ "key": key, "admin": admin })]))
        }
        Answer::Top(leaders) => ("top", top(leaders)),
        Answer::TopAgainstComputer(leaders) => ("top", top_against_computer(leaders)),
        Answer::History { name, matches } => {
            ("history", joined([json!({ "name": name }), paged("matches", matches, table::summary)]))
        }
        Answer::Profile(found) => ("profile", profile(found)),
        Answer::Replay(replay) => return table::replay(replay),
        Answer::Matches(matches) => {
            let matches = each(matches, |own| {
                let standing = json!({ "opponents": own.opponents, "your_move": own.your_move });
                joined([json!({ "match": own.id }), terms(&own.terms), standing])
            });
            ("matches", json!({ "matches": matches }))
        }
        Answer::Live(matches) => (
            "live",
            paged("matches", matches, |live| {
                let players = each(&live.players, |(name, _)| json!(name));
                let company = json!({ "players": players, "watchers": live.spectators });
                joined([json!({ "match": live.id }), terms(&live.terms), company])
            }),
        ),
        Answer::Rules(game) => ("rules", rules(*game)),
        Answer::Help { topic, admin } => {
            ("help", json!({ "commands": each(grammar::about(topic.as_deref(), *admin), command) }))
        }
        Answer::Settings(settings) => {
            let values = SETTINGS.iter().map(|setting| (setting.name, (setting.get)(settings)));
            ("settings", json!({ "settings": Value::from_iter(values) }))
        }
        Answer::Keys(keys) => {
            let keys = each(
                keys,
                |key| json!({ "fingerprint": key.fingerprint, "added": time(key.added), "current": key.current }),
            );
            ("keys", json!({ "keys": keys }))
        }
        Answer::Blocked(names) => ("blocked", json!({ "names": names })),
        Answer::Stats(figures) => ("stats", figures.iter().copied().collect()),
        Answer::Sanctions(sanctions) => {
            let sanctions = each(sanctions, |sanction| {
                json!({
                    "kind": if sanction.kind == SanctionKind::Ban { "ban" } else { "mute" },
                    "target": sanction.target,
                    "until": sanction.until.map(time),
                    "reason": sanction.reason,
                    "by": sanction.by,
                })
            });
            ("sanctions", json!({ "sanctions": sanctions }))
        }
        Answer::Feedback(entries) => (
            "feedback",
            paged("messages", entries, |entry| {
                json!({
                    "sent": time(entry.sent),
                    "player": entry.player,
                    "name": entry.feedback.name,
                    "email": entry.feedback.email,
                    "message": entry.feedback.message,
                })
            }),
        ),
    };
    joined([json!({ "event": name }), fields])
}

fn paged<T>(field: &str, list: &Paged<T>, write: impl FnMut(&T) -> Value) -> Value {
    json!({ field: each(&list.items, write), "page": list.page.number, "more": list.more })
}

fn person(person: &Person) -> Value {
    let (activity, game) = match person.activity {
        Activity::Lobby => ("lobby", None),
        Activity::Waiting(game) => ("waiting", Some(game)),
        Activity::Playing(game) => ("playing", Some(game)),
        Activity::Watching(game) => ("watching", Some(game)),
    };
    joined([player(&person.player), json!({ "activity": activity, "game": game })])
}

fn top(leaders: &Leaders) -> Value {
    json!({
        "game": leaders.game,
        "players": each(crate::text::leader_rows(leaders), leader),
        "page": leaders.rows.page.number,
        "more": leaders.rows.more,
    })
}

fn top_against_computer(ComputerLeaders { game, levels }: &ComputerLeaders) -> Value {
    let rows = levels.iter().flat_map(|(level, leaders)| {
        crate::text::leader_rows(leaders).map(move |row| joined([leader(row), json!({ "level": level })]))
    });
    json!({
        "game": game,
        "players": Value::from_iter(rows),
        "page": levels.first().map_or(1, |(_, leaders)| leaders.rows.page.number),
        "more": levels.iter().any(|(_, leaders)| leaders.rows.more),
    })
}

fn leader(leader: &Leader) -> Value {
    joined([
        json!({ "rank": leader.rank, "name": leader.name, "bot": leader.bot }),
        rating(leader.rating),
        record(leader.record),
    ])
}

fn rating(rating: Option<Rating>) -> Value {
    json!({
        "rating": rating.map(|rating| rating.points),
        "provisional": rating.map(|rating| rating.provisional),
    })
}

fn record(Record { wins, losses, draws }: Record) -> Value {
    json!({ "wins": wins, "losses": losses, "draws": draws })
}

fn profile(profile: &Profile) -> Value {
    let game = |game: &GameProfile| {
        let computer = game.against_computer.iter().map(|(level, against)| (level.id(), record(*against)));
        joined([
            json!({ "game": game.game }),
            rating(game.rating),
            record(game.record),
            json!({
                "streak": game.streak,
                "best_streak": game.best_streak,
                "graph": game.graph,
                "casual": record(game.casual),
                "computer": Value::from_iter(computer),
            }),
        ])
    };
    json!({
        "name": profile.name,
        "bot": profile.bot,
        "joined": time(profile.joined),
        "games": each(&profile.games, game),
        "rivals": each(&profile.rivals, |(name, against)| joined([json!({ "name": name }), record(*against)])),
    })
}

fn rules(game: GameKind) -> Value {
    let rules = game.rules();
    json!({
        "game": game,
        "title": game.title(),
        "text": rules.paragraphs.join("\n"),
        "notation": game.move_help(),
        "history": rules.history,
        "sizes": game.sizes(),
        "seats": Vec::from_iter(game.seats()),
    })
}

fn command(spec: &CommandSpec) -> Value {
    json!({
        "name": spec.name,
        "usage": spec.usage,
        "summary": spec.summary,
        "options": each(spec.options(), |option| json!(option.name)),
    })
}
