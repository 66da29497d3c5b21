//! What an organiser can do, by command and from the standings page.

use serde_json::json;

use crate::support::keys::{DOWN, ENTER};
use crate::support::play::column;
use crate::support::{Server, Setup, eventually};
use crate::tournaments::{create, ended, row, standings, standings_when};

#[tokio::test]
async fn only_the_organiser_closes_entry_adds_the_computer_and_renames_a_guest() {
    let mut server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss").await;
    let join = format!("join {code}");
    let mut guest = server.guest().user("rude").json().await;
    let mut ann = server.player("ann").json().await;
    guest.ok(&join).await;
    ann.ok(&join).await;
    for (order, rest) in [("add", "computer:miser"), ("rename", "rude carla"), ("close", "")] {
        let line = format!("tournament {order} {code} {rest}");
        assert_eq!(ann.refused(&line).await, "not_allowed");
        teacher.ok(&line).await;
    }
    for (order, rest, refusal) in [
        ("add", "computer:5", "not_allowed"),
        ("add", "computer:99", "bad_arguments"),
        ("add", "ann", "bad_arguments"),
        ("rename", "ann anna", "not_allowed"),
        ("rename", "carla teacher", "name_taken"),
        ("rename", "carla computer-9", "bad_name"),
        ("rename", "nobody carla", "no_such_player"),
        ("decide", "ann win", "no_such_match"),
    ] {
        assert_eq!(
            teacher.refused(&format!("tournament {order} {code} {rest}")).await,
            refusal,
            "{order} {rest}"
        );
    }
    guest.ok("name ruder").await;

    server.crash().await;
    assert_eq!(server.player("bob").json().await.refused(&join).await, "not_allowed");
    server.back(&guest.pass()).json().await.ok(&join).await;
    let after = standings(&server, &code).await;
    assert_eq!(
        json!([column(&after["players"], "name"), after["closed"]]),
        json!([["carla", "ann", "computer-5"], true])
    );
    server.player("teacher").json().await.ok(&format!("tournament remove {code} computer:5")).await;
    assert_eq!(standings(&server, &code).await["entrants"], 2);
}

#[tokio::test]
async fn a_guest_who_enters_without_a_name_is_asked_for_one() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss").await;
    let pupil = server.guest().command(&format!("join {code}")).screen().await;
    pupil.wait_for("What is your name?").await;
    pupil.press("carla\r").await;
    standings_when(&server, &code, "her name", |it| it["players"][0]["name"] == "carla").await;
    pupil.wait_until("the tournament", |it| it.contains("1 entrant") && !it.contains("your name?")).await;
}

#[tokio::test]
async fn the_question_of_a_name_gives_way_to_enter_and_to_the_first_match() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format arena").await;
    let join = format!("join {code}");
    let pupils = [server.guest().command(&join).screen().await, server.guest().command(&join).screen().await];
    for pupil in &pupils {
        pupil.wait_for("Esc skip").await;
    }
    pupils[0].press("\r").await;
    pupils[0].wait_until_gone("your name?").await;
    teacher.ok(&format!("tournament start {code}")).await;
    assert!(!pupils[1].wait_for("Moves").await.contains("your name?"));
}

#[tokio::test]
async fn removing_a_level_of_the_computer_ends_its_match_and_leaves_no_record() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let mut ann = server.player("ann").json().await;
    let code = create(&mut teacher, "dots --format arena").await;
    teacher.ok(&format!("tournament add {code} computer:1")).await;
    ann.ok(&format!("join {code}")).await;
    teacher.ok(&format!("tournament start {code}")).await;
    let records = ann.ask("profile").await;
    for _ in 0..2 {
        let state = ann.wait_until("her turn", |it| it["legal"][0].is_string()).await;
        ann.ok(state["legal"][0].as_str().unwrap()).await;
    }
    teacher.ok(&format!("tournament remove {code} computer:1")).await;
    assert_eq!(ann.event("over").await["removal"], true);
    assert_eq!(ann.ask("profile").await["games"], records["games"]);
    assert!(records["games"].is_array(), "{records}");
}

