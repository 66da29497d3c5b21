//! How a session ends: the last words, and how long a client gets to take them.

use std::time::Duration;

use tokio::sync::mpsc;

use super::exporting::Exporter;
use super::{Closed, Face, Input, Output, Services};
use crate::protocol::{ErrorCode, Refusal, VisitCode, words};
use crate::store::VISIT_CODE_LIFE;
use crate::text::Farewell;

/// How long a client that has stopped reading may hold up its own goodbye.
const PATIENCE: Duration = Duration::from_secs(2);
/// Lines that were asked for may be going into a pager.
const READING_TIME: Duration = Duration::from_secs(600);

/// Why a session ends.
pub(super) enum Exit {
    /// By `quit`, the end of the input, or the answer to its one query.
    Quit,
    /// Its SSH command was `export`, which needs nothing else of the session.
    Exporting(Box<Exporter>),
    Refused(Refusal),
    Idle,
    Stopping,
    /// The channel is gone, so nothing more can be said.
    Gone,
}

/// All that is left of a session that has ended.
pub(super) struct EndedSession {
    pub(super) face: Face,
    pub(super) exit: Exit,
    pub(super) visit_code: Option<VisitCode>,
}

impl Exit {
    pub(super) fn cause(&self) -> Option<&'static str> {
        match self {
            Self::Refused(Refusal { code: ErrorCode::Banned, .. }) => Some("banned"),
            Self::Refused(Refusal { code: ErrorCode::Kicked, .. }) => Some("kicked"),
            Self::Refused(Refusal { code: ErrorCode::TooSlow, .. }) => {
                Some("the client did not read its output")
            }
            Self::Idle => Some("idle_minutes"),
            _ => None,
        }
    }
}

impl From<Refusal> for Exit {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// Finishes the write in hand, since a frame cut short would leave the terminal inside an escape sequence.
/// Then restores the terminal, says why, and gives the exit status.
pub(super) async fn say_goodbye(
    EndedSession { mut face, exit, visit_code }: EndedSession,
    writing: Option<impl Future<Output = Result<(), Closed>>>,
    mut input: mpsc::Receiver<Input>,
    output: &impl Output,
    services: &Services,
) -> u32 {
    let stop = &services.stop;
    let exit = match exit {
        Exit::Exporting(exporter) => tokio::select! {
            exit = export(exporter, output) => exit,
            () = discard(&mut input) => Exit::Gone,
            () = stop.cancelled() => ErrorCode::Busy.because("The server is stopping, so the export is cut short.").into(),
        },
        other => other,
    };
    let may_be_piped = face.wants().lockstep;
    let (words, refusal) = match &exit {
        Exit::Gone => return 1,
        Exit::Quit | Exit::Exporting(_) => {
            (if may_be_piped { "" } else { "Thanks for playing. Goodbye!" }, None)
        }
        Exit::Idle => {
            ("You were idle for too long, so the server says goodbye. Your matches are kept.", None)
        }
        Exit::Stopping => ("The server is stopping. Your matches are kept; come back soon. Goodbye!", None),
        Exit::Refused(refusal) => (refusal.message.as_str(), Some(refusal)),
    };
    let is_reading = matches!(exit, Exit::Quit) && may_be_piped;
    let keep = visit_code.map(|code| {
        let life = words::duration(VISIT_CODE_LIFE);
        format!("\nTo keep this visit's results, come back with a key within {life} and type: link {code}")
    });
    let text = format!("{words}{}", keep.unwrap_or_default());
    let send = async {
        if let Some(write) = writing {
            write.await?;
        }
        while face.is_streaming() {
            output.write(services.streaming.make(|| face.take_output()).await.into()).await?;
        }
        let bytes = face.last_bytes(&Farewell { text: text.trim_start(), refusal, visit_code });
        if bytes.is_empty() { Ok(()) } else { output.write(bytes.into()).await }
    };
    let give_up = async {
        if is_reading {
            let _ = tokio::time::timeout(READING_TIME, stop.cancelled()).await;
        }
        tokio::time::sleep(PATIENCE).await;
    };
    tokio::select! {
        biased;
        _ = send => {}
        () = discard(&mut input) => {}
        () = give_up => {}
    }
    refusal.map_or(0, Refusal::exit_status)
}

/// Input is still taken, so that it cannot keep the connection from sending. Returns once the channel is gone.
async fn discard(input: &mut mpsc::Receiver<Input>) {
    while input.recv().await.is_some() {}
}

async fn export(mut exporter: Box<Exporter>, output: &impl Output) -> Exit {
    loop {
        match exporter.next().await {
            Ok(Some(bytes)) if bytes.is_empty() => {}
            Ok(Some(bytes)) => match tokio::time::timeout(READING_TIME, output.write(bytes.into())).await {
                Ok(Ok(())) => {}
                Ok(Err(_)) | Err(_) => return Exit::Gone,
            },
            Ok(None) => return Exit::Quit,
            Err(refusal) => return refusal.into(),
        }
    }
}
