//! A guest loses nothing when their client or the server is killed.

use serde_json::json;

use super::{finish_lesson, learning, named_guest, pass_in, string, wait_until_away};
use crate::learning::solve;
use crate::support::play::{alternate, beat, column, seat};
use crate::support::{Client, Relay, Server, Setup, eventually};
use crate::tournaments::{create, ended, row, standings_when};

/// Which process is killed, with no chance to say goodbye.
#[derive(Clone, Copy)]
enum Killed {
    Client,
    Server,
}

/// A server, and the link over which the guest carla first reaches it.
struct Scene {
    server: Server,
    relay: Relay,
}

impl Scene {
    async fn new() -> Self {
        let server = Setup::new().admins(&["teacher"]).start().await;
        let relay = Relay::to(server.address()).await;
        Self { server, relay }
    }

    fn carla(&self) -> Client {
        self.server.guest().user("carla").via(self.relay.address)
    }

    /// Returns the server once it is running without carla.
    async fn kill(self, killed: Killed) -> Server {
        let Self { mut server, relay } = self;
        match killed {
            Killed::Client => drop(relay),
            Killed::Server => server.crash().await,
        }
        wait_until_away(&server, "carla").await;
        server
    }
}

async fn a_streak_and_a_lesson_are_kept(killed: Killed) {
    let scene = Scene::new().await;
    let mut carla = scene.carla().json().await;
    assert_eq!(solve(&mut carla, "puzzle daily").await.0["streak"], 1);
    finish_lesson(&mut carla, "blocking").await;
    let server = scene.kill(killed).await;

    let mut back = server.back(&carla.pass()).json().await;
    assert_eq!((back.name.as_str(), back.pass()), ("carla", carla.pass()));
    let kept = learning(&mut back).await;
    assert_eq!((&kept["streak"], &kept["lessons"]), (&json!(1), &json!(["blocking"])));
    assert_eq!(back.ok("lessons tictactoe").await["lessons"][0]["done"], true);

    let mut keyed = server.player("carlotta").json().await;
    keyed.ok(&format!("link {}", carla.pass())).await;
    assert_eq!(learning(&mut keyed).await, kept);
}

#[tokio::test]
async fn a_streak_and_a_lesson_outlive_the_client() {
    a_streak_and_a_lesson_are_kept(Killed::Client).await;
}

#[tokio::test]
async fn a_streak_and_a_lesson_outlive_the_server() {
    a_streak_and_a_lesson_are_kept(Killed::Server).await;
}

async fn a_match_of_days_is_kept(killed: Killed) {
    let scene = Scene::new().await;
    let mut ann = scene.server.player("ann").json().await;
    let join = format!("join {}", string(&ann.ok("open tictactoe --days 3 --first them").await, "code"));
    let carla = scene.carla().command(&join).screen().await;
    carla.wait_for("Your turn").await;
    carla.press("5").await;
    ann.wait_until("carla's move", |event| event["moves"] == json!(["5"])).await;
    ann.ok("move 1").await;
    let server = scene.kill(killed).await;
    carla.wait_for_exit().await;
    let pass = pass_in(&carla.contents()).expect("the dead screen does not show the pass");

    let by_the_friends_line = server.guest().user("carla").command(&join).screen().await;
    by_the_friends_line.wait_for("Is this your seat?").await;
    by_the_friends_line.press(&format!("{pass}\r")).await;
    by_the_friends_line.wait_for("Your turn").await;
    by_the_friends_line.hang_up().await;

    let by_her_own_line = server.back(&pass).screen().await;
    by_her_own_line.wait_for("carla").await;
    by_her_own_line.command("resume").await;
    by_her_own_line.wait_for("Your turn").await;
    let mut ann = server.player("ann").command("resume").json().await;
    ann.event("state").await;
    by_her_own_line.command("move 9").await;
    let state = ann.wait_until("carla's move", |event| event["moves"] == json!(["5", "1", "9"])).await;
    assert_eq!(state["players"], json!(["carla", "ann"]));
}

#[tokio::test]
async fn a_match_of_days_outlives_the_client() {
    a_match_of_days_is_kept(Killed::Client).await;
}

