//! Text that a player writes for others to read: chat, and feedback for the host.

use std::sync::Arc;

use crate::limits::Rate;
use crate::protocol::{Answer, ErrorCode, Feedback, Refusal, clean};
use crate::session::User;
use crate::table::Place;

/// The text, cleaned, if the player may say it.
pub(crate) fn checked_line(user: &User, text: &str) -> Result<String, Refusal> {
    let config = &user.services.config.get();
    if !config.server.chat {
        return Err(ErrorCode::NotAllowed.because("Chat is turned off on this server."));
    }
    user.check_not_muted()?;
    let text = clean::line(text);
    let most = config.limits.chat_characters;
    if text.is_empty() {
        return Err(ErrorCode::BadArguments.because("There is nothing visible to say."));
    }
    user.check_hides_pass(&text)?;
    let length = text.chars().count();
    if length > most {
        return Err(ErrorCode::TooLong.because(format!(
            "That is too long for the chat: it has {length} characters, and the limit is {most}."
        )));
    }
    Ok(text)
}

/// At the table, or without one in the lobby.
pub(crate) async fn say(user: &User, place: Option<&Arc<Place>>, text: &str) -> Result<Answer, Refusal> {
    let text = checked_line(user, text)?;
    user.spend(Rate::Chat)?;
    match place {
        Some(place) => place.say(Arc::from(text)).await?,
        None => user.lobby.say(Arc::from(text)).await?,
    }
    Ok(Answer::DONE)
}

pub(crate) async fn send_feedback(user: &User, feedback: Feedback) -> Result<Answer, Refusal> {
    let [name, email, message] =
        [feedback.name, feedback.email, feedback.message].map(|field| clean::line(&field));
    let feedback = Feedback { name, email, message };
    let faults: Vec<_> = feedback.faults().into_iter().map(|(_, fault)| fault).collect();
    if !faults.is_empty() {
        return Err(ErrorCode::BadArguments.because(faults.join(" ")));
    }
    user.check_hides_pass(&feedback.message)?;
    user.spend(Rate::Feedback)?;
    let sender = (!user.is_unsaved()).then(|| user.id());
    user.services.store.add_feedback(sender, user.name().clone(), feedback).await?;
    Ok(Answer::saying("Thank you. Your feedback has gone to the host."))
}
