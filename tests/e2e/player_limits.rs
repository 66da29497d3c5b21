//! The limits on what one player or address may do. Each refusal says which was hit.

use crate::support::Server;

/// Runs the commands, of which only the last may be refused, and returns that refusal.
async fn last_is_refused(limits: &str, commands: &[&str]) -> String {
    let server = Server::with_limits(&format!("exempt = []\n{limits}")).await;
    let _others = (server.player("bob").json().await, server.player("cleo").json().await);
    let mut ann = server.player("ann").json().await;
    let (last, earlier) = commands.split_last().unwrap();
    for command in earlier {
        ann.ok(command).await;
    }
    let answer = ann.ask(last).await;
    assert_eq!(answer["event"], "error", "{limits}: {answer}");
    answer["message"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn each_rate_refuses_by_name() {
    let play = "play tictactoe --first me";
    for (setting, commands, noun) in [
        ("invitations_per_minute", &["invite bob tictactoe", "invite cleo tictactoe"][..], "invitations"),
        ("new_matches_per_minute", &[play, play], "new matches"),
        ("engine_requests_per_minute", &[play, "hint", "hint"], "requests to the computer"),
        ("engine_requests_per_minute", &["explore tictactoe", "hint", "hint"], "requests to the computer"),
        ("engine_requests_per_minute", &["puzzle 1", "hint", "solution"], "requests to the computer"),
        ("chat_lines_per_minute", &["say one", "say two"], "chat lines"),
        (
            "feedback_per_hour",
            &["feedback Ann ann@example.org one", "feedback Ann ann@example.org two"],
            "feedback messages",
        ),
        ("renames_per_hour", &["name anna", "name annie"], "name changes"),
        ("queries_per_minute", &["history", "top tictactoe"], "queries"),
        ("queries_per_minute", &["history", "join k7fq2x"], "queries"),
    ] {
        let told = last_is_refused(&format!("{setting} = 1"), commands).await;
        assert!(told.starts_with(&format!("Too many {noun}: the limit is 1 a")), "{setting}: {told}");
    }
}

#[tokio::test]
async fn each_cap_refuses_with_its_number() {
    let (play, chat) = ("play tictactoe --seats me,local:dev", format!("say {}", "x".repeat(41)));
    for (setting, commands, number) in [
        ("invitations_per_player = 1", &["invite bob tictactoe", "invite cleo tictactoe"][..], "1"),
        ("open_matches_per_player = 2", &[play, "5", play, "5", play], "2"),
        ("chat_characters = 40", &[&chat[..44], &chat], "40"),
        ("line_bytes = 40", &[&chat[..40], &chat[..41]], "40"),
        (
            "feedback_messages = 1",
            &["feedback Ann ann@example.org one", "feedback Ann ann@example.org two"],
            "1",
        ),
    ] {
        let told = last_is_refused(setting, commands).await;
        assert!(told.contains(number), "{setting}: {told}");
    }
}

#[tokio::test]
async fn past_the_limits_on_accounts_a_newcomer_is_told_and_known_players_still_come_in() {
    for (setting, reason) in [("new_accounts_per_hour = 1", "new accounts"), ("accounts = 1", "accounts")] {
        let server = Server::with_limits(&format!("exempt = []\n{setting}")).await;
        server.player("ann").json().await;
        let newcomer = server.player("bob").pipe("").await;
        assert!(newcomer.output.contains(reason), "{setting}: {newcomer:?}");
        assert_eq!(server.player("ann").json().await.ok("whoami").await["guest"], false);
    }
}
