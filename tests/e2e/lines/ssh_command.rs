//! What `ssh HOST COMMAND` prints, how it exits, and which face it gets.

use serde_json::json;

use super::{fields, kinds, string};
use crate::support::Server;

#[tokio::test]
async fn a_query_prints_only_its_answer_and_exits_0() {
    let server = Server::start().await;
    let ann = server.player("ann");
    let queries =
        ["who", "whoami", "top dots", "history", "profile", "matches", "live", "rules three", "help"];
    for query in queries.into_iter().chain(["settings", "keys", "blocked"]) {
        let exit = ann.run(&format!("{query} --json")).await;
        assert_eq!((exit.status, kinds(&exit.json())), (Some(0), vec![query.split(' ').next().unwrap()]));
        let exit = ann.run(query).await;
        assert!(exit.status == Some(0) && exit.output.ends_with('\n'), "{exit:?}");
        assert!(!exit.output.contains("Welcome") && !exit.output.contains('{'), "{exit:?}");
    }
}

#[tokio::test]
async fn a_query_exits_without_waiting_for_input_even_on_a_terminal() {
    let server = Server::start().await;
    let query = server.player("ann").command("whoami");
    assert!(query.text().await.wait_for_exit().await.output.starts_with("You are ann.\n"));
    let exit = query.screen().await.wait_for_exit().await;
    assert!(exit.status == Some(0) && exit.output.starts_with("You are ann.\r\n"), "{exit:?}");
}

#[tokio::test]
async fn a_refused_command_says_why_and_exits_1_or_2() {
    let server = Server::start().await;
    let ann = server.player("ann");
    for (command, status, code, words) in [
        ("plya dots", 2, "unknown_command", "play"),
        ("rm -rf /", 2, "unknown_command", "help"),
        ("play chess", 2, "bad_arguments", "tictactoe, dots"),
        ("history nobody", 1, "no_such_player", "nobody"),
        ("join k7fq2x", 1, "bad_code", "k7fq2x"),
        ("resign", 1, "not_at_table", "table"),
    ] {
        let exit = ann.run(command).await;
        assert!(exit.status == Some(status) && exit.output.contains(words), "{exit:?}");
        let exit = ann.run(&format!("{command} --json")).await;
        let error = exit.json().pop().unwrap();
        assert_eq!((exit.status, fields(&error, "event code")), (Some(status), json!(["error", code])));
    }
}

#[tokio::test]
async fn any_other_session_lasts_until_quit_or_the_end_of_input() {
    let server = Server::start().await;
    let session = server.player("ann").command("lobby --json");
    let exit = session.pipe("\u{feff}whoami\r\n\r\n  nonsense \r\nWHO").await;
    assert_eq!(
        (exit.status, kinds(&exit.json())),
        (Some(0), vec!["welcome", "ok", "whoami", "error", "who"])
    );

    let open_input = session.text().await;
    open_input.send("quit\nwhoami").await;
    let exit = open_input.wait_for_exit().await;
    assert_eq!(exit.status, Some(0));
    assert_eq!(kinds(&exit.json())[..3], ["welcome", "ok", "ok"]);
    assert!(!exit.output.contains("whoami"));
}

#[tokio::test]
async fn a_piped_script_plays_as_written_down_to_the_last_reply() {
    let server = Server::start().await;
    let ann = server.player("ann");
    let exit = ann.clone().command("play dots --size 8x8 --level hard --first them --json").pipe("").await;
    assert_eq!(exit.json().last().unwrap()["moves"].as_array().unwrap().len(), 1);

    // Against every cell in turn, some moves are refused as taken, but none as too early.
    let exit = ann.command("play tictactoe --level hard --json").pipe("1\n2\n3\n4\n5\n6\n7\n8\n9\n").await;
    let events = exit.json();
    assert_eq!(exit.status, Some(0));
    assert!(!exit.output.contains("not_your_turn"), "{exit:?}");
    assert_eq!(kinds(&events).iter().filter(|kind| ["ok", "error"].contains(kind)).count(), 10);
    let over = events.iter().find(|event| event["event"] == "over").unwrap();
    assert_eq!(fields(over, "winner reason"), json!([1, "played"]));
}

#[tokio::test]
async fn a_flood_of_commands_is_answered_in_full_and_in_order() {
    let server = Server::start().await;
    let exit =
        server.player("ann").command("lobby --json").pipe("whoami\nnonsense\nlobby\n".repeat(1000)).await;
    assert_eq!(kinds(&exit.json())[2..], ["whoami", "error", "ok"].repeat(1000));
}

#[tokio::test]
async fn an_endless_line_is_refused_and_the_session_goes_on() {
    let server = Server::start().await;
    let script = [&b"say "[..], &vec![b'x'; 2_000_000], b"\nsay \xff\nwhoami\n"].concat();
    let events = server.player("ann").command("lobby --json").pipe(script).await.json();
    assert_eq!(kinds(&events), ["welcome", "ok", "error", "error", "whoami"]);
    assert_eq!(events[2]["code"], "too_long");
}

#[tokio::test]
async fn a_terminal_gets_text_by_flag_user_name_term_or_setting() {
    let server = Server::start().await;
    let (ann, bob) = (server.player("ann"), server.player("bob"));
    assert_eq!(bob.run("set face text").await.status, Some(0));
    for client in [ann.clone().command("lobby --text"), ann.clone().user("text"), ann.term("dumb"), bob] {
        let screen = client.screen().await;
        screen.wait_for("type help").await;
        screen.write("whoamx\x7fi\r").await;
        screen.wait_for("> whoami\nYou are").await;
        screen.write("\x04").await;
        let exit = screen.wait_for_exit().await;
        assert!(exit.status == Some(0) && !exit.output.contains('\x1b'), "{exit:?}");
        assert_eq!(exit.output.matches('\n').count(), exit.output.matches("\r\n").count());
    }
}

#[tokio::test]
async fn the_user_names_guest_and_join_code_are_special() {
    let server = Server::start().await;
    let events = server.player("ann").user("guest").run("whoami --json").await.json();
    assert_eq!(events[0]["guest"], true);

    let mut ann = server.player("ann").json().await;
    let code = string(&ann.ok("open dots").await, "code").to_uppercase();
    let mut friend = server.guest().user(&format!("join-{code}")).text().await;
    friend.wait_for("you against ann").await;
    assert_eq!(ann.event("state").await["game"], "dots");
}

#[tokio::test]
async fn a_user_name_becomes_a_name_only_if_it_is_fit_and_free() {
    let server = Server::start().await;
    assert_eq!(server.player("Zoë").json().await.name, "Zoë");
    for user in ["ZOË", "Z0ë", "root", "computer", "9lives", "a b"] {
        let welcome = server.player(user).run("lobby --json").await.json().remove(0);
        assert!(welcome["name"] != user && string(&welcome, "note").contains("name"), "{welcome}");
    }
}
