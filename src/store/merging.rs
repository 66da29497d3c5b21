//! Moving what a guest has to another account.
//!
//! It takes several transactions, so that a long history cannot hold up other players' moves. The guest's pass works
//! until the last of them, so a merge that a crash has cut short is finished by asking for it again.

use rusqlite::{Connection, params};
use skillratings::Outcomes;

use super::match_rows::{self, MatchRow};
use super::registration::{self, DELETED_AT_ONCE};
use super::results::{CASUAL, add_to_record};
use super::sql::{Sql, integer};
use super::{
    Account, Result, Store, StoreError, Tx, accounts, history, ladder, learning, players, sanctions,
};
use crate::games::{GameKind, Seat};
use crate::protocol::{MatchId, PlayerId, Stakes, TournamentCode};

impl Store {
    /// Refuses a merge that would put one player on both sides of something unfinished.
    pub(crate) async fn check_may_merge(&self, guest: PlayerId, into: PlayerId) -> Result<()> {
        self.read(move |db| {
            let shared_match: Option<MatchId> = db.maybe(
                "SELECT code FROM in_play CROSS JOIN seats AS theirs USING (match_id)
                 CROSS JOIN seats AS own USING (match_id) CROSS JOIN matches ON matches.id = in_play.match_id
                 WHERE theirs.account = ?1 AND own.account = ?2",
                [guest, into],
                |row| row.get(0),
            )?;
            let shared_tournament: Option<TournamentCode> = db.maybe(
                "SELECT code FROM entrants AS theirs JOIN tournaments ON code = theirs.tournament
                 JOIN entrants AS own ON own.tournament = code
                 WHERE theirs.account = ?1 AND theirs.account < 0 AND own.account = ?2
                   AND tournaments.ended IS NULL AND 'left' NOT IN (theirs.entry, own.entry)",
                [guest, into],
                |row| row.get(0),
            )?;
            let is_readmission = || db.exists("SELECT 1 FROM guests WHERE account = ?1 AND one_time", [guest]);
            let why = match (shared_match, shared_tournament) {
                (_, Some(code)) if is_readmission()? => format!(
                    "You have another entry in the tournament {code}. Quit or sign out, come back as a new guest, and use the code then."
                ),
                (Some(id), _) => format!("You and that guest both have a seat in match {id}. Finish it first."),
                (_, Some(code)) => format!(
                    "You and that guest have both entered the tournament {code}. Leave it before it starts, or wait until it is over."
                ),
                (None, None) => return Ok(()),
            };
            Err(StoreError::NotAllowed(why))
        })
        .await
    }

    /// Gives a guest's seats in unfinished matches to another account: all of them, or those of one `tournament`.
    /// Returns the matches.
    pub(crate) async fn move_open_seats(
        &self,
        guest: PlayerId,
        into: PlayerId,
        tournament: Option<TournamentCode>,
    ) -> Result<Vec<MatchId>> {
        // This reads every unfinished match, which the writer must not wait for.
        let sql = "SELECT DISTINCT match_id, code FROM in_play CROSS JOIN seats USING (match_id)
                   CROSS JOIN matches ON matches.id = match_id WHERE account = ?1 AND (?2 IS NULL OR tournament = ?2)";
        let open: Vec<(MatchRow, MatchId)> =
            self.read(move |db| Ok(db.all(sql, params![guest, tournament], |row| row.try_into())?)).await?;
        self.write(move |tx| {
            accounts::must_exist(tx, into)?;
            accounts::mark_played(tx, into)?;
            let mut moved = Vec::new();
            for (row, id) in open {
                // A match that has ended meanwhile is in the guest's history, and moves with that.
                if tx.exists("SELECT 1 FROM in_play WHERE match_id = ?1", [row])?
                    && move_seats(tx, row, guest, into)?
                {
                    moved.push(id);
                }
            }
            Ok(moved)
        })
        .await
    }

    /// Moves all that is finished, deletes the guest, and returns the account as it is then.
    pub(crate) async fn merge_guest(&self, guest: PlayerId, into: PlayerId) -> Result<Account> {
        let step = move |tx: &Tx<'_>| {
            accounts::must_exist(tx, into)?;
            if !tx.exists("SELECT 1 FROM guests WHERE account = ?1", [guest])? {
                return Err(StoreError::UnknownPass);
            }
            if move_history(tx, guest, into)? == DELETED_AT_ONCE {
                return Ok(None);
            }
            move_records_against_the_computer(tx, guest, into)?;
            learning::merge(tx, guest, into)?;
            move_the_rest(tx, guest, into)?;
            registration::remove(tx, guest)?;
            players::load(tx, into).map(Some)
        };
        loop {
            if let Some(account) = self.write(step).await? {
                return Ok(account);
            }
        }
    }
}

