//! Bans, mutes and blocks follow a guest's pass, and spare the other guests at that address.

#![cfg(target_os = "linux")]

use serde_json::json;

use super::{absent_guest, named_guest, quit};
use crate::moderation::assert_kept_out;
use crate::support::{Server, Setup};

const ELSEWHERE: &str = "127.0.0.2";
const HOUR: i64 = 3600;

async fn server() -> Server {
    Setup::new().admins(&["boss"]).start().await
}

#[tokio::test]
async fn a_mute_hits_the_pass_and_newcomers_at_the_address_and_no_classmate() {
    let server = server().await;
    let mut boss = server.player("boss").json().await;
    let away = absent_guest(&server, "dora").await;
    let mut only_looking = named_guest(&server, "emil").await;
    let mut carla = named_guest(&server, "carla").await;
    boss.ok("admin mute carla 1h").await;

    assert_eq!(carla.refused("say boo").await, "muted");
    let replaced = super::string(&carla.ok("pass new").await, "code");
    assert_eq!(server.back(&replaced).source(ELSEWHERE).json().await.refused("say boo").await, "muted");
    let mut newcomer = server.guest().json().await;
    assert_eq!(newcomer.refused("say boo").await, "muted");
    newcomer.ok("set theme neon").await;
    let newcomers_pass = quit(newcomer).await;
    assert_eq!(server.back(&newcomers_pass).json().await.refused("say boo").await, "muted");

    only_looking.ok("say hello").await;
    server.back(&away).json().await.ok("say hello").await;
    server.guest().source(ELSEWHERE).json().await.ok("say hello").await;
    server.player("ann").json().await.ok("say hello").await;

    boss.ok("admin unmute carla").await;
    carla.ok("say sorry").await;
    server.guest().json().await.ok("say hello").await;
}

#[tokio::test]
async fn a_classmate_who_reconnects_and_then_types_their_pass_is_not_muted() {
    let server = server().await;
    let pass = absent_guest(&server, "dora").await;
    let mut carla = named_guest(&server, "carla").await;
    server.player("boss").json().await.ok("admin mute carla 1h").await;
    assert_eq!(carla.refused("say boo").await, "muted");

    let mut dora = server.guest().json().await;
    dora.ok(&format!("resume {pass}")).await;
    dora.ok("say hello").await;
    let mut sneak = server.guest().source(ELSEWHERE).json().await;
    sneak.ok(&format!("resume {}", carla.pass())).await;
    assert_eq!(sneak.refused("say boo").await, "muted");
}

#[tokio::test]
async fn a_ban_keeps_the_pass_out_for_its_time_and_newcomers_for_a_day() {
    let mut server = Setup::new().admins(&["boss"]).on_a_faulty_machine().await.start().await;
    let mut dora = named_guest(&server, "dora").await;
    dora.ok("set theme neon").await;
    let mut carla = named_guest(&server, "carla").await;
    server.player("boss").json().await.ok("admin ban carla 7d spam").await;
    assert_eq!(carla.event("error").await["code"], "banned");
    dora.ok("whoami").await;

    server.set_fault("date-offset", 23 * HOUR);
    server.crash().await;
    assert_kept_out(&server.guest(), "spam").await;
    assert_eq!(server.back(&dora.pass()).json().await.name, "dora");

    server.set_fault("date-offset", 25 * HOUR);
    server.restart().await;
    assert_kept_out(&server.back(&carla.pass()).source(ELSEWHERE), "spam").await;
    let mut newcomer = server.guest().json().await;
    assert_eq!(newcomer.refused(&format!("resume {}", carla.pass())).await, "banned");
}

#[tokio::test]
async fn a_kick_hits_one_guest_who_can_come_back() {
    let server = server().await;
    let mut dora = named_guest(&server, "dora").await;
    let mut carla = named_guest(&server, "carla").await;
    carla.ok("set theme neon").await;
    server.player("boss").json().await.ok("admin kick carla").await;
    assert_eq!(carla.event("error").await["code"], "kicked");
    dora.ok("say hello").await;
    assert_eq!(server.back(&carla.pass()).json().await.name, "carla");
}

#[tokio::test]
async fn blocks_by_and_of_a_guest_outlive_the_server_and_a_new_name() {
    let mut server = server().await;
    let mut ann = server.player("ann").json().await;
    let mut dora = named_guest(&server, "dora").await;
    let pest = named_guest(&server, "pest").await;
    for player in [&mut ann, &mut dora] {
        player.ok("block pest").await;
    }
    server.crash().await;

    let mut pest = server.back(&pest.pass()).json().await;
    pest.ok("name angel").await;
    let mut bob = server.player("bob").json().await;
    for client in [server.player("ann"), server.back(&dora.pass())] {
        let mut player = client.json().await;
        assert_eq!(player.ok("blocked").await["names"], json!(["angel"]));
        pest.ok("say boo").await;
        bob.ok("say hello").await;
        assert_eq!(player.event("chat").await["text"], "hello");
        player.ok("unblock angel").await;
        pest.ok("say sorry").await;
        assert_eq!(player.event("chat").await["text"], "sorry");
    }
}

#[tokio::test]
async fn a_guest_can_be_muted_although_there_is_no_room_to_store_another() {
    let server = Setup::new().admins(&["boss"]).config("[limits]\nguest_accounts = 1").start().await;
    let mut stored = named_guest(&server, "dora").await;
    stored.ok("set theme neon").await;
    let mut carla = named_guest(&server, "carla").await;
    server.player("boss").json().await.ok("admin mute carla 1h").await;
    assert_eq!(carla.refused("say boo").await, "muted");
}
