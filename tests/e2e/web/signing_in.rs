//! Guests' cookies, and browsers that are linked to an account.

use serde_json::json;

use super::tab::{Browser, serve};
use crate::support::play::column;
use crate::support::{Json, Key, Setup, eventually};

async fn link_code(player: &mut Json) -> String {
    player.ok("link").await["code"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn all_tabs_are_one_guest_whose_pass_is_shown_only_on_request() {
    let server = serve(Setup::new()).await;
    let mut browser = Browser::new(&server);
    let mut first = browser.open_text().await;
    let mut said = first.wait_for("guest-1").await;
    browser.open_text().await.wait_for("guest-1").await;
    let pass = browser.cookie().strip_prefix("parlor=").unwrap().to_owned();
    said += &first.ask("name carla", "carla").await;
    said += &first.ask("play tictactoe --first me", "3x3").await;
    said += &browser.open("/").await.wait_for("Your turn").await;
    assert!(!said.contains(&pass), "{said}");
    first.ask("pass", &pass).await;
    assert_eq!(server.back(&pass).json().await.ask("whoami").await["name"], "carla");

    first.ask("pass new", "back-").await;
    browser.request("POST /cookie", &first.ticket().await).await;
    assert!(!browser.cookie().contains(&pass));
    browser.open_text().await.wait_for("carla").await;
    assert!(!server.log().contains(&pass));

    let mut copy = Browser::new(&server).with("cookie", &format!("parlor={pass}"));
    let mut tab = copy.open_text().await;
    tab.wait_for("Your pass no longer works").await;
    let ticket = tab.ticket().await;
    drop(tab);
    copy.request("POST /cookie", &ticket).await;
    assert!(!copy.cookie().contains(&pass), "a replaced pass is never used again");
}

#[tokio::test]
async fn a_link_that_a_browser_has_sent_outlives_its_connection() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let mut browser = Browser::new(&server);
    let mut tab = browser.open_text().await;
    let said = tab.ask("open tictactoe --first me", "/join/").await;
    let code = &said.split_once("/join/").unwrap().1[..6];
    drop(tab);
    eventually("the browser to be gone", async || ann.ask("who").await["players"][1].is_null()).await;

    let mut tab = browser.open_text().await;
    tab.wait_for("Welcome").await;
    ann.ok(&format!("join {code}")).await;
    tab.wait_for("Your turn").await;
}

#[tokio::test]
async fn a_browser_that_quits_closes_its_table() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let mut tab = Browser::new(&server).open_text().await;
    let said = tab.ask("open tictactoe", "/join/").await;
    let code = &said.split_once("/join/").unwrap().1[..6];
    tab.press("quit\n").await;
    tab.wait_until_closed().await;
    eventually("the browser to be gone", async || ann.ask("who").await["players"][1].is_null()).await;
    assert_eq!(ann.refused(&format!("join {code}")).await, "bad_code");
}

#[tokio::test]
async fn linking_a_browser_moves_its_guests_matches_to_the_account_and_shows_no_pass() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let mut browser = Browser::new(&server);
    let mut tab = browser.open_text().await;
    let pass = browser.cookie().strip_prefix("parlor=").unwrap().to_owned();
    tab.ask("play four --first me", "Your turn").await;
    tab.ask("leave", "lobby").await;
    let table = ann.ok("open tictactoe --first them").await["code"].take();
    tab.ask(&format!("join {}", table.as_str().unwrap()), "Your turn").await;

    // One player cannot have both seats. The refusal does not spend the code.
    let link = format!("link {}", link_code(&mut ann).await);
    tab.ask(&link, "both have a seat").await;
    ann.ok("abort").await;
    tab.ask(&link, "Was that you?").await;
    tab.ask("no", "not linked").await;
    // A yes that comes after an invitation may be for that, so it links nothing.
    tab.ask("name bea", "You are now bea").await;
    tab.ask(&link, "Was that you?").await;
    let mut bob = server.player("bob").json().await;
    bob.ok("invite bea three").await;
    tab.ask("", "bob invites you").await;
    tab.ask("yes", "bob").await;
    assert_eq!(ann.ask("keys").await["keys"].as_array().unwrap().len(), 1);
    tab.ask(&link, "Was that you?").await;
    let said = tab.ask("yes", "are yours too").await;
    ann.wait_until("the news", |event| event.to_string().contains("A browser is now linked")).await;
    assert!(!said.contains(&pass), "{said}");
    browser.request("POST /cookie", &tab.ticket().await).await;
    assert_eq!(column(&ann.ask("matches").await["matches"], "game"), json!(["four"]));
    browser.open_text().await.ask("resume", "Four in a Row").await;
}

