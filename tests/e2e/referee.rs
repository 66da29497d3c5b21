//! `parlor match`, with levels, the example bot, and programs that misbehave.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use parlor::games::GameKind;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::support::bot::{Bot, EXAMPLE};
use crate::support::schema::VALIDATOR;
use crate::support::{Exit, eventually, soon};

fn command(options: &str, players: [&str; 2]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_parlor"));
    command.arg("match").args(options.split(' ')).args(players);
    command
}

async fn referee(options: &str, players: [&str; 2]) -> Exit {
    Exit::of(&mut command(options, players), "").await
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn totals(exit: &Exit) -> Value {
    assert_eq!(exit.status, Some(0), "{}", exit.errors);
    lines(&exit.output).pop().unwrap()
}

/// Waits until every process whose id is in this file has ended.
async fn all_end(ids: &Path) {
    for id in fs::read_to_string(ids).unwrap().split_whitespace() {
        let stat = format!("/proc/{id}/stat");
        eventually("a process to end", async || {
            !fs::read_to_string(&stat).is_ok_and(|it| !it.contains(") Z "))
        })
        .await;
    }
}

#[tokio::test]
async fn a_seed_repeats_a_run_and_the_stronger_level_wins() {
    let players = ["computer:3", "computer:easy"];
    let first = referee("tictactoe --games 60 --seed 1 --json", players).await;
    assert_eq!(first.output, referee("tictactoe --games 60 --seed 1 --json", players).await.output);
    let other = referee("tictactoe --games 60 --seed 2 --json", players).await;
    assert_ne!(lines(&first.output)[..60], lines(&other.output)[..60]);
    let totals = totals(&first);
    assert!(totals["games"] == 60 && totals["elo_low"].as_f64() > Some(0.0), "{totals}");

    let text = referee("tictactoe --games 60 --seed 1", players).await;
    let record =
        format!("computer:3 against computer:easy: {} wins, {} draws", totals["wins"][0], totals["draws"]);
    assert!(text.output.contains(&record) && text.output.contains("95% interval"), "{}", text.output);
    assert!(text.errors.starts_with("Game 1 of 60"), "{}", text.errors);
}

#[tokio::test]
async fn the_example_bot_plays_every_game_and_repeats_itself() {
    if !Bot::can_run().await {
        return;
    }
    let bot = format!("python3 '{EXAMPLE}'");
    for game in GameKind::ALL {
        let options = format!("{game} --games 2 --seed 5 --move-ms 30000 --json");
        let exit = referee(&options, [&bot, "computer:1"]).await;
        assert_eq!(totals(&exit)["faults"], json!([0, 0]), "{}", exit.errors);
        assert_eq!(exit.output, referee(&options, [&bot, "computer:1"]).await.output);
    }
}

#[tokio::test]
async fn a_pair_of_card_games_has_one_deal_and_a_new_process_for_each_game() {
    if !Bot::can_run().await {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let logs = ["one", "two"].map(|name| folder.path().join(name));
    let [one, two] = logs.each_ref().map(|log| {
        let log = log.display();
        format!("echo >> '{log}.starts'; tee -a '{log}' | python3 '{EXAMPLE}'")
    });
    totals(&referee("three --games 4 --seed 3 --move-ms 30000 --json", [&one, &two]).await);
    let [one, two] = logs.each_ref().map(|log| {
        assert_eq!(fs::read_to_string(log.with_extension("starts")).unwrap().len(), 4);
        let events = lines(&fs::read_to_string(log).unwrap());
        for event in &events {
            assert!(VALIDATOR.is_valid(event), "{event}");
            assert!(event["status"] != "playing" || event["view"]["hands"].is_null(), "{event}");
        }
        assert_eq!(events.iter().filter(|event| event["event"] == "over").count(), 4);
        let deals = events.into_iter().filter(|event| event["moves"] == json!([]));
        deals.map(|state| (state["you"].clone(), state["view"]["hand"].clone())).collect::<Vec<_>>()
    });
    assert_eq!([&one[0], &one[1], &one[2], &one[3]], [&two[1], &two[0], &two[3], &two[2]]);
    assert!(one[0].1 != two[0].1 && one[0].1 != one[2].1);
}

#[tokio::test]
async fn a_program_that_misbehaves_loses_and_leaves_no_process_behind() {
    let folder = tempfile::tempdir().unwrap();
    let ids = folder.path().join("ids");
    let wrapped = format!("timeout 600 sleep 600 & echo $! >> '{}'; wait", ids.display());
    let cases = [
        ("printf 'oh \\033[31mno\\n' >&2; exit 3", 30_000, ["exit status: 3", "| oh "]),
        ("echo thinking >&2; wait", 200, ["no move within 200 ms", "| thinking"]),
        // `timeout` moves to a process group of its own.
        (wrapped.as_str(), 500, ["no move within 500 ms", "It printed nothing"]),
        ("yes ''", 200, ["no move within 200 ms", "It printed nothing"]),
        ("yes 'move 5'", 30_000, ["illegal move", "| move 5"]),
        ("echo hello there; wait", 30_000, ["not a move", "| hello there"]),
    ];
    let play = async |(script, move_ms, shown): (&str, u32, [&str; 2])| {
        let program = format!("sleep 600 >/dev/null 2>&1 & echo $$ $! >> '{}'; {script}", ids.display());
        let exit =
            referee(&format!("tictactoe --games 2 --move-ms {move_ms} --json"), ["computer:1", &program])
                .await;
        let totals = totals(&exit);
        assert_eq!(json!([totals["wins"], totals["faults"], totals["elo"]]), json!([[2, 0], [0, 2], null]));
        for text in shown.into_iter().chain(["Game 2: ", "Moves so far"]) {
            assert!(exit.errors.contains(text) && !exit.errors.contains('\x1b'), "{text}: {}", exit.errors);
        }
    };
    futures_util::future::join_all(cases.map(play)).await;
    all_end(&ids).await;
}

#[tokio::test]
async fn an_interruption_ends_the_programs_and_gives_the_results_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let ids = folder.path().join("ids");
    let program = format!("sleep 600 & echo $$ $! > '{}'; wait", ids.display());
    let mut command = command("dots --move-ms 600000 --json", [&program, "computer:1"]);
    let running = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    eventually("the program", async || fs::read_to_string(&ids).is_ok_and(|ids| ids.ends_with('\n'))).await;
    kill_process(Pid::from_raw(running.id().unwrap().cast_signed()).unwrap(), Signal::INT).unwrap();
    let ended = soon("the referee to end", running.wait_with_output()).await.unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert_eq!(lines(&String::from_utf8_lossy(&ended.stdout))[0]["games"], 0);
    all_end(&ids).await;
}

#[tokio::test]
async fn a_move_may_have_a_byte_order_mark_spaces_and_crlf() {
    let program = "printf '\\357\\273\\277 move  5 \\r\\n\\r\\nresign\\r\\n'; cat >/dev/null";
    let exit = referee("tictactoe --games 1 --move-ms 30000 --json", [program, "computer:1"]).await;
    assert_eq!(totals(&exit)["faults"], json!([0, 0]));
    assert_eq!(lines(&exit.output)[0]["moves"][0], "5");
}

#[tokio::test]
async fn bad_arguments_are_explained() {
    for (options, player, cause) in [
        ("tictactoe", "computer:99", "has no level"),
        ("tictactoe", "./no-such-bot", "cannot run ./no-such-bot"),
        ("tictactoe", " ", "cannot be empty"),
        ("tictactoe --games 0", "computer:1", "--games"),
        ("four --size 3x3", "computer:1", "6x7"),
        ("chess", "computer:1", "tictactoe"),
    ] {
        let exit = referee(options, [player, "computer:1"]).await;
        assert!(exit.status != Some(0) && exit.errors.contains(cause), "{options} {player}: {}", exit.errors);
    }
}
