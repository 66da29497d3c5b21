//! What a session needs from the transport that carries it.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use tokio::sync::watch;

use crate::config;
use crate::protocol::grammar::{self, Format};
use crate::protocol::{Credential, Entrance, LinkedBrowser, Pass};

/// The variables that say what a terminal can show. No other is kept.
pub(crate) const TERMINAL_VARIABLES: [&str; 5] = ["COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"];

/// All that is known of a client when it starts a shell or a command.
pub(crate) struct SessionRequest {
    pub(crate) entrance: Entrance,
    pub(crate) browser: Option<Box<Browser>>,
    /// The `SHA256:` fingerprint of a key whose signature was verified.
    pub(crate) key: Option<String>,
    /// Why a key that the client offered could not be used, as a sentence.
    pub(crate) unusable_key: Option<&'static str>,
    /// The user name that the client gave.
    pub(crate) user: String,
    pub(crate) address: IpAddr,
    /// The address that the client connected to.
    pub(crate) reached: SocketAddr,
    pub(crate) round_trip: RoundTrip,
    pub(crate) terminal: Option<Terminal>,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) command: Option<Vec<u8>>,
}

/// A session's browser, which signs in with a cookie.
pub(crate) struct Browser {
    pub(crate) visitor: BrowserVisitor,
    /// Takes what the cookie must hold from now on.
    pub(crate) cookie: watch::Sender<Option<Credential>>,
}

pub(crate) enum BrowserVisitor {
    /// With the pass that the browser came with.
    Guest(Pass),
    Linked(LinkedBrowser),
}

impl SessionRequest {
    /// The SSH user name `text` asks for plain text.
    pub(crate) fn has_user_for_text(&self) -> bool {
        self.user.eq_ignore_ascii_case("text")
    }

    /// Whether the client asked for plain text, as the user `text` or with `--text`.
    pub(crate) fn asks_for_text(&self) -> bool {
        let format =
            self.command.as_ref().and_then(|line| grammar::parse_ssh(&String::from_utf8_lossy(line)).0);
        self.has_user_for_text() || format == Some(Format::Text)
    }

    pub(crate) fn linked_browser(&self) -> Option<&LinkedBrowser> {
        if let BrowserVisitor::Linked(browser) = &self.browser.as_ref()?.visitor {
            Some(browser)
        } else {
            None
        }
    }

    pub(crate) fn browser_pass(&self) -> Option<Pass> {
        if let BrowserVisitor::Guest(pass) = self.browser.as_ref()?.visitor { Some(pass) } else { None }
    }

    /// The key that a private server judges this client by: its own, or the one that linked its browser. Only a
    /// client's own key can make it an admin.
    pub(crate) fn member_key(&self) -> Option<&str> {
        self.key.as_deref().or_else(|| Some(&self.linked_browser()?.key))
    }

    /// Has a browser come back with this credential. Any other client keeps its own.
    pub(crate) fn keep_in_cookie(&self, credential: Credential) {
        if let Some(browser) = &self.browser {
            browser.cookie.send_replace(Some(credential));
        }
    }
}

/// How a session ended.
pub(crate) struct Ending {
    /// The exit status for the client.
    pub(crate) status: u32,
    /// If the server chose to end it, a few words for the log on why.
    pub(crate) cause: Option<&'static str>,
}

/// How long the client takes to answer the server. The transport measures it, and the session reads it.
///
/// It is the least of the last few samples, because a delay can only make a sample too long.
#[derive(Clone, Default)]
pub(crate) struct RoundTrip(Arc<Mutex<[Option<Duration>; 3]>>);

impl RoundTrip {
    /// A longer sample measures a stalled link, so it is discarded.
    const LONGEST: Duration = Duration::from_secs(2);

    pub(crate) fn add_sample(&self, sample: Duration) {
        if sample <= Self::LONGEST {
            let mut samples = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            samples.rotate_right(1);
            samples[0] = Some(sample);
        }
    }

    /// Zero until there is a sample.
    pub(super) fn get(&self) -> Duration {
        let samples = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        samples.into_iter().flatten().min().unwrap_or_default()
    }
}

/// A pty, its size already clamped.
#[derive(Clone, Debug)]
pub(crate) struct Terminal {
    pub(crate) term: String,
    pub(crate) columns: u16,
    pub(crate) rows: u16,
}

/// Holds a window size to the limits, before anything is allocated from it. A zero means that the client does not
/// know its size.
pub(crate) fn clamp_size(columns: u32, rows: u32, limits: &config::Limits) -> (u16, u16) {
    let clamp = |asked: u32, usual: u16, most: u16| match asked {
        0 => usual,
        _ => u16::try_from(asked).unwrap_or(most).min(most),
    };
    (clamp(columns, 80, limits.window_columns), clamp(rows, 24, limits.window_rows))
}

/// What a client sends to its session.
#[derive(Debug)]
pub(crate) enum Input {
    Bytes(Vec<u8>),
    Resize { columns: u16, rows: u16 },
    Eof,
}

/// The channel is gone.
#[derive(Debug)]
pub(crate) struct Closed;

/// Where a session's bytes go.
pub(crate) trait Output: Send + Sync + 'static {
    /// Says whether much input is waiting in the session. While it is, the transport should let the client send
    /// only a little at a time.
    fn set_behind(&self, _is_behind: bool) {}

    /// Completes once the client has room for all the bytes. It is cancelled only to end the session.
    fn write(&self, bytes: Bytes) -> impl Future<Output = Result<(), Closed>> + Send;

    /// The same, for a frame of the full screen.
    fn write_frame(&self, frame: Bytes) -> impl Future<Output = Result<(), Closed>> + Send {
        self.write(frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_clamped_and_zero_means_the_usual() {
        let clamp = |columns, rows| clamp_size(columns, rows, &config::Limits::default());
        assert_eq!(clamp(0, 0), (80, 24));
        assert_eq!(clamp(1, 1), (1, 1));
        assert_eq!(clamp(106, 14), (106, 14));
        assert_eq!(clamp(131_072, 1), (400, 1));
        assert_eq!(clamp(65_536, u32::MAX), (400, 150));
    }

    #[test]
    fn one_long_sample_is_not_taken_for_the_round_trip() {
        let round_trip = RoundTrip::default();
        let estimates = [35_000, 40, 1900, 35_000, 300, 300].map(|sample| {
            round_trip.add_sample(Duration::from_millis(sample));
            round_trip.get().as_millis()
        });
        assert_eq!(estimates, [0, 40, 40, 40, 40, 300]);
    }
}
