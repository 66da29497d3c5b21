//! Streams finished matches, a few at a time, as fast as the client takes them.

use std::sync::Arc;

use jiff::tz::TimeZone;

use super::competing::Competing;
use super::{Services, User};
use crate::limits::Rate;
use crate::protocol::{ErrorCode, Export, Paging, Refusal, Replay};
use crate::scoresheet::Scoresheet;
use crate::store::{ExportCursor, StoredMatch};
use crate::text::ExportFormat;

pub(super) struct Exporter {
    services: Services,
    cursor: ExportCursor,
    format: ExportFormat,
    has_begun: bool,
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
        Ok(Self { services: user.services.clone(), cursor, format, has_begun: false })
    }

    /// The next bytes, or `None` after the last.
    pub(super) async fn next(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        if !std::mem::replace(&mut self.has_begun, true) {
            return Ok(Some(self.format.heading()));
        }
        // All exports take turns, so together they keep one core busy at most.
        let _turn = self.services.exporting.lock().await;
        let (batch, format) = (self.services.store.export_batch(&mut self.cursor).await?, self.format);
        if batch.is_empty() {
            return Ok(None);
        }
        let write = move || {
            let mut bytes = Vec::new();
            for StoredMatch { setup, log, summary } in batch {
                let (_, rounds) = Scoresheet::replay(Arc::new(setup), &log)?;
                bytes.extend(
                    summary.map(|summary| format.row(Replay { summary, rounds })).unwrap_or_default(),
                );
            }
            Ok(Some(bytes))
        };
        let failed = |_| ErrorCode::Storage.because("The export failed before its end.");
        tokio::task::spawn_blocking(write).await.map_err(failed)?
    }
}