#[tokio::test]
async fn a_match_of_days_outlives_the_server() {
    a_match_of_days_is_kept(Killed::Server).await;
}

async fn a_place_in_a_round_robin_is_kept(killed: Killed) {
    let scene = Scene::new().await;
    let mut teacher = scene.server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format round-robin --days 1").await;
    let join = format!("join {code}");
    let carla = scene.carla().command(&join).screen().await;
    carla.wait_for("You are in").await;
    let pass = pass_in(&carla.wait_until("her pass", |screen| pass_in(screen).is_some()).await).unwrap();
    for name in ["ann", "bob", "dev"] {
        scene.server.player(name).pipe(format!("{join}\n")).await;
    }
    teacher.ok(&format!("tournament start {code}")).await;
    let server = scene.kill(killed).await;

    let again = server.guest().user("carla").command(&join).screen().await;
    again.wait_for("your pass").await;
    again.press(&format!("{pass}\r")).await;
    again.wait_until("her own pass", |screen| screen.contains(&pass) && screen.contains("carla")).await;

    let mut back = server.back(&pass).json().await;
    let mut own = json!(null);
    eventually("her match", async || {
        own = back.ok("matches").await["matches"][0].take();
        own["tournament"] == code
    })
    .await;
    back.ok(&format!("resign --match {}", string(&own, "match"))).await;
    let after = standings_when(&server, &code, "her result", |it| ended(it).len() == 1).await;
    assert_eq!([&after["entrants"], &row(&after, "carla")["losses"]], [4, 1]);
}

#[tokio::test]
async fn a_place_in_a_round_robin_outlives_the_client() {
    a_place_in_a_round_robin_is_kept(Killed::Client).await;
}

#[tokio::test]
async fn a_place_in_a_round_robin_outlives_the_server() {
    a_place_in_a_round_robin_is_kept(Killed::Server).await;
}

async fn the_history_is_kept(killed: Killed) {
    let scene = Scene::new().await;
    let mut carla = scene.carla().json().await;
    let mut dora = named_guest(&scene.server, "dora").await;
    let won = beat(&mut carla, &mut dora).await["match"].take();
    carla.ok("play tictactoe --seats me,local:eve --first me").await;
    for play in ["1", "4", "2", "5", "3"] {
        carla.ok(play).await;
    }
    let at_one_keyboard = carla.event("over").await["match"].take();
    let server = scene.kill(killed).await;

    let mut back = server.back(&carla.pass()).json().await;
    let history = back.ok("history").await["matches"].take();
    assert_eq!(column(&history, "match"), json!([at_one_keyboard, won]));
    assert_eq!(history[1]["players"], json!(["carla", "dora"]));
    assert_eq!(back.ok("profile").await["games"][0]["casual"]["wins"], 1);
}

#[tokio::test]
async fn the_history_outlives_the_client() {
    the_history_is_kept(Killed::Client).await;
}

#[tokio::test]
async fn the_history_outlives_the_server() {
    the_history_is_kept(Killed::Server).await;
}

async fn a_mute_stays_with_one_pupil(killed: Killed) {
    let scene = Scene::new().await;
    let mut carla = scene.carla().json().await;
    let mut dora = named_guest(&scene.server, "dora").await;
    seat(&mut carla, &mut dora, "tictactoe").await;
    alternate(&mut carla, &mut dora, &["5"]).await;
    scene.server.player("teacher").json().await.ok("admin mute carla 1h").await;
    assert_eq!(carla.refused("say boo").await, "muted");
    dora.ok("say hello").await;
    let server = scene.kill(killed).await;

    assert_eq!(server.back(&carla.pass()).json().await.refused("say boo").await, "muted");
    server.back(&dora.pass()).json().await.ok("say hello again").await;
}

#[tokio::test]
async fn a_mute_stays_with_one_pupil_when_the_client_is_killed() {
    a_mute_stays_with_one_pupil(Killed::Client).await;
}

#[tokio::test]
async fn a_mute_stays_with_one_pupil_when_the_server_is_killed() {
    a_mute_stays_with_one_pupil(Killed::Server).await;
}
