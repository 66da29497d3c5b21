//! One task for each match that somebody is at. It alone changes the match, and shows nothing before it is stored.

mod acts;
mod company;
mod computer;
mod deadlines;
mod handle;
mod picture;
mod record;
mod visitor;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::Instant;
use tracing::Instrument;

use company::Company;
use computer::Computer;
pub(crate) use deadlines::expiry;
use handle::Message;
pub(crate) use handle::{Acted, Fixture, Place, Reply, Report, Series, Standing, TableHandle};
pub(crate) use visitor::{Note, Pace, Visitor};

use crate::config::Config;
use crate::games::Seat;
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::post::until;
use crate::protocol::{Answer, Cause, ErrorCode, MatchId, NoticeKind, Outcome, Refusal, SeatCode};
use crate::scoresheet::{Scoresheet, Uptime};
use crate::store::Store;

const INBOX: usize = 32;
/// How long an empty table stays up, which gives whoever woke it the time to sit down.
const LINGER: Duration = Duration::from_secs(2);

/// What every table works with.
pub(crate) struct Hall {
    pub(crate) config: Arc<Config>,
    pub(crate) store: Store,
    pub(crate) pool: Pool,
    pub(crate) metrics: Metrics,
    pub(crate) reports: mpsc::Sender<(MatchId, Report)>,
}

struct Table {
    hall: Arc<Hall>,
    handle: TableHandle,
    sheet: Scoresheet,
    outcome: Option<Outcome>,
    company: Company,
    computer: Computer,
    series: Series,
    rematch_offers: Vec<Seat>,
    /// Who is to call the toss, and when the server calls for them.
    caller: Option<(Seat, Instant)>,
    /// Since when the store has been refusing this match. No clock runs meanwhile.
    stalled: Option<Uptime>,
    last_attended: Instant,
    reported: Option<Standing>,
}

/// Starts a new match. `reply` is answered once the match is stored and its players are seated.
pub(crate) fn open(hall: &Arc<Hall>, fixture: Fixture, reply: Reply<Answer>) -> TableHandle {
    spawn(hall, fixture.setup.id, move |hall, handle| async move {
        let Fixture { setup, visitors, series } = fixture;
        match Table::create(hall, handle, setup, &visitors, series).await {
            Ok(mut table) => {
                table.seat_all(visitors);
                table.report().await;
                let _ = reply.send(Ok(Answer::DONE));
                Ok(table)
            }
            Err(refusal) => {
                let news = NoticeKind::Trouble.saying(format!("The match could not start. {refusal}"));
                visitors.iter().for_each(|visitor| visitor.mailbox.post(Note::news(news.clone())));
                let _ = reply.send(Err(refusal.clone()));
                Err((Report::NeverStarted, refusal))
            }
        }
    })
}

/// Brings a stored match back. `guests_gone` is what its last [`Standing`] said.
pub(crate) fn wake(hall: &Arc<Hall>, id: MatchId, guests_gone: Vec<(SeatCode, Uptime)>) -> TableHandle {
    spawn(hall, id, move |hall, handle| async move {
        Table::load(hall, handle, guests_gone).await.map_err(|refusal| (Report::Asleep, refusal))
    })
}

fn spawn<F>(hall: &Arc<Hall>, id: MatchId, start: impl FnOnce(Arc<Hall>, TableHandle) -> F) -> TableHandle
where
    F: Future<Output = Result<Table, (Report, Refusal)>> + Send + 'static,
{
    let (sender, mut inbox) = mpsc::channel(INBOX);
    let handle = TableHandle { id, sender };
    let starting = Box::pin(start(Arc::clone(hall), handle.clone()));
    let life = async move {
        match starting.await {
            Ok(table) => {
                Box::new(table).run(inbox).await;
                Report::Asleep
            }
            Err((report, refusal)) => {
                tracing::warn!(%refusal, "table did not open");
                inbox.close();
                while let Ok(message) = inbox.try_recv() {
                    message.refuse(&refusal);
                }
                report
            }
        }
    };
    let task = tokio::spawn(life.instrument(tracing::info_span!(parent: None, "match", %id)));
    let hall = Arc::clone(hall);
    // Watched from outside, so that the lobby hears of the end even after a panic.
    tokio::spawn(async move {
        hall.metrics.tables.inc();
        let report = task.await.unwrap_or(Report::Asleep);
        hall.metrics.tables.dec();
        let _ = hall.reports.send((id, report)).await;
    });
    handle
}

impl Table {
    fn new(
        hall: Arc<Hall>,
        handle: TableHandle,
        sheet: Scoresheet,
        guests_gone: Vec<(SeatCode, Uptime)>,
    ) -> Self {
        Self {
            company: Company::new(&sheet.setup, guests_gone, hall.store.now()),
            series: Series::new(&sheet.setup),
            hall,
            handle,
            sheet,
            outcome: None,
            computer: Computer::default(),
            rematch_offers: Vec::new(),
            caller: None,
            stalled: None,
            last_attended: Instant::now(),
            reported: None,
        }
    }

    async fn run(mut self: Box<Self>, mut inbox: mpsc::Receiver<Message>) {
        loop {
            self.report().await;
            self.prompt_computer();
            let sleepy = self.company.is_empty() && !self.computer.is_busy() && self.stalled.is_none();
            let bedtime = sleepy.then_some(self.last_attended + LINGER);
            let deadline = [self.next_deadline(), self.company.due()].into_iter().flatten().min();
            // The handlers are boxed so that a table at rest stays small.
            tokio::select! {
                biased;
                () = until(deadline) => Box::pin(self.meet_deadlines()).await,
                play = self.computer.next_move() => Box::pin(self.play_for_computer(play)).await,
                Some(message) = inbox.recv() => Box::pin(self.receive(message)).await,
                () = until(bedtime) => return,
            }
        }
    }

    async fn receive(&mut self, message: Message) {
        self.last_attended = Instant::now();
        match message {
            Message::Attach { visitor, reply } => {
                self.admit(*visitor);
                let _ = reply.send(Ok(()));
            }
            Message::Detach { session, place, on_purpose } => self.see_out(session, place, on_purpose),
            Message::Act { session, command, reply } => {
                let _ = reply.send(self.act(session, command).await);
            }
            Message::Say { session, text, reply } => {
                let _ = reply.send(self.say(session, text));
            }
            Message::Update { session, player } => self.update_player(session, player).await,
            Message::Forfeit { owner, reply } => {
                let _ = reply.send(self.forfeit(owner).await);
            }
        }
    }

    async fn report(&mut self) {
        if self.outcome.is_some() {
            return;
        }
        let standing = Standing {
            turn: self.sheet.turn(),
            last_move: self.sheet.last_move,
            wake_at: self.ending_deadline().map(|(_, _, at)| at),
            guests_gone: self.company.guests_gone().to_vec(),
            attended: self.company.players().next().is_some(),
            spectators: self.company.spectator_count(),
        };
        if self.reported.as_ref() != Some(&standing) {
            self.reported = Some(standing.clone());
            let _ = self.hall.reports.send((self.handle.id, Report::Standing(standing))).await;
        }
    }

    fn refresh(&mut self) {
        self.announce(Cause::Update, None, self.trouble().as_slice());
    }
}

fn not_at_table() -> Refusal {
    ErrorCode::NotAtTable.because("You are no longer at that table.")
}