#[tokio::test]
async fn a_browser_whose_guest_cannot_be_merged_stays_that_guest() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let mut browser = Browser::new(&server);
    let mut tab = browser.open_text().await;
    tab.ask("play four --first me", "Your turn").await;
    tab.ask("leave", "lobby").await;
    let fault =
        "CREATE TRIGGER fault BEFORE UPDATE OF account ON seats BEGIN SELECT RAISE(ABORT, 'fault'); END";
    rusqlite::Connection::open(server.path("data/parlor.db")).unwrap().execute_batch(fault).unwrap();

    tab.ask(&format!("link {}", link_code(&mut ann).await), "Was that you?").await;
    tab.press("yes\n").await;
    tab.wait_until_closed().await;
    assert_eq!(ann.ask("keys").await["keys"].as_array().unwrap().len(), 1);
    browser.open_text().await.ask("resume", "Four in a Row").await;
}

#[tokio::test]
async fn the_full_screen_asks_before_a_link_takes_over_the_browsers_guest() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let mut tab = Browser::new(&server).open("/").await;
    tab.wait_for("quit").await;
    tab.press("/name bea\r").await;
    tab.wait_for("You are now bea").await;
    let link = format!("/link {}\r", link_code(&mut ann).await);
    tab.press(&link).await;
    tab.wait_for("Link this browser?").await;
    tab.press("n/yes\r").await;
    tab.wait_for("No invitation or offer waits").await;
    tab.press(&link).await;
    tab.wait_for("Link this browser?").await;
    assert_eq!(ann.ask("keys").await["keys"].as_array().unwrap().len(), 1);
    tab.press("y").await;
    tab.wait_for("of bea are yours too").await;
    assert_eq!(ann.ask("keys").await["keys"][1]["browser"], true);
}

#[tokio::test]
async fn a_link_asks_for_a_name_first_and_a_dead_one_leads_to_the_lobby() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let path = format!("/join/{}", ann.ok("open tictactoe").await["code"].as_str().unwrap());
    let mut tab = Browser::new(&server).open(&path).await;
    assert!(tab.wait_for("What is your name?").await.contains("ann invites you to Tic-Tac-Toe"));
    tab.press("ann\r").await;
    tab.wait_for("is taken").await;
    tab.press("\x15bea\r").await;
    assert!(ann.event("state").await["players"].to_string().contains("bea"));

    Browser::new(&server).open(&path).await.wait_for("That table is full").await;
    let code = ann.ok("tournament create tictactoe --format swiss").await["code"].take();
    let mut entrant = Browser::new(&server).open(&format!("/join/{}", code.as_str().unwrap())).await;
    entrant.wait_for("ann invites you to Tic-Tac-Toe Swiss").await;

    let mut late = Browser::new(&server).open("/watch/k7fq2x9m").await;
    assert!(late.wait_for("k7fq2x9m").await.contains("quit"));
    let mut late = Browser::new(&server).open("/join/k7fq2x").await;
    assert!(!late.wait_for("k7fq2x").await.contains("What is your name?"));
}

#[tokio::test]
async fn a_visitor_who_cannot_take_part_is_told_so_and_is_not_asked_for_a_name() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let closed = ann.ok("tournament create dots --format swiss").await["code"].take();
    ann.ok(&format!("tournament close {}", closed.as_str().unwrap())).await;
    let rated = ann.ok("tournament create dots --format swiss --rated").await["code"].take();
    let table = ann.ok("open dots --rated").await["code"].take();
    for (code, why) in [(closed, "has closed"), (rated, "is rated"), (table, "for a rated match")] {
        let mut tab = Browser::new(&server).open(&format!("/join/{}", code.as_str().unwrap())).await;
        assert!(!tab.wait_for(why).await.contains("What is your name?"));
    }
}

