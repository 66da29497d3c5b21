//! Streams finished matches, a few at a time, as fast as the client takes them.

use jiff::tz::TimeZone;

use super::competing::Competing;
use super::{Services, User};
use crate::limits::Rate;
use crate::protocol::{ErrorCode, Export, Paging, Refusal, Replay};
use crate::store::ExportCursor;
use crate::text::{ExportFormat, Pieces};

pub(super) struct Exporter {
    services: Services,
    cursor: ExportCursor,
    format: ExportFormat,
    /// What has been read, and is still to be written.
    pieces: Pieces,
}

impl Exporter {
    pub(super) async fn new(user: &User, export: &Export) -> Result<Self, Refusal> {
        user.spend(Rate::Query)?;
        let Export { name, game, since, tournament, csv } = export.clone();
        if let Some(code) = tournament {
            let view = Competing(user).standings(code, Paging::default()).await?;
            if view.standings.card.plan.terms.private && (view.you.is_none() || user.id().is_guest()) {
                let why = format!(
                    "Its matches are private, so each goes only to its players' keys. For the results: standings {code}"
                );
                return Err(ErrorCode::NotAllowed.because(why));
            }
        }
        let player = match (name, tournament) {
            (None, Some(_)) => None,
            (name, _) => Some(user.account_named(name).await?.0),
        };
        let since = since.and_then(|date| TimeZone::UTC.to_timestamp(date.into()).ok());
        let cursor = ExportCursor { asker: user.id().account(), player, tournament, game, since, after: 0 };
        let format = if csv { ExportFormat::Csv } else { ExportFormat::JsonLines };
        Ok(Self {
            services: user.services.clone(),
            cursor,
            format,
            pieces: Box::new(std::iter::once(format.heading())),
        })
    }

    /// The next bytes, or `None` after the last.
    pub(super) async fn next(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        if let Some(piece) = self.services.streaming.make(|| self.pieces.next()).await {
            return Ok(Some(piece));
        }
        let (services, format) = (self.services.clone(), self.format);
        let batch = self.services.store.export_batch(&mut self.cursor, move |stored| {
            let rounds = services.rounds.of(&stored)?;
            Ok(stored.summary.map(|summary| format.row(Replay { summary, rounds })))
        });
        let rows = batch.await?.into_iter().collect::<Result<Vec<_>, Refusal>>()?;
        let has_more = !rows.is_empty();
        self.pieces = Box::new(rows.into_iter().flatten().flatten());
        Ok(has_more.then(Vec::new))
    }
}
