//! The admin commands.

use serde_json::{Value, json};

use crate::support::play::{beat, column};
use crate::support::{Client, Json, Key, Server, Setup, eventually};

async fn server_and_admin() -> (Server, Json) {
    let server = Setup::new().admins(&["boss"]).start().await;
    let boss = server.player("boss").json().await;
    (server, boss)
}

async fn wait_until_logged(server: &Server, action: &str) {
    let is_entry = |line: &str| ["boss", "ann", action].iter().all(|part| line.contains(part));
    eventually(&format!("{action:?} in the log"), async || server.log().lines().any(is_entry)).await;
}

pub(crate) async fn assert_kept_out(client: &Client, reason: &str) {
    let told = match client.try_connect().await {
        Ok(_) => {
            let exit = client.run("whoami").await;
            assert_eq!(exit.status, Some(1), "{exit:?}");
            exit.output + &exit.errors
        }
        Err(told) => told,
    };
    assert!(told.contains("banned") && told.contains(reason), "{told}");
}

#[tokio::test]
async fn only_an_admins_key_may_use_them() {
    let (server, mut boss) = server_and_admin().await;
    let link = format!("link boss {}", Key::of("eve").fingerprint());
    let commands =
        ["stats", "announce hi", "kick boss", "mute boss", "unmute boss", "ban boss", "unban boss"];
    for client in [server.player("eve"), server.player("other").user("boss"), server.guest()] {
        let mut player = client.json().await;
        for command in commands.into_iter().chain([
            "sanctions",
            "rename boss fool",
            "feedback",
            &link,
            "reports",
            "whois boss",
            "members",
        ]) {
            assert_eq!(player.refused(&format!("admin {command}")).await, "not_allowed", "{command}");
        }
    }
    assert_eq!(boss.ok("admin sanctions").await["sanctions"], json!([]));
}

#[tokio::test]
async fn stats_announcements_and_feedback() {
    let (server, mut boss) = server_and_admin().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    beat(&mut ann, &mut bob).await;
    ann.ok("feedback Ann ann@example.org More games").await;
    let stats = boss.ok("admin stats").await;
    assert_eq!([&stats["accounts"], &stats["finished_matches"], &stats["feedback_messages"]], [3, 1, 1]);
    assert_eq!(column(&boss.ok("admin feedback").await["messages"], "message"), json!(["More games"]));

    boss.ok("admin announce Back in \u{202e}five").await;
    let heard = ann.wait_until("the announcement", |event| event["kind"] == "announcement").await;
    assert!(heard["message"].as_str().unwrap().contains("Back in five"), "{heard}");
}

#[tokio::test]
async fn a_kick_ends_every_session_with_the_reason() {
    let (server, mut boss) = server_and_admin().await;
    let (screen, mut lines) = (server.player("ann").screen().await, server.player("ann").json().await);
    screen.wait_for("Compete").await;
    boss.ok("admin kick ann cool off").await;
    assert!(screen.wait_until_restored().await.output.contains("cool off"));
    assert_eq!(lines.event("error").await["code"], "kicked");
    assert_eq!(server.player("ann").json().await.name, "ann");
    assert_eq!(boss.refused("admin kick nobody").await, "no_such_player");
}