#[tokio::test]
async fn a_pupil_who_has_lost_their_cookie_is_asked_for_another_name_or_for_a_code() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let code = ann.ok("tournament create dots --format swiss").await["code"].as_str().unwrap().to_owned();
    let link = format!("/join/{code}");
    for name in ["pia", "max"] {
        server.guest().user(name).pipe(format!("join {code}\n")).await;
    }
    eventually("the pupils to go", async || ann.ask("who").await["online"] == 1).await;
    let mut namesake = Browser::new(&server).open(&link).await;
    namesake.wait_for("What is your name?").await;
    for (name, shown) in
        [("pia", "pia has entered"), ("max", "max has entered"), ("zed", "You are in as zed")]
    {
        namesake.press(&format!("{name}\r")).await;
        let screen = namesake.wait_for(shown).await;
        assert!(
            screen.contains("Choose another name") == (name != "zed") && !screen.contains("resume"),
            "{screen}"
        );
    }

    let mut one_time = async |name| ann.ok(&format!("tournament readmit {code} {name}")).await["code"].take();
    let codes = [one_time("max").await, one_time("pia").await];
    let mut max = Browser::new(&server).open(&link).await;
    max.wait_for("What is your name?").await;
    max.press("zed\r").await;
    max.wait_for("The name zed is taken").await;
    let (start, end) = codes[0].as_str().unwrap().split_at(5);
    max.press(&format!("{start}-{end}\r")).await;
    max.wait_for("You are in as max").await;
    max.press("\x1b").await;
    max.wait_for("Send a friend a link").await;

    let mut named_like_a_code = Browser::new(&server).open(&link).await;
    named_like_a_code.wait_for("What is your name?").await;
    named_like_a_code.press("hanna marte\r").await;
    named_like_a_code.wait_for("spaces").await;
    named_like_a_code.press(&format!("\x15{}\r", &codes[1].as_str().unwrap()[1..])).await;
    named_like_a_code.wait_for("If that is a code, it is mistyped.").await;
    named_like_a_code.press("\x15margaretha\r").await;
    named_like_a_code.wait_for("You are in as margaretha").await;
    named_like_a_code.press("/name pia\r").await;
    named_like_a_code.wait_for("you are still").await;
    named_like_a_code.press("/name Margaretha\r").await;
    named_like_a_code.wait_for("You are in as Margaretha").await;

    let mut phone = Browser::new(&server);
    let mut pia = phone.open(&link).await;
    pia.wait_for("What is your name?").await;
    pia.press("pia\r").await;
    pia.wait_for("Choose another name").await;
    assert_eq!(pia.path, None, "a reload follows the link again");

    ann.ok(&format!("tournament close {code}")).await;
    let mut stranger = Browser::new(&server).open(&link).await;
    stranger.wait_for("Have you entered before?").await;
    assert_eq!(stranger.path, None);
    stranger.press("\r").await;
    stranger.wait_for("4 entrants").await;
    let scores = format!("/standings/{code}");
    stranger.wait_for_path(&scores).await;
    stranger.press("?").await;
    stranger.wait_for("Keys").await;
    assert_eq!(stranger.path.as_ref(), Some(&scores), "the help lies over the scores");
    Browser::new(&server).open(&scores).await.wait_for("4 entrants").await;
    let mut pia = phone.open(&link).await;
    pia.wait_for("Have you entered before?").await;
    pia.press(&format!("{}\r", codes[1].as_str().unwrap())).await;
    pia.wait_for("You are in as pia").await;
}

#[tokio::test]
async fn a_pass_in_place_of_a_name_still_leads_to_the_table_of_the_link() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let tournament = ann.ok("tournament create dots --format swiss").await["code"].take();
    let mut gus = server.guest().user("gus").json().await;
    gus.ok(&format!("join {}", tournament.as_str().unwrap())).await;
    let table = ann.ok("open tictactoe --first them").await["code"].take();
    let mut phone = Browser::new(&server).open(&format!("/join/{}", table.as_str().unwrap())).await;
    phone.wait_for("What is your name?").await;
    phone.press(&format!("{}\r", gus.pass())).await;
    phone.wait_for("Your turn, gus").await;
}

#[tokio::test]
async fn dead_links_count_as_guesses_after_which_a_right_one_shows_nothing() {
    let limits = "[limits]\nexempt = []\nwrong_codes_per_minute = 1\naddress_share = 2";
    let server = serve(Setup::new().limited().config(limits)).await;
    let mut ann = server.player("ann").json().await;
    let path = format!("/join/{}", ann.ok("open tictactoe").await["code"].as_str().unwrap());
    for code in ["k7fq2x", "k7fq2xa"] {
        Browser::new(&server).open(&format!("/join/{code}")).await.wait_for(code).await;
    }
    let screen = Browser::new(&server).open(&path).await.wait_for("Try again in").await;
    assert!(!screen.contains("invites you"), "{screen}");
}

#[tokio::test]
async fn a_friend_is_told_if_the_host_has_closed_their_tab() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let mut tab = Browser::new(&server).open("/").await;
    tab.press("/name bea\r/open dots\r").await;
    let shown = tab.wait_for("The code is ").await;
    let code = &shown.split_once("The code is ").unwrap().1[..6];
    drop(tab);
    eventually("bea to go", async || ann.ask("who").await["online"] == 1).await;
    ann.ok(&format!("join {code}")).await;
    ann.wait_until("the notice", |it| it["message"].to_string().contains("bea is not at the table")).await;
}

#[tokio::test]
async fn a_browser_that_comes_back_to_its_open_table_is_shown_the_link_again() {
    let server = serve(Setup::new()).await;
    let mut browser = Browser::new(&server);
    let mut tab = browser.open("/").await;
    tab.press("/name bea\r/open dots\r").await;
    tab.wait_for("Send this link").await;
    drop(tab);
    let mut tab = browser.open("/").await;
    let shown = tab.wait_for("The code is ").await;
    let own_link = format!("/join/{}", &shown.split_once("The code is ").unwrap().1[..6]);
    browser.open(&own_link).await.wait_for("Send this link").await;
}

