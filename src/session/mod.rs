//! Joins one channel to the lobby, a table and a face. For now it only echoes.

mod link;

use std::sync::Arc;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub(crate) use self::link::{Arrival, Closed, Input, Output, Terminal};
use crate::config::Config;
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::store::Store;

#[derive(Clone)]
pub(crate) struct Services;

impl Services {
    pub(crate) async fn start(
        _: Arc<Config>,
        _: Store,
        _: Limits,
        _: Metrics,
        _: CancellationToken,
    ) -> anyhow::Result<Self> {
        Ok(Self)
    }
}

pub(crate) async fn run(
    _: Services,
    _: Arrival,
    mut input: mpsc::Receiver<Input>,
    output: impl Output,
) -> u32 {
    while let Some(Input::Bytes(bytes)) = input.recv().await {
        if output.write(bytes).await.is_err() {
            break;
        }
    }
    0
}