/// Gives the guest's seats in one match to the account, unless it has a seat there too. Says whether it did.
fn move_seats(db: &Connection, row: MatchRow, guest: PlayerId, into: PlayerId) -> Result<bool> {
    let sql = "UPDATE seats SET account = ?3 WHERE match_id = ?1 AND account = ?2
               AND NOT EXISTS (SELECT 1 FROM seats WHERE match_id = ?1 AND account = ?3)";
    Ok(db.run(sql, params![row, guest, into])? > 0)
}

/// Moves one batch of finished matches, with their casual results, and returns its size. A match that the account
/// played too is in its history already, so the guest's seat there only keeps the guest's name.
fn move_history(db: &Connection, guest: PlayerId, into: PlayerId) -> Result<usize> {
    let batch: Vec<(i64, MatchRow, Seat)> = db.all(
        "SELECT result, match_id, seat FROM history JOIN results ON results.id = result WHERE account = ?1 LIMIT ?2",
        params![guest, integer(DELETED_AT_ONCE)],
        |row| row.try_into(),
    )?;
    for &(result, row, seat) in &batch {
        if move_seats(db, row, guest, into)? {
            db.run(
                "UPDATE history SET account = ?3 WHERE account = ?1 AND result = ?2",
                params![guest, result, into],
            )?;
            count_if_casual(db, row, seat, into)?;
        } else {
            history::keep_guests_name(db, guest, result)?;
            db.run("DELETE FROM history WHERE account = ?1 AND result = ?2", params![guest, result])?;
        }
    }
    Ok(batch.len())
}

fn count_if_casual(db: &Connection, row: MatchRow, seat: Seat, account: PlayerId) -> Result<()> {
    let setup = match_rows::setup(db, row)?;
    let outcome = match_rows::summary(db, row, &setup, None)?.outcome;
    if setup.terms.stakes != Stakes::Casual || !outcome.counted || setup.seats[seat.index()].local {
        return Ok(());
    }
    let result = match outcome.winner {
        Some(winner) if winner == seat => Outcomes::WIN,
        Some(_) => Outcomes::LOSS,
        None => Outcomes::DRAW,
    };
    add_to_record(db, account, setup.terms.game, CASUAL, result)
}

/// Adds up the two records against each level.
///
/// In a game of chance, somebody could play one deal with each of many passes, and link only those that won. So
/// where the account has a record already, the guest's wins count as helped, except for one that beats a new level.
fn move_records_against_the_computer(db: &Connection, guest: PlayerId, into: PlayerId) -> Result<()> {
    for &game in GameKind::ALL {
        db.run(
            "INSERT INTO records (account, game, kind, wins, losses, draws, helped)
             SELECT ?2, game, kind, wins, losses, draws, helped FROM records WHERE account = ?1 AND game = ?3 AND kind <> ?4
             ON CONFLICT DO UPDATE SET
                 wins = wins + iif(?5, min(excluded.wins, wins <= practice), excluded.wins),
                 helped = helped + excluded.helped + iif(?5, excluded.wins - min(excluded.wins, wins <= practice), 0),
                 losses = losses + excluded.losses,
                 draws = draws + excluded.draws",
            params![guest, into, game, CASUAL, game.has_secrets()],
        )?;
        ladder::mark_highest(db, into, game)?;
    }
    Ok(())
}

/// Settings, tournament placings, blocks, feedback, letters and sanctions.
fn move_the_rest(tx: &Tx<'_>, guest: PlayerId, into: PlayerId) -> Result<()> {
    let mut settings = players::load(tx, into)?.settings;
    settings.fill_from(players::load(tx, guest)?.settings);
    tx.run(
        "UPDATE accounts SET settings = ?2 WHERE id = ?1",
        params![into, serde_json::to_string(&settings)?],
    )?;
    accounts::mark_played(tx, into)?;
    for sql in [
        "UPDATE entrants SET account = ?2, name = iif(?2 < 0, name, NULL) WHERE account = ?1 AND account < 0
           AND NOT EXISTS (SELECT 1 FROM entrants AS own WHERE own.tournament = entrants.tournament AND own.account = ?2)",
        "UPDATE OR IGNORE blocks SET account = ?2 WHERE account = ?1 AND blocked <> ?2",
        "UPDATE OR IGNORE blocks SET blocked = ?2 WHERE blocked = ?1 AND account <> ?2",
        "UPDATE feedback SET account = ?2 WHERE account = ?1",
        "UPDATE mail SET account = ?2 WHERE account = ?1",
    ] {
        tx.run(sql, [guest, into])?;
    }
    sanctions::inherit_from_guest(tx, guest, into)
}