#[tokio::test]
async fn a_ban_ends_the_session_survives_a_restart_and_is_logged() {
    let (mut server, mut boss) = server_and_admin().await;
    let mut ann = server.player("ann").json().await;
    boss.ok("admin ban ann 7d too much spam").await;
    assert_eq!(ann.event("error").await["code"], "banned");
    ann.wait_for_exit().await;
    wait_until_logged(&server, "too much spam").await;
    server.kill().await;
    server.start_again().await;

    assert_kept_out(&server.player("ann"), "too much spam").await;
    let mut boss = server.player("boss").json().await;
    let ban = boss.ok("admin sanctions").await["sanctions"][0].take();
    assert_eq!([&ban["kind"], &ban["target"], &ban["by"]], ["ban", "ann", "boss"]);
    assert_ne!(ban["until"], Value::Null);
    boss.ok("admin unban ann").await;
    assert_eq!(server.player("ann").json().await.name, "ann");
    wait_until_logged(&server, "no longer banned").await;
    for line in ["why=\"banned\"", "signed in name=ann", "refused: banned name=\"ann\""] {
        server.wait_for_log(line).await;
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_banned_address_keeps_out_guests_and_new_keys_and_stores_nothing() {
    let (server, mut boss) = server_and_admin().await;
    let guest = server.guest().source("127.0.1.7");
    let mut session = guest.json().await;
    boss.ok("admin ban 127.0.1.0/24 a flood").await;
    assert_eq!(session.event("error").await["code"], "banned");
    assert_kept_out(&guest, "a flood").await;
    assert_kept_out(&server.player("eve").source("127.0.1.8"), "a flood").await;
    assert_eq!(boss.ok("admin stats").await["accounts"], 1);

    server.guest().source("127.0.2.7").json().await;
    boss.ok("admin unban 127.0.1.0/24").await;
    guest.json().await;
}

#[tokio::test]
async fn a_mute_stops_chat_and_is_not_shed_by_deleting_the_account() {
    let (server, mut boss) = server_and_admin().await;
    let mut ann = server.player("ann").json().await;
    boss.ok("admin mute ann 1h calm down").await;
    for line in [
        "say hello",
        "name bossstinks",
        "invite boss dots",
        "open dots --listed",
        "play dots --seats me,local:rude",
    ] {
        assert_eq!(ann.refused(line).await, "muted", "{line}");
    }
    ann.ok("play tictactoe").await;
    assert_eq!(ann.refused("say hello").await, "muted");
    ann.ok("delete-account ann").await;
    ann.wait_for_exit().await;

    let mut ann = server.player("ann").user("anna").json().await;
    assert_eq!(ann.refused("say hello").await, "muted");
    assert_ne!(ann.name, "anna");
    boss.ok(&format!("admin unmute {}", ann.name)).await;
    ann.ok("say sorry").await;
    assert_eq!(boss.event("chat").await["text"], "sorry");
}

#[tokio::test]
async fn an_admin_renames_a_player_and_links_a_lost_account() {
    let (server, mut boss) = server_and_admin().await;
    let mut rude = server.player("rude").json().await;
    assert_eq!(boss.refused("admin rename rude boss").await, "name_taken");
    boss.ok("admin rename rude polite").await;
    assert_eq!(rude.ok("whoami").await["name"], "polite");
    assert_eq!(rude.refused("name rude2").await, "not_allowed");
    assert_eq!(server.guest().json().await.refused("name Rude").await, "name_taken");
    assert_ne!(server.guest().user("rude").json().await.name, "rude");

    server.player("new").json().await;
    boss.ok(&format!("admin link polite {}", Key::of("new").fingerprint())).await;
    assert_eq!(server.player("new").json().await.name, "polite");
    boss.refused("admin link polite SHA256:short").await;
}

#[tokio::test]
async fn a_sanction_of_a_guest_touches_new_guests_there_but_no_key_and_is_lifted_by_the_name() {
    let (mut server, mut boss) = server_and_admin().await;
    let (mut ann, mut carla) = (server.player("ann").json().await, server.guest().user("carla").json().await);
    assert!(
        boss.ok("admin mute carla").await["message"].as_str().unwrap().contains("New guests at 127.0.0.1")
    );
    assert_eq!(carla.refused("say hi").await, "muted");
    assert!(server.guest().user("rude").json().await.name.starts_with("guest-"));
    ann.ok("say hi").await;
    boss.ok("admin ban carla spam 1h").await;
    assert_eq!(carla.event("error").await["code"], "banned");
    ann.ok("whoami").await;
    boss.ok("whoami").await;

    server.restart().await;
    assert_kept_out(&server.guest(), "spam").await;
    assert_eq!(server.player("newcomer").json().await.name, "newcomer");
    server.player("boss").json().await.ok("admin unban Carla").await;
    server.guest().json().await;
}

#[tokio::test]
async fn a_report_brings_the_chat_and_whois_finds_a_guest_who_has_left() {
    let (server, mut boss) = server_and_admin().await;
    let (ann, mut troll) = (server.player("ann").screen().await, server.guest().user("carla").json().await);
    troll.ok("name troll").await;
    troll.ok("invite ann dots --first me").await;
    ann.wait_for("invites you").await;
    ann.press("y").await;
    troll.event("state").await;
    troll.ok("say you stink").await;
    ann.wait_for("stink").await;
    troll.ok("quit").await;
    troll.wait_for_exit().await;
    ann.press("!").await;
    ann.wait_for("> troll").await;
    ann.press("insults\r").await;
    ann.wait_for("Thank you.").await;

    boss.wait_until("the alert", |event| event["message"] == "ann reports troll. See: admin reports").await;
    let report = boss.ok("admin reports").await["reports"][0].take();
    assert_eq!(
        (&report["reason"], &report["chat"]),
        (&json!("insults"), &json!([{"from": "troll", "text": "you stink"}]))
    );
    let whois = boss.ok("admin whois troll").await;
    assert_eq!((&whois["addresses"], &whois["earlier_names"]), (&json!(["127.0.0.1"]), &json!(["carla"])));
    assert_eq!(boss.ok("admin whois ann").await["keys"], json!([Key::of("ann").fingerprint()]));
    assert!(server.player("boss").run("admin reports").await.output.contains("troll: you stink"));
    assert_eq!(report["guest_at"], "127.0.0.1");
    server.guest().user("troll").source("127.0.0.3").pipe("quit\n").await;
    assert_eq!(boss.refused("admin ban troll 1h").await, "bad_arguments");
    boss.ok("admin ban troll@127.0.0.1 1h").await;
    assert_kept_out(&server.guest(), "banned").await;
    server.guest().source("127.0.0.3").json().await;
}

#[tokio::test]
async fn the_staffs_names_and_the_hosts_list_are_refused_except_to_admins() {
    let server =
        Setup::new().admins(&["boss"]).config("[access]\nrefused_names = [\"*rude*\"]").start().await;
    let mut ann = server.player("moderator").json().await;
    assert!(!ann.name.contains("moderator") && server.guest().user("server").json().await.name != "server");
    for name in ["Admin", "Parlor", "soRude"] {
        assert_eq!(ann.refused(&format!("name {name}")).await, "bad_name");
    }
    server.player("boss").json().await.ok("name admin").await;
}
