//! What a host is told, and what is kept, when the database changes its format or is backed up.

use std::fs;
use std::path::Path;

use rusqlite::Connection;

use crate::support::{Server, Setup};

fn format_of(database: &Path) -> u32 {
    Connection::open(database).unwrap().query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

fn accounts_in(database: &Path) -> u32 {
    Connection::open(database)
        .unwrap()
        .query_row("SELECT count(*) FROM accounts WHERE id > 0", [], |row| row.get(0))
        .unwrap()
}

#[tokio::test]
async fn an_older_database_is_copied_before_it_is_migrated() {
    let older = include_bytes!("../formats/2.db");
    let setup = Setup::new().file("data/parlor.db", older).file("data/parlor-format-2.db", "an earlier copy");
    let checked = setup.parlor(&["check"]).await;
    assert_eq!(checked.status, Some(0));
    for words in ["migration from format 2 to 3 is pending", "a database but no host key"] {
        assert!(checked.output.contains(words), "{checked:?}");
    }
    assert_eq!(fs::read(setup.path("data/parlor.db")).unwrap(), older);

    let mut server = setup.start().await;
    server.wait_for_log("parlor-format-2-2.db").await;
    server.restart().await;
    let (copy, database) = (server.path("data/parlor-format-2-2.db"), server.path("data/parlor.db"));
    assert_eq!((format_of(&copy), format_of(&database)), (2, 3));
    assert_eq!(accounts_in(&copy), accounts_in(&database));
    assert_eq!(fs::read(server.path("data/parlor-format-2.db")).unwrap(), b"an earlier copy");
    assert_eq!(server.log().matches("migrated the database").count(), 1);
    assert!(!server.parlor(&["check"]).await.output.contains("warning"));
}

#[tokio::test]
async fn a_backup_to_a_dash_goes_to_standard_output() {
    let server = Server::start().await;
    server.player("ann").json().await;
    let mut backup = tokio::process::Command::new(env!("CARGO_BIN_EXE_parlor"));
    backup.args(["backup", "-", "--dir"]).arg(server.path("")).current_dir(server.scratch());
    let output = backup.output().await.unwrap();
    assert!(output.status.success() && !server.scratch().join("-").exists());
    assert_eq!(fs::read_dir(server.path("data")).unwrap().count(), 3, "a file was left behind");

    let restored = Setup::new().file("data/parlor.db", output.stdout).start().await;
    assert_eq!(restored.player("ann").json().await.ok("whoami").await["name"], "ann");
    assert_eq!(accounts_in(&restored.path("data/parlor.db")), 1);
}

#[tokio::test]
async fn a_finished_tournament_and_a_streak_of_format_2_stay_as_they_were() {
    let setup = Setup::new().file("data/parlor.db", include_bytes!("../formats/2.db"));
    // As if ida had been removed after one match: a win, whose point fed the tie-break of gus, who won by forfeit.
    let edits = "
        UPDATE entrants SET entry = 'removed', rank = NULL, points = NULL, ended = NULL
            WHERE tournament = '97vzwzc' AND account = (SELECT id FROM accounts WHERE name = 'ida');
        UPDATE entrants SET rank = 2 WHERE tournament = '97vzwzc' AND rank = 3;
        DELETE FROM pairings WHERE match_code = 'cetmvmxn';
        INSERT OR REPLACE INTO learners
            SELECT id, json_object('streak', 5, 'best_streak', 5, 'last_solved', unixepoch() / 86400)
            FROM accounts WHERE name = 'gus'";
    Connection::open(setup.path("data/parlor.db")).unwrap().execute_batch(edits).unwrap();

    let server = setup.start().await;
    let mut gus = server.player("gus").json().await;
    let winner = gus.ok("standings 97vzwzc").await["players"][0].take();
    assert_eq!([&winner["points"], &winner["wins"], &winner["tie_break"]], [2, 2, 1]);
    assert_eq!(gus.ok("profile").await["learning"]["streak"], 5);
}
