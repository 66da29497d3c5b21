//! How a session ends: what the client is told, and how long it gets to read that.

use std::time::Duration;

use tokio::sync::mpsc;

use super::records::Exporter;
use super::waiting::Waiter;
use super::{Face, Input, Link, Output, Services};
use crate::protocol::{
    Address, Answer, Entrance, ErrorCode, Event, Identity, Pass, PassInstructions, Refusal,
};
use crate::text::Farewell;

/// How long a client that has stopped reading may hold up its own goodbye.
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);
/// How long output that the client asked for may wait, since it may be going into a pager.
const READING_TIMEOUT: Duration = Duration::from_secs(600);

/// Why a session ends.
pub(super) enum Exit {
    /// By `quit`, by the end of the input, or with the answer to its one query.
    Quit,
    /// Its SSH command was `export`, which needs nothing else of the session.
    Exporting(Box<Exporter>),
    /// Its SSH command was `wait`, which needs only the player.
    Waiting(Box<Waiter>),
    Refused(Refusal),
    Idle,
    Stopping,
    /// The connection is gone, so nothing more can be said.
    Gone,
}

/// All that is left of a session that has ended.
pub(super) struct EndedSession {
    pub(super) face: Face,
    pub(super) exit: Exit,
    /// The moves that are due, the streak and the next puzzle, a line for each.
    pub(super) reminders: Vec<String>,
    pub(super) way_back: Option<WayBack>,
}

impl EndedSession {
    /// One whose client is told only why it ends.
    pub(super) fn new(face: Face, exit: Exit) -> Self {
        Self { face, exit, reminders: Vec::new(), way_back: None }
    }
}

/// What a guest is told of their pass as they leave.
pub(super) struct WayBack {
    pass: Pass,
    text: String,
}

impl WayBack {
    /// `is_stored` says whether anything is kept under the pass.
    pub(super) fn new(pass: Pass, guest: &Identity, address: &Address, is_stored: bool) -> Self {
        let name = &guest.player.name;
        let PassInstructions { way_back, link_line, .. } = PassInstructions::new(pass, guest, address);
        let text = if is_stored {
            let life = Pass::life_in_words();
            format!(
                "To come back as {name} within {life}, with your matches and progress:\n  {way_back}\n\
                 Or move them to an SSH key. For that, run ssh-keygen -t ed25519 and then:\n  {link_line}"
            )
        } else {
            format!(
                "You only looked around, so there was nothing to keep. Your line brings you back as a new guest:\n  {way_back}"
            )
        };
        Self { pass, text }
    }
}

impl Exit {
    /// If the server chose to end the session, a few words for the log on why.
    pub(super) fn cause(&self) -> Option<&'static str> {
        match self {
            Self::Refused(refusal) => match refusal.code {
                ErrorCode::Banned => Some("banned"),
                ErrorCode::Kicked => Some("kicked"),
                ErrorCode::TooSlow => Some("the client did not read its output"),
                _ => None,
            },
            Self::Idle => Some("idle_minutes"),
            _ => None,
        }
    }

    /// What the player is told. The output of a line face may be piped somewhere, so a plain quit adds nothing to it.
    fn words(&self, face: &Face) -> &str {
        match self {
            Self::Quit | Self::Exporting(_) if face.is_full_screen() => "Thanks for playing. Goodbye!",
            Self::Quit | Self::Exporting(_) | Self::Waiting(_) | Self::Gone => "",
            Self::Idle => {
                "You did nothing for a long time, so you have been signed out. Your matches are kept."
            }
            Self::Stopping if face.entrance == Entrance::Local => "Your matches are kept. Goodbye!",
            Self::Stopping => "The server is stopping. Your matches are kept. Come back soon. Goodbye!",
            Self::Refused(refusal) => &refusal.message,
        }
    }

    fn refusal(&self) -> Option<&Refusal> {
        if let Self::Refused(refusal) = self { Some(refusal) } else { None }
    }
}

impl From<Refusal> for Exit {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// Sends the rest of the output, restores the terminal and says why the session has ended. Gives the exit status.
pub(super) async fn say_goodbye(ended: EndedSession, link: Link<impl Output>, services: &Services) -> u32 {
    let EndedSession { mut face, exit, reminders, way_back } = ended;
    let Link { mut input, output, write, .. } = link;
    let exit = match exit {
        Exit::Exporting(exporter) => tokio::select! {
            exit = export(exporter, face.line_end(), &*output) => exit,
            () = discard_until_closed(&mut input) => Exit::Gone,
            () = services.stop.cancelled() => {
                ErrorCode::Busy.because("The server is stopping, so the export is not complete.").into()
            }
        },
        Exit::Waiting(waiter) => tokio::select! {
            status = waiter.wait() => status.map_or_else(Exit::Refused, |status| {
                face.show(&Event::Answer(Answer::Status(status)));
                Exit::Quit
            }),
            () = discard_until_closed(&mut input) => Exit::Gone,
            () = services.stop.cancelled() => ErrorCode::Busy.because("The server is stopping.").into(),
        },
        other => other,
    };
    if matches!(exit, Exit::Gone) {
        return 1;
    }
    let lines = [exit.words(&face)]
        .into_iter()
        .chain(reminders.iter().map(String::as_str))
        .chain(way_back.as_ref().map(|way_back| way_back.text.as_str()));
    let text = lines.collect::<Vec<_>>().join("\n");
    let pass = way_back.as_ref().map(|way_back| way_back.pass);
    let farewell = Farewell { text: text.trim_start(), refusal: exit.refusal(), pass };
    let may_be_in_pager = matches!(exit, Exit::Quit) && !face.is_full_screen();

    let send = async {
        // A frame that was cut short would leave the terminal inside an escape sequence.
        if let Some(write) = write {
            write.finished.await?;
        }
        while face.is_streaming() {
            let piece = services.streaming.make(|| face.take_output()).await;
            output.write(piece.into()).await?;
        }
        let bytes = face.last_bytes(&farewell);
        if bytes.is_empty() { Ok(()) } else { output.write(bytes.into()).await }
    };
    let give_up = async {
        if may_be_in_pager {
            let _ = tokio::time::timeout(READING_TIMEOUT, services.stop.cancelled()).await;
        }
        tokio::time::sleep(GOODBYE_TIMEOUT).await;
    };
    tokio::select! {
        biased;
        _ = send => {}
        () = discard_until_closed(&mut input) => {}
        () = give_up => {}
    }
    exit.refusal().map_or(0, Refusal::exit_status)
}

/// Input must still be taken, because unread input would keep the connection from sending.
async fn discard_until_closed(input: &mut mpsc::Receiver<Input>) {
    while input.recv().await.is_some() {}
}

async fn export(mut exporter: Box<Exporter>, line_end: &str, output: &impl Output) -> Exit {
    loop {
        let bytes = match exporter.next().await {
            Ok(Some(bytes)) if bytes.is_empty() => continue,
            Ok(Some(bytes)) => {
                bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(line_end.as_bytes())
            }
            Ok(None) => return Exit::Quit,
            Err(refusal) => return refusal.into(),
        };
        let written = tokio::time::timeout(READING_TIMEOUT, output.write(bytes.into())).await;
        if !matches!(written, Ok(Ok(()))) {
            return Exit::Gone;
        }
    }
}
