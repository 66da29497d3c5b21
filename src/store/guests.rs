//! A guest's results: their history for the visit, and giving them to an account afterwards.

use rusqlite::params;
use std::time::Duration;

use super::columns::Date;
use super::match_rows::{self, MatchRow};
use super::sql::Sql;
use super::{Result, Store, StoreError, Tx, accounts, keys, settlement};
use crate::games::Seat;
use crate::protocol::{AccountId, MatchId, MatchSummary, Paged, SeatCode, VisitCode};
use crate::scoresheet::{Ending, Owner, Setup};

pub(crate) const VISIT_CODE_LIFE: Duration = Duration::from_hours(30 * 24);
/// How many results wait for their codes, in all. The oldest give way.
const RESULTS_KEPT: i64 = 100_000;

/// A guest's seat in a finished match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GuestResult {
    pub(crate) id: MatchId,
    pub(crate) seat: SeatCode,
}

impl Store {
    pub(crate) async fn guest_history(&self, page: Paged<GuestResult>) -> Result<Paged<MatchSummary>> {
        self.read(move |db| {
            let mut items = Vec::new();
            for GuestResult { id, seat } in page.items {
                let Some(row) = match_rows::find(db, id)? else { continue };
                let setup = match_rows::setup(db, row)?;
                items.push(match_rows::summary(db, row, &setup, own_seat(&setup, Owner::Guest(seat)))?);
            }
            Ok(Paged { items, page: page.page, more: page.more })
        })
        .await
    }

    /// Makes the code that gives these results to an account; none if no match among them counted.
    pub(crate) async fn new_visit_code(&self, results: Vec<GuestResult>) -> Result<Option<VisitCode>> {
        let code = VisitCode::random();
        self.write(move |tx| {
            let expiry = tx.now.expiry_in(VISIT_CODE_LIFE);
            let mut kept = 0;
            for GuestResult { id, seat } in results {
                kept += tx.run(
                    "INSERT INTO guest_results (hash, match_id, seat_code, expires, expires_uptime)
                     SELECT ?1, match_id, ?3, ?4, ?5 FROM matches JOIN results ON match_id = matches.id
                     WHERE code = ?2 AND counted",
                    params![keys::hash(code), id, seat, Date(expiry.date), expiry.uptime],
                )?;
            }
            tx.run(
                "DELETE FROM guest_results WHERE id <= (SELECT max(id) FROM guest_results) - ?1",
                [RESULTS_KEPT],
            )?;
            Ok((kept > 0).then_some(code))
        })
        .await
    }

    /// Spends the code. Says how many matches are now the account's.
    pub(crate) async fn adopt_visit(&self, account: AccountId, code: VisitCode) -> Result<usize> {
        self.write(move |tx| {
            accounts::must_exist(tx, account)?;
            let seats: Vec<(MatchRow, SeatCode)> = tx.all(
                "DELETE FROM guest_results WHERE hash = ?1 AND expires > ?2 AND expires_uptime > ?3
                 RETURNING match_id, seat_code",
                params![keys::hash(code), Date(tx.now.date()), tx.now.uptime],
                |row| row.try_into(),
            )?;
            if seats.is_empty() {
                return Err(StoreError::BadVisitCode);
            }
            seats.into_iter().map(|(row, seat)| adopt(tx, account, row, seat).map(usize::from)).sum()
        })
        .await
    }
}

/// The owner's own seat if they have one, or else one at their keyboard.
fn own_seat(setup: &Setup, owner: Owner) -> Option<Seat> {
    setup.seats_of(owner).min_by_key(|seat| setup.seats[seat.index()].local)
}

/// A match with a guest in it was not rated, and it stays so. One in which the account played too is left alone.
fn adopt(db: &Tx<'_>, account: AccountId, row: MatchRow, seat_code: SeatCode) -> Result<bool> {
    let guest = Owner::Guest(seat_code);
    let mut setup = match_rows::setup(db, row)?;
    let own = own_seat(&setup, guest);
    let Some(seat) = own.filter(|_| setup.seats_of(Owner::Account(account)).next().is_none()) else {
        return Ok(false);
    };
    db.run(
        "UPDATE seats SET owner = 'account', account = ?3, seat_code = NULL, name = iif(local, name, NULL)
         WHERE match_id = ?1 AND seat_code = ?2",
        params![row, seat_code, account],
    )?;
    db.run("UPDATE accounts SET played = 1 WHERE id = ?1", [account])?;
    db.run("DELETE FROM guest_matches WHERE match_id = ?1", [row])?;
    db.run(
        "INSERT INTO history (account, result, seat, game, private, seen)
         SELECT ?2, id, ?3, ?4, ?5, 1 FROM results WHERE match_id = ?1",
        params![row, account, seat, setup.terms.game, !setup.terms.is_public()],
    )?;

    let MatchSummary { outcome, score, hinted, .. } = match_rows::summary(db, row, &setup, None)?;
    let winner = outcome.winner;
    let reason = outcome.reason;
    // A guest chooses which visits to keep, and so, in a game of chance, which deals.
    let hinted = hinted || setup.terms.game.has_secrets();
    let ending = Ending { winner, reason, counted: true, losers: Vec::new(), score, hinted, quick: false };
    // The other accounts have it on their records already.
    for held in setup.seats.iter_mut().filter(|held| held.owner.is_person()) {
        held.owner = if held.owner == guest { Owner::Account(account) } else { Owner::Deleted };
    }
    settlement::add_to_records(db, &setup, &ending, 0).map(|_| true)
}
