//! What the end of a match changes: ratings, records, rivals and histories.

use rusqlite::{Connection, params};
use skillratings::Outcomes;
use std::time::Duration;

use super::clock::Expiry;
use super::columns::Date;
use super::match_rows::MatchRow;
use super::rating::{self, Skill};
use super::results::{CASUAL, RATED, add_to_record, outcome, tally};
use super::sql::{Sql, integer};
use super::{Result, StoreError, Tx, ladder};
use crate::games::{GameKind, Level, Seat};
use crate::protocol::{PlayerId, RatingChange, Reason, Stakes};
use crate::scoresheet::{Ending, Owner, SeatSetup, Setup};

/// Quick wins over one opponent are forgotten this long after the last.
const QUICK_WIN_MEMORY: Duration = Duration::from_hours(24);

#[derive(Clone, Copy)]
struct SeatedAccount {
    seat: Seat,
    account: PlayerId,
}

/// Each account in the match once, in its own seat if it has one.
fn seated_accounts(setup: &Setup) -> Vec<SeatedAccount> {
    let mut seats: Vec<_> = setup.all_seats().zip(&setup.seats).collect();
    seats.sort_by_key(|(_, seat)| seat.local);
    let mut players = Vec::<SeatedAccount>::new();
    for (seat, held) in seats {
        if let Owner::Account(account) = held.owner
            && players.iter().all(|player| player.account != account)
        {
            players.push(SeatedAccount { seat, account });
        }
    }
    players
}

/// The account and the level, in a match that goes on the record against the computer.
fn against_computer(setup: &Setup) -> Option<(SeatedAccount, Level)> {
    let level = |seat: &SeatSetup| if let Owner::Computer(level) = seat.owner { Some(level) } else { None };
    let player = seated_accounts(setup).pop().filter(|_| setup.terms.stakes == Stakes::Computer);
    player.zip(setup.seats.iter().find_map(level))
}

pub(super) fn forfeit(db: &Connection, setup: &Setup) -> Result<()> {
    let Some((player, level)) = against_computer(setup) else { return Ok(()) };
    add_to_record(db, player.account, setup.terms.game, level.id(), Outcomes::LOSS)
}

pub(super) fn settle(
    db: &Tx<'_>,
    row: MatchRow,
    setup: &Setup,
    ending: &Ending,
    quick_wins: usize,
) -> Result<Vec<RatingChange>> {
    let is_removal = has_removed_entrant(db, setup)?;
    db.run(
        "INSERT INTO results (match_id, ended, winner, reason, counted, hinted, removal) VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![row, Date::now(), ending.winner, ending.reason, ending.counted, ending.hinted, is_removal],
    )?;
    let result = db.last_insert_rowid();
    let is_recorded = ending.counted && !is_removal;
    let changes = if is_recorded { add_to_records(db, setup, ending, quick_wins)? } else { Vec::new() };
    let change_of = |seat| changes.iter().find(|change| change.seat == seat);

    for seat in setup.all_seats() {
        let score = ending.score.get(seat.index()).copied().unwrap_or_default();
        let (before, after) = change_of(seat).map(|change| (change.before, change.after)).unzip();
        let [before, after] =
            [before, after].map(|rating| rating.map(|rating| (rating.points, rating.provisional)).unzip());
        db.run(
            "UPDATE seats SET score = ?3, rating_before = ?4, provisional_before = ?5,
                              rating_after = ?6, provisional_after = ?7
             WHERE match_id = ?1 AND seat = ?2",
            params![row, seat, score, before.0, before.1, after.0, after.1],
        )?;
    }
    let players = seated_accounts(setup);
    for &SeatedAccount { seat, account } in &players {
        let rating = change_of(seat).map(|change| change.after.points);
        db.run(
            "INSERT INTO history (account, result, seat, game, private, seen, rating) VALUES (?, ?, ?, ?, ?, 0, ?)",
            params![account, result, seat, setup.terms.game, !setup.terms.is_public(), rating],
        )?;
        if rating.is_some() {
            rating::update_standing(db, account, setup.terms.game)?;
        }
    }
    Ok(changes)
}

/// Whether the organiser has taken one of the players out of this match's tournament. Such a match moves no rating
/// and no record, or an organiser could win by removing their opponent.
fn has_removed_entrant(db: &Connection, setup: &Setup) -> Result<bool> {
    let Some(code) = setup.terms.tournament else { return Ok(false) };
    let removed: Vec<(Option<PlayerId>, Option<Level>)> = db.all(
        "SELECT account, level FROM entrants WHERE tournament = ?1 AND entry = 'removed'",
        [code],
        |row| row.try_into(),
    )?;
    let mut owners = removed
        .into_iter()
        .filter_map(|(account, level)| account.map(Owner::Account).or(level.map(Owner::Computer)));
    Ok(owners.any(|owner| setup.seats.iter().any(|seat| seat.owner == owner)))
}

