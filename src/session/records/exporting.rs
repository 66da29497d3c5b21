//! Streams finished matches, a few at a time, as fast as the client takes them.

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::games::GameKind;
use crate::limits::Rate;
use crate::protocol::{
    Answer, Entrance, ErrorCode, Export, MatchExport, NoticeKind, Refusal, Replay, Standings, StandingsMatch,
    TournamentCode,
};
use crate::session::handled::{Handled, Sequel};
use crate::session::tournaments::TournamentCommands;
use crate::session::{Services, User};
use crate::store::{BATCH_MATCHES, ExportCursor, StoredMatch};
use crate::text::{ExportFormat, Pieces, standings_csv};
use crate::tournament::Published;

/// A browser's download is held in memory until it is sent.
const DOWNLOAD_BYTES: usize = 512 * 1024;

/// An export in progress.
pub(crate) struct Exporter {
    services: Services,
    source: Source,
    format: ExportFormat,
    /// What has been read, and is still to be written.
    pieces: Pieces,
    matches_read: usize,
}

enum Source {
    History(ExportCursor),
    Tournament(TournamentMatches),
    /// Everything was read at the start.
    Nothing,
}

/// A tournament is exported from its standings, so that the two agree.
struct TournamentMatches {
    standings: Arc<Standings>,
    unread: VecDeque<StandingsMatch>,
    since: Option<Timestamp>,
}

impl Exporter {
    pub(crate) async fn new(user: &User, export: &Export) -> Result<Self, Refusal> {
        user.spend(Rate::Query)?;
        match export {
            Export::Matches(matches) => Self::of_matches(user, matches).await,
            Export::Standings(code) => {
                let code = match code {
                    Some(code) => *code,
                    None => TournamentCommands(user).own_code(None).await?,
                };
                let published = user.guess(user.services.tournaments.published(code)).await?;
                Ok(Self {
                    services: user.services.clone(),
                    source: Source::Nothing,
                    format: ExportFormat::Csv,
                    pieces: standings_csv(published.standings),
                    matches_read: 0,
                })
            }
        }
    }

    async fn of_matches(user: &User, export: &MatchExport) -> Result<Self, Refusal> {
        let since = export.since.and_then(|date| TimeZone::UTC.to_timestamp(date.into()).ok());
        let source = match export.tournament {
            Some(code) => Source::Tournament(TournamentMatches::select(user, code, export, since).await?),
            None => {
                let named = user.account_named(export.name.clone()).await;
                let (player, _) = named.map_err(|refusal| suggest_option(refusal, export))?;
                Source::History(ExportCursor {
                    asker: Some(user.id()),
                    player,
                    game: export.game,
                    since,
                    after: 0,
                })
            }
        };
        let format = if export.csv { ExportFormat::Csv } else { ExportFormat::JsonLines };
        let heading = format.heading(export.tournament.is_some());
        Ok(Self {
            services: user.services.clone(),
            source,
            format,
            pieces: Box::new(std::iter::once(heading)),
            matches_read: 0,
        })
    }

    /// Answers `export` inside a session, if it is allowed. A browser downloads the file. Any other client gets the
    /// shell line that saves it.
    pub(crate) async fn in_session(user: &User, export: &Export) -> Result<Handled, Refusal> {
        let exporter = Self::new(user, export).await?;
        if user.request.entrance == Entrance::Browser {
            exporter.download(user, export).await
        } else {
            Ok(shell_line(user, export).into())
        }
    }

    async fn download(mut self, user: &User, export: &Export) -> Result<Handled, Refusal> {
        let Some(text) = self.whole_text().await? else {
            let why = "That is too large to download here. With --csv or --since, it may be small enough.";
            return Ok(Handled::then(shell_line(user, export), Sequel::Show(NoticeKind::Info.saying(why))));
        };
        if matches!(export, Export::Matches(_)) && self.matches_read == 0 {
            return Ok(Answer::saying("There is no finished match to save.").into());
        }
        let name = export.file_name();
        let answer = Answer::saying(format!("Look for {name} among your downloads."));
        Ok(Handled::then(answer, Sequel::Download { name, text }))
    }

