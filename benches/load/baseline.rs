//! The two servers that Parlor is compared with. Both have its algorithms, windows and keepalives.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use clap::ValueEnum;
use parlor::internals::baseline::{Lobby, transport};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Terminal, TerminalOptions, Viewport};
use russh::server::{Auth, ChannelOpenHandle, Handler, Msg, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId};
use tokio::net::TcpListener;

use crate::player::FIRST_FRAME;
use crate::screen::{COLUMNS, ROWS};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Baseline {
    /// russh, echoing what it is sent.
    Floor,
    /// russh with a stock ratatui `Terminal` for each session, into which the widgets of Parlor's lobby render.
    Plain,
}

impl Baseline {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Plain => "plain",
        }
    }

    /// Serves until standard input closes, as it does when the benchmark ends in any way.
    pub(crate) fn serve(self, folder: &Path) -> Result<()> {
        let config = Arc::new(transport(folder)?);
        let runtime = tokio::runtime::Runtime::new()?;
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
        println!("listening on {}", listener.local_addr()?);
        runtime.spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                let config = Arc::clone(&config);
                tokio::spawn(async move {
                    socket.set_nodelay(true)?;
                    let visitor = Visitor { baseline: self, display: None };
                    // Boxed, so that an open connection does not keep the room that its opening needed.
                    let open = async {
                        anyhow::Ok(Box::pin(russh::server::start_stream(config, socket, visitor).await?.1))
                    };
                    let conversation = Box::pin(open).await?;
                    conversation.await
                });
            }
        });
        io::copy(&mut io::stdin(), &mut io::sink())?;
        Ok(())
    }
}

struct Visitor {
    baseline: Baseline,
    display: Option<Box<Display>>,
}

impl Handler for Visitor {
    type Error = anyhow::Error;

    async fn auth_publickey(&mut self, _: &str, _: VerifiedPublicKey<'_>) -> Result<Auth> {
        Ok(Auth::Accept)
    }

    async fn channel_open_session(
        &mut self,
        _: Channel<Msg>,
        answer: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<()> {
        answer.accept().await;
        Ok(())
    }

    async fn shell_request(&mut self, channel: ChannelId, session: &mut Session) -> Result<()> {
        let first = match self.baseline {
            Baseline::Floor => FIRST_FRAME.into(),
            Baseline::Plain => self.display.insert(Box::new(Display::new()?)).answer(&[])?,
        };
        Ok(session.data(channel, first)?)
    }

    async fn data(&mut self, channel: ChannelId, keys: &[u8], session: &mut Session) -> Result<()> {
        let answer = match &mut self.display {
            Some(display) => display.answer(keys)?,
            None => keys.to_vec(),
        };
        Ok(session.data(channel, answer)?)
    }
}

struct Display {
    terminal: Terminal<CrosstermBackend<Outbox>>,
    outbox: Outbox,
    lobby: Lobby,
}

impl Display {
    fn new() -> Result<Self> {
        let viewport = Viewport::Fixed(Rect::new(0, 0, COLUMNS as u16, ROWS as u16));
        let outbox = Outbox::default();
        let terminal =
            Terminal::with_options(CrosstermBackend::new(outbox.clone()), TerminalOptions { viewport })?;
        Ok(Self { terminal, outbox, lobby: Lobby::new() })
    }

    fn answer(&mut self, keys: &[u8]) -> Result<Vec<u8>> {
        self.lobby.press(keys);
        self.terminal.draw(|frame| self.lobby.render(frame.buffer_mut()))?;
        Ok(std::mem::take(&mut self.outbox.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[derive(Clone, Default)]
struct Outbox(Arc<Mutex<Vec<u8>>>);

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