#[tokio::test]
async fn a_stuck_match_gets_the_organisers_result_and_moves_no_rating() {
    let server = Setup::new().admins(&["admin"]).start().await;
    let mut ann = server.player("ann").json().await;
    let mut bob = server.player("bob").json().await;
    let code = create(&mut ann, "dots --format arena").await;
    ann.ok(&format!("join {code}")).await;
    bob.ok(&format!("join {code}")).await;
    ann.ok(&format!("tournament start {code}")).await;
    let starts = ann.event("state").await["you"] == 0;
    bob.event("state").await;
    let order = if starts { [&mut ann, &mut bob] } else { [&mut bob, &mut ann] };
    for (player, play) in order.into_iter().zip(["a1b1", "b1c1"]) {
        player.ok(play).await;
    }
    assert_eq!(bob.refused(&format!("tournament decide {code} bob win")).await, "not_allowed");
    let decide = format!("tournament decide {code} bob loss");
    for order in [&decide, &format!("tournament remove {code} bob"), &format!("tournament remove {code} ann")]
    {
        assert_eq!(ann.refused(order).await, "not_allowed", "it is her own rated match");
    }
    server.player("admin").json().await.ok(&decide).await;
    let over = bob.event("over").await;
    assert_eq!(json!([over["reason"], over["winner"], over["ratings"]]), json!(["aborted", null, []]));
    assert_eq!(over["ruling"], json!({"winner": usize::from(!starts)}));
    bob.wait_until("the reason", |it| it["message"].to_string().contains("It counts as a win for ann")).await;
    ann.wait_until("the reason", |it| it["message"].to_string().contains("It counts as a win for you")).await;
    let after = standings(&server, &code).await;
    assert_eq!(json!([row(&after, "ann")["points"], ended(&after)[0]["result"]]), json!([2, "forfeit"]));
    let replay =
        server.player("bob").run(&format!("replay {}", over["match"].as_str().unwrap())).await.output;
    assert!(replay.contains("ann wins: the organiser decided it."), "{replay}");
}

#[tokio::test]
async fn the_computer_gives_no_help_in_a_tournament() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let code = create(&mut ann, "dots --format arena").await;
    for level in 1..=2 {
        ann.ok(&format!("tournament add {code} computer:{level}")).await;
    }
    ann.ok(&format!("join {code}")).await;
    ann.ok(&format!("tournament start {code}")).await;
    ann.wait_until("her turn", |it| it["legal"][0].is_string()).await;
    for command in ["hint", "undo", "restart", "abort", "offer-draw"] {
        assert_eq!(ann.refused(command).await, "not_allowed", "{command}");
    }
    assert_eq!(standings(&server, &code).await["matches"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_round_robin_of_two_cycles_gives_each_pair_both_seats_and_its_table_is_saved_as_csv() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    for options in ["swiss --cycles 2", "round-robin --rounds 3", "swiss --minutes 5", "swiss --rounds 0"] {
        assert_eq!(
            teacher.refused(&format!("tournament create dots --format {options}")).await,
            "bad_arguments"
        );
    }
    let code = create(&mut teacher, "tictactoe --size 3x3 --format round-robin --cycles 2 --to 3").await;
    for level in 1..=3 {
        teacher.ok(&format!("tournament add {code} computer:{level}")).await;
    }
    teacher.ok(&format!("tournament start {code}")).await;
    let end = standings_when(&server, &code, "the end", |it| it["status"] == "finished").await;
    let mut seatings: Vec<_> = ended(&end).iter().map(|it| it["players"].to_string()).collect();
    seatings.sort();
    seatings.dedup();
    assert_eq!([seatings.len(), ended(&end).len()], [6, 6]);
    for replay in server.guest().run(&format!("export --tournament {code}")).await.json() {
        assert!(replay["rounds"].as_array().unwrap().len() >= 3, "{replay}");
    }

    let csv = server.guest().run(&format!("standings {code} --csv")).await.output.replace('"', "");
    let fields = ["rank", "name", "points", "wins", "draws", "losses", "tie_break"];
    let rows = end["players"].as_array().unwrap().iter();
    let rows = rows.map(|row| fields.map(|field| row[field].to_string().replace('"', "")).join(","));
    assert_eq!(
        Vec::from_iter(csv.lines()),
        Vec::from_iter([format!("\u{feff}{}", fields.join(","))].into_iter().chain(rows))
    );
    assert_eq!(server.player("teacher").run("standings --csv").await.output.replace('"', ""), csv);
    let line = teacher.ok(&format!("standings {code} --csv")).await["line"].take();
    assert!(line.as_str().unwrap().ends_with("--csv > standings.csv"), "{line}");
}

#[tokio::test]
async fn the_standings_page_has_a_key_for_each_order() {
    let server = Server::start().await;
    let code = create(&mut server.player("teacher").json().await, "dots --format arena").await;
    let mut guest = server.guest().user("rude").json().await;
    guest.ok(&format!("join {code}")).await;
    let page = server.player("teacher").command(&format!("standings {code}")).screen().await;
    page.wait_for("1 entrant").await;
    page.press("a").await;
    page.wait_for("Which level").await;
    page.press(&format!("2{ENTER}")).await;
    page.wait_for("2 entrants").await;
    page.press(&format!("{DOWN}n")).await;
    page.wait_for("What should rude be called").await;
    page.press(&format!("carla{ENTER}")).await;
    page.wait_until_gone("rude").await;
    page.press("xy").await;
    page.wait_for("entry closed").await;
    page.press("s").await;
    page.wait_for("playing").await;
    page.press("d").await;
    page.wait_for("What does it count as for carla?").await;
    page.press("w").await;
    eventually("the result", async || row(&standings(&server, &code).await, "carla")["wins"] == 1).await;
    page.press("v").await;
    page.wait_for("--csv").await;
}