    /// `None` if it is longer than a download may be.
    async fn whole_text(&mut self) -> Result<Option<String>, Refusal> {
        let mut bytes = Vec::new();
        while let Some(piece) = self.next().await? {
            bytes.extend(piece);
            if bytes.len() > DOWNLOAD_BYTES {
                return Ok(None);
            }
        }
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// The next bytes, or `None` after the last.
    pub(crate) async fn next(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        if let Some(piece) = self.services.streaming.make(|| self.pieces.next()).await {
            return Ok(Some(piece));
        }
        let rows = self.read_rows().await?;
        let has_more = !rows.is_empty();
        self.matches_read += rows.iter().flatten().count();
        self.pieces = Box::new(rows.into_iter().flatten().flatten());
        Ok(has_more.then(Vec::new))
    }

    /// Reads the next batch, and gives a row for each match in it: `None` for a match that is left out.
    async fn read_rows(&mut self) -> Result<Vec<Option<Pieces>>, Refusal> {
        let services = self.services.clone();
        let format = self.format;
        let to_replay = move |stored: StoredMatch| {
            let rounds = services.rounds.of(&stored)?;
            Ok::<_, Refusal>(stored.summary.map(|summary| Replay { summary, rounds }))
        };
        match &mut self.source {
            Source::Nothing => Ok(Vec::new()),
            Source::History(cursor) => {
                let to_row = move |stored| Ok(to_replay(stored)?.map(|replay| format.row(replay)));
                self.services.store.export_batch(cursor, to_row).await?.into_iter().collect()
            }
            Source::Tournament(TournamentMatches { standings, unread, since }) => {
                let ids = unread.iter().take(BATCH_MATCHES).map(|pairing| pairing.id).collect();
                let replays = self.services.store.export_matches(ids, to_replay).await?;
                let mut rows = Vec::new();
                for (pairing, replay) in unread.drain(..replays.len()).zip(replays) {
                    let replay = replay.transpose()?.flatten();
                    let is_wanted = replay.as_ref().is_none_or(|replay| Some(replay.summary.ended) >= *since);
                    rows.push(is_wanted.then(|| format.tournament_row(standings, &pairing, replay)));
                }
                Ok(rows)
            }
        }
    }
}

/// A name that nobody has may have been meant as an option, as in `export csv`.
fn suggest_option(refusal: Refusal, export: &MatchExport) -> Refusal {
    let Some(name) = export.name.as_ref().filter(|_| refusal.code == ErrorCode::NoSuchPlayer) else {
        return refusal;
    };
    let option = match GameKind::named_by(&[name.as_str()]) {
        Some((game, _)) => format!("--game {}", game.id()),
        None if name.as_str().eq_ignore_ascii_case("csv") => "--csv".to_owned(),
        None => return refusal,
    };
    refusal.code.because(format!("{} Did you mean {option}?", refusal.message))
}

/// The line that saves the export when it is run in a shell.
fn shell_line(user: &User, export: &Export) -> Answer {
    let (address, command) = (user.server_address(), export.shell_words());
    Answer::ExportLine(match user.pass() {
        Some(pass) => format!("{} {command}", pass.way_back(&address)),
        None => address.line_piping(&command),
    })
}

impl TournamentMatches {
    /// All of a private tournament goes to its organiser. An entrant gets only their own matches.
    async fn select(
        user: &User,
        code: TournamentCode,
        export: &MatchExport,
        since: Option<Timestamp>,
    ) -> Result<Self, Refusal> {
        let Published { standings, organiser, .. } =
            user.guess(user.services.tournaments.published(code)).await?;
        let mut required_rows = Vec::new();
        let is_organiser = organiser == Some(user.id());
        if standings.card.plan.terms.private && !is_organiser {
            let own_row = standings.players.iter().position(|row| row.player == Some(user.id()));
            let why = format!(
                "Its matches are private, so only the organiser and the players get them. For the results: standings {code}"
            );
            required_rows.push(own_row.ok_or(ErrorCode::NotAllowed.because(why))?);
        }
        if let Some(name) = &export.name {
            let row = standings.players.iter().position(|row| row.name.key() == name.key());
            required_rows.push(
                row.ok_or(ErrorCode::NoSuchPlayer.because(format!("{name} is not in that tournament.")))?,
            );
        }
        let is_wanted_game = export.game.is_none_or(|game| game == standings.card.plan.terms.game);
        let is_wanted = |pairing: &StandingsMatch| {
            let has_players = required_rows.iter().all(|row| standings.rows(pairing).contains(&Some(*row)));
            is_wanted_game && has_players && pairing.result.is_some()
        };
        let unread = standings.matches.iter().copied().filter(is_wanted).collect();
        Ok(Self { standings, unread, since })
    }
}