#[tokio::test]
async fn a_linked_browser_plays_as_the_account_but_cannot_take_it_over() {
    let server = serve(Setup::new().admins(&["ann"])).await;
    let mut ann = server.player("ann").json().await;
    let mut browser = Browser::new(&server);
    let mut tab = browser.open_text().await;
    let recovery = ann.ok("recovery").await["code"].as_str().unwrap().to_owned();
    assert_eq!(browser.status("POST /link", &recovery).await, 403);
    let code = link_code(&mut ann).await;
    tab.ask(&format!("link {code}"), "You are ann").await;
    browser.request("POST /cookie", &tab.ticket().await).await;
    assert_eq!(Browser::new(&server).status("POST /link", &code).await, 403);

    for tab in [&mut tab, &mut browser.open_text().await] {
        for command in ["link", "recovery", "unlink 1", "delete-account ann", &format!("link {recovery}")] {
            tab.ask(command, "A browser cannot do that").await;
        }
        assert!(!tab.ask("admin stats", "admin").await.contains("sessions"));
    }
    let listed = ann.ask("keys").await["keys"][1].clone();
    assert_eq!(listed["browser"], true);
    ann.ok(&format!("unlink {}", listed["fingerprint"].as_str().unwrap())).await;
    assert!(tab.wait_until_closed().await.1.contains("no longer linked"));
    assert_eq!(browser.open("/").await.wait_until_closed().await.0, Some(4001));
}

#[tokio::test]
async fn signing_out_ends_a_link_and_so_do_thirty_idle_days() {
    let mut server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let mut cookies = Vec::new();
    for _ in 0..2 {
        let mut browser = Browser::new(&server);
        browser.request("POST /link", &link_code(&mut ann).await).await;
        cookies.push(browser.cookie().to_owned());
    }
    let response = Browser::new(&server).with("cookie", &cookies[0]).request("POST /sign-out", "").await;
    assert!(response.contains("Max-Age=0"), "{response}");
    let mut copy = Browser::new(&server).with("cookie", &cookies[0]);
    assert_eq!(copy.open("/").await.wait_until_closed().await.0, Some(4001));

    // Each visit starts the thirty days again.
    for (days, answer) in [(29, "Welcome back"), (29, "Welcome back"), (31, "no longer linked")] {
        server.stop().await;
        let database = rusqlite::Connection::open(server.path("data/parlor.db")).unwrap();
        database.execute("UPDATE server SET uptime = uptime + ?1 * 86400000", [days]).unwrap();
        drop(database);
        server.start_again().await;
        Browser::new(&server).with("cookie", &cookies[1]).open_text().await.wait_for(answer).await;
    }
}

#[tokio::test]
async fn a_private_server_admits_a_browser_only_while_the_key_that_linked_it_is_a_member() {
    let members = Key::of("ann").line() + &Key::of("bob").line();
    for access in ["guests = false", "members_only = true"] {
        let setup =
            Setup::new().config(&format!("[access]\n{access}")).file("keys/authorized_keys", &members);
        let server = serve(setup).await;
        let mut browser = Browser::new(&server);
        let (code, why) = browser.open("/").await.wait_until_closed().await;
        assert!(code == Some(4001) && why.contains("takes no guests"), "{why}");

        let code = link_code(&mut server.player("ann").json().await).await;
        assert_eq!(browser.status("POST /link", &format!("link {code}")).await, 204);
        let mut tab = browser.open("/").await;
        tab.wait_for("ann").await;
        if access.starts_with("members_only") {
            server.write("keys/authorized_keys", Key::of("bob").line());
            assert!(tab.wait_until_closed().await.1.contains("no longer on its list"));
            assert!(browser.open("/").await.wait_until_closed().await.1.contains("no longer on its list"));
        }
    }
}

#[tokio::test]
async fn an_onlooker_of_an_unlisted_tournament_keeps_its_scores_while_watching() {
    let server = serve(Setup::new()).await;
    let mut teacher = server.player("teacher").json().await;
    let code = crate::tournaments::create(&mut teacher, "dots --format arena").await;
    let mut players = crate::swiss::entered(&server, &code, &["ann", "bob"]).await;
    teacher.ok(&format!("tournament start {code}")).await;
    let scores = format!("/standings/{code}");
    let mut parent = Browser::new(&server).open(&scores).await;
    parent.wait_for("W watch").await;
    parent.press("w").await;
    parent.wait_for("Esc leave").await;
    assert_eq!(parent.path.as_ref(), Some(&scores));
    players[0].ok("resign").await;
    parent.wait_for("resigned").await;
    assert_eq!(parent.path, Some(scores));
    parent.press("\x1b").await;
    parent.wait_for("2 entrants").await;
}
