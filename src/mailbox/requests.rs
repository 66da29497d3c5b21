//! What every task needs in order to ask another, and to wait.

use tokio::sync::mpsc::{self, error::TrySendError};
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::protocol::{ErrorCode, Refusal};

pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

/// Sends a request and waits for its reply. `task` names the receiver to the player, should none come.
pub(crate) async fn ask<M, T>(
    task: &str,
    sender: &mpsc::Sender<M>,
    request: impl FnOnce(Reply<T>) -> M,
) -> Result<T, Refusal> {
    let (reply, answer) = oneshot::channel();
    let _ = sender.send(request(reply)).await;
    answer.await.unwrap_or_else(|_| Err(unanswered(task)))
}

pub(crate) fn unanswered(task: &str) -> Refusal {
    ErrorCode::Busy.because(format!("The {task} did not answer. Try again."))
}

/// Sleeps until the deadline, or for ever if there is none.
pub(crate) async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => std::future::pending().await,
    }
}

/// Sends from where waiting is impossible, such as `Drop`. Callers send one such message in their life, which
/// bounds the tasks that this can leave waiting.
pub(crate) fn send_last<M: Send + 'static>(sender: &mpsc::Sender<M>, message: M) {
    if let Err(TrySendError::Full(message)) = sender.try_send(message)
        && let Ok(runtime) = tokio::runtime::Handle::try_current()
    {
        let sender = sender.clone();
        runtime.spawn(async move { drop(sender.send(message).await) });
    }
}