/// Puts a match that counts on the records of its accounts.
fn add_to_records(
    db: &Tx<'_>,
    setup: &Setup,
    ending: &Ending,
    quick_wins: usize,
) -> Result<Vec<RatingChange>> {
    let game = setup.terms.game;
    match (setup.terms.stakes, &seated_accounts(setup)[..]) {
        (Stakes::Rated, &[one, other]) => return rate(db, game, [one, other], ending, quick_wins),
        // A rated match has one account if the other account has been deleted.
        (Stakes::Rated | Stakes::Casual, players) => {
            for player in players.iter().filter(|player| !setup.seats[player.seat.index()].local) {
                add_to_record(db, player.account, game, CASUAL, outcome(ending, player.seat))?;
            }
        }
        (Stakes::Computer, _) => {
            if let Some((player, level)) = against_computer(setup) {
                match (outcome(ending, player.seat), ending.hinted) {
                    (Outcomes::WIN, true) => ladder::add_helped_win(db, player.account, game, level)?,
                    (Outcomes::DRAW, true) => {}
                    (outcome, _) => add_to_record(db, player.account, game, level.id(), outcome)?,
                }
                ladder::mark_highest(db, player.account, game)?;
            }
        }
        (Stakes::Unrecorded, _) => {}
    }
    Ok(Vec::new())
}

/// While either is `quick_wins` ahead of the other, a quick match goes on the records, but moves no rating and no
/// streak, whoever wins it. Bots always play fast, so a match that two of them play to the end is never quick.
fn rate(
    db: &Tx<'_>,
    game: GameKind,
    pair: [SeatedAccount; 2],
    ending: &Ending,
    quick_wins: usize,
) -> Result<Vec<RatingChange>> {
    let accounts = pair.map(|player| player.account);
    let bots = db.count("SELECT count(*) FROM accounts WHERE id IN (?1, ?2) AND bot", accounts)?;
    let is_played_out_by_bots = bots == 2 && ending.reason == Reason::Played;
    if is_played_out_by_bots {
        // Otherwise people could borrow the label to get past the limit on quick wins.
        db.run("UPDATE accounts SET stays_bot = 1 WHERE id IN (?1, ?2) AND NOT stays_bot", accounts)?;
    }
    let ending = &Ending { quick: ending.quick && !is_played_out_by_bots, ..ending.clone() };
    let mut pays = true;
    for [player, rival] in [pair, [pair[1], pair[0]]] {
        let outcome = outcome(ending, player.seat);
        add_to_record(db, player.account, game, RATED, outcome)?;
        let ahead = add_to_rivalry(db, [player.account, rival.account], outcome, ending)?;
        pays &= !ending.quick || ahead < quick_wins;
    }
    if !pays {
        return Ok(Vec::new());
    }
    let skill_of =
        |player: SeatedAccount| Ok::<_, StoreError>((player, Skill::load(db, player.account, game)?));
    let one = skill_of(pair[0])?;
    let other = skill_of(pair[1])?;
    let mut changes = Vec::new();
    for ((player, before), (_, rivals_skill)) in [(one, other), (other, one)] {
        let outcome = outcome(ending, player.seat);
        let after = before.after(&[(rivals_skill, outcome)]);
        after.save(db, player.account, game, outcome == Outcomes::WIN)?;
        changes.push(RatingChange { seat: player.seat, before: before.shown(), after: after.shown() });
    }
    Ok(changes)
}

/// Gives how many quick wins the account was ahead of its rival by. A quick agreed draw counts as one for both.
fn add_to_rivalry(db: &Tx<'_>, pair: [PlayerId; 2], outcome: Outcomes, ending: &Ending) -> Result<usize> {
    let [account, rival] = pair;
    let [won, lost, drew] = tally(outcome);
    let ahead = db.count(
        "SELECT coalesce(max(quick_wins), 0) FROM rivals
         WHERE account = ?1 AND rival = ?2 AND quick_wins_until > ?3 AND quick_wins_until_uptime > ?4",
        params![account, rival, Date(db.now.date()), db.now.uptime],
    )?;
    let gains = ending.quick && (won || ending.reason == Reason::Agreed);
    let after = integer((ahead + usize::from(gains)).saturating_sub(lost.into()));
    let (until, until_uptime) = Expiry::columns(gains.then(|| db.now.expiry_in(QUICK_WIN_MEMORY)));
    db.run(
        "INSERT INTO rivals (account, rival, wins, losses, draws, quick_wins, quick_wins_until, quick_wins_until_uptime)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
         ON CONFLICT DO UPDATE SET wins = wins + ?3, losses = losses + ?4, draws = draws + ?5, quick_wins = ?6,
             quick_wins_until = coalesce(?7, quick_wins_until),
             quick_wins_until_uptime = coalesce(?8, quick_wins_until_uptime)",
        (account, rival, won, lost, drew, after, until, until_uptime),
    )?;
    Ok(ahead)
}
