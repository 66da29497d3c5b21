//! The `parlor` commands that do not serve.

use serde_json::json;

use crate::support::{Key, Server, Setup, parlor};

#[tokio::test]
async fn analyze_answers_each_line_and_goes_on_after_a_bad_one() {
    let exit = parlor(&["analyze"], "\u{feff}tictactoe 3x3 1 4 2 5\r  tictactoe 3x3 1 4 2 5 3\r\n\r\n").await;
    let playing = json!({"status": "playing", "turn": 0, "value": 1, "exact": true, "best": ["3"]});
    let won = json!({"status": "won", "turn": null, "value": null, "exact": null, "best": []});
    let (answers, keys) = (exit.values(), ["status", "turn", "value", "exact"]);
    assert_eq!((exit.status, answers.len()), (Some(0), 2));
    assert!(
        keys.iter().all(|&key| answers[0][key] == playing[key] && answers[1][key] == won[key]),
        "{exit:?}"
    );
    assert_eq!((&answers[0]["best"][0], &answers[1]["best"]), (&playing["best"][0], &won["best"]));

    let lines = [b"chess 8x8\n\xff\n", &[b'1'; 200_000][..], b"\ndots 1x1 zz\ntictactoe 3x3 5\n"].concat();
    let exit = parlor(&["analyze", "--ms", "50"], lines).await;
    let errors: Vec<_> = exit.values().iter().map(|answer| answer["error"].is_string()).collect();
    assert_eq!((exit.status, errors), (Some(1), vec![true, true, true, true, false]));
}

#[tokio::test]
async fn check_passes_an_empty_folder_and_leaves_it_empty() {
    let setup = Setup::new();
    let exit = setup.parlor(&["check"]).await;
    assert!(exit.status == Some(0) && exit.output.ends_with("Ready to serve.\n"), "{exit:?}");
    assert_eq!(std::fs::read_dir(setup.path("")).unwrap().count(), 0);
}

#[tokio::test]
async fn check_reports_every_fault_at_once() {
    let setup = Setup::new()
        .config("[limits]\nconnections = 0\n")
        .file("keys/ssh_host_ed25519_key", "junk")
        .file("keys/admins", Key::of("ann").line() + "bob\n")
        .file("keys/authorized_keys.txt", "")
        .file(
            "data/parlor.db",
            "This is not a database, though it is long enough to hold the header of one.",
        );
    let exit = setup.parlor(&["check"]).await;
    assert_eq!(exit.status, Some(1));
    for phrase in
        ["toml, line 2", "is damaged", "admins, line 2", ".txt is not read", "parlor.db", "4 errors"]
    {
        assert!(exit.output.contains(phrase), "no {phrase:?} in:\n{}", exit.output);
    }
}

#[tokio::test]
async fn a_running_server_can_be_checked_and_backed_up_and_the_copy_serves() {
    let server = Server::start().await;
    server.player("ann").json().await.ok("name anna").await;
    assert_eq!(server.parlor(&["check"]).await.status, Some(0));
    let copy = server.scratch().join("copy.db");
    assert_eq!(server.parlor(&["backup", copy.to_str().unwrap()]).await.status, Some(0));
    assert_eq!(
        server.parlor(&["backup", copy.to_str().unwrap()]).await.status,
        Some(1),
        "it overwrote a file"
    );

    let restored = Setup::new().file("data/parlor.db", std::fs::read(copy).unwrap()).start().await;
    assert_eq!(restored.player("ann").json().await.name, "anna");
}

#[tokio::test]
async fn help_completions_and_the_man_page_know_the_commands() {
    for args in [
        &["--help"][..],
        &["man"],
        &["completions", "bash"],
        &["completions", "zsh"],
        &["completions", "fish"],
    ] {
        let exit = parlor(args, "").await;
        assert_eq!(exit.status, Some(0));
        assert!(
            ["serve", "backup", "analyze", "listen"].iter().all(|word| exit.output.contains(word)),
            "{args:?}"
        );
    }
}

#[tokio::test]
async fn options_with_no_command_are_those_of_serve() {
    let setup = Setup::new().config("oops");
    let exit = setup.parlor(&["--listen", "127.0.0.1:0"]).await;
    assert!(exit.status == Some(1) && exit.errors.contains("parlor.toml, line 1"), "{exit:?}");
    for (args, advice) in
        [(&["--listen", "2222"][..], "0.0.0.0:2222"), (&["--lisen", "x"], "--listen"), (&["chek"], "check")]
    {
        let exit = setup.parlor(args).await;
        assert!(exit.status == Some(2) && exit.errors.contains(advice), "{exit:?}");
    }
}
