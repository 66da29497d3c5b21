//! Works out what `yes`, `no`, `decline` and the like answer. Where they could answer two things, it asks.

use std::time::Duration;

use tokio::time::Instant;

use super::Places;
use crate::protocol::{
    Answer, Command, Confirmation, ErrorCode, Event, Name, OfferKind, Refusal, Shorthand, TableCommand,
    WithdrawnReason, grammar, words,
};
use crate::session::User;

/// How many ways to answer are listed when a reply is ambiguous.
const MOST_CHOICES: usize = 5;
/// Somebody who types an answer this soon after a question has gone may be answering that one.
const TYPING_TIME: Duration = Duration::from_secs(5);

/// Something that waits for the player's answer.
enum Question {
    Invitation(Name),
    Offer(OfferKind),
}

impl Question {
    fn command(&self, yes: bool) -> Command {
        match (self, yes) {
            (Self::Invitation(from), true) => Command::Accept(Some(from.clone())),
            (Self::Invitation(from), false) => Command::Decline { from: Some(from.clone()), reason: None },
            (Self::Offer(kind), true) => kind.table_command().into(),
            (Self::Offer(_), false) => TableCommand::Decline.into(),
        }
    }

    fn how_to_answer(&self, yes: bool) -> String {
        match self {
            Self::Invitation(from) => format!("{} {from}", if yes { "accept" } else { "decline" }),
            Self::Offer(kind) => {
                format!("{} for {}", if yes { kind.command() } else { "decline-offer" }, kind.noun())
            }
        }
    }
}

/// What a session remembers of the questions that were put to its player.
#[derive(Default)]
pub(crate) struct Questions {
    /// When a question to the player was last withdrawn.
    withdrawn_at: Option<Instant>,
    /// What the last answer asked the player to confirm.
    confirmation: Option<Box<Confirmation>>,
}

/// What a reply turns out to mean.
pub(crate) enum Resolved {
    Command(Command),
    /// Nothing needs to be done but to give this answer.
    Answered(Answer),
}

impl Questions {
    /// Takes note of an event that asks a question of the player `me`, or withdraws one.
    pub(crate) fn note(&mut self, event: &Event, me: &Name) {
        match event {
            Event::Answer(Answer::Confirm(confirmation)) => self.confirmation = Some(confirmation.clone()),
            // A `yes` could now mean either.
            Event::Invite(_) | Event::Offer { .. } if self.confirmation.is_some() => {
                self.confirmation = None;
                self.withdrawn_at = Some(Instant::now());
            }
            Event::Withdrawn(withdrawn)
                if withdrawn.to == *me && withdrawn.reason != WithdrawnReason::Declined =>
            {
                self.withdrawn_at = Some(Instant::now());
            }
            _ => {}
        }
    }

    /// Turns a short reply into the command that it stands for now. Any other command is given back as it is.
    pub(crate) async fn resolve(
        &mut self,
        command: Command,
        user: &User,
        places: &Places,
        is_person: bool,
    ) -> Result<Resolved, Refusal> {
        let command = match (command, self.confirmation.take()) {
            (Command::Short(Shorthand::Yes), Some(confirmation)) => confirmation.if_yes,
            (Command::Short(Shorthand::No), Some(confirmation)) => {
                return Ok(Resolved::Answered(Answer::saying(confirmation.if_no)));
            }
            (Command::Short(Shorthand::Draw), _) => resolve_draw(places)?,
            (reply @ (Command::Short(_) | Command::Accept(_) | Command::Decline { .. }), _) => {
                let me = user.id();
                let inviters = Box::pin(user.services.lobby.read(move |lobby| lobby.inviters_of(me))).await?;
                self.resolve_reply(reply, inviters, places.offer_to_answer(), is_person)?
            }
            (other, _) => other,
        };
        Ok(Resolved::Command(command))
    }

    /// Matches `yes`, `no`, `accept` or `decline` to the invitations and the offer that wait.
    fn resolve_reply(
        &self,
        reply: Command,
        inviters: Vec<Name>,
        offer: Option<OfferKind>,
        is_person: bool,
    ) -> Result<Command, Refusal> {
        let (yes, named) = match &reply {
            Command::Accept(name) => (true, name.as_ref()),
            Command::Decline { from, .. } => (false, from.as_ref()),
            short => (*short == Command::Short(Shorthand::Yes), None),
        };
        if let Some(name) = named {
            // The word may name an offer, as in `accept draw`, unless somebody called "draw" has sent an invitation.
            let is_inviter = inviters.iter().any(|inviter| inviter.key() == name.key());
            return match grammar::offer_named(name.as_str()).filter(|_| !is_inviter) {
                None => Ok(reply),
                Some(kind) if offer == Some(kind) => Ok(Question::Offer(kind).command(yes)),
                Some(kind) => {
                    Err(ErrorCode::NoInvitation.because(format!("Nobody has offered you {}.", kind.noun())))
                }
            };
        }

        // `accept` alone is only ever for an invitation, and `decline` alone is for an invitation first.
        let is_short = matches!(reply, Command::Short(_));
        let may_mean_offer = is_short || (!yes && inviters.len() != 1);
        let offer = offer.filter(|_| may_mean_offer).map(Question::Offer);
        let questions: Vec<_> = inviters.into_iter().map(Question::Invitation).chain(offer).collect();
        let was_just_withdrawn = self.withdrawn_at.is_some_and(|time| time.elapsed() < TYPING_TIME);
        let may_mean_withdrawn = yes && was_just_withdrawn && (is_person || is_short);
        let choices = words::list(
            questions.iter().take(MOST_CHOICES).map(|question| question.how_to_answer(yes)),
            "or",
        );
        let why = match &questions[..] {
            [] if is_short => "No invitation or offer waits for your answer.".to_owned(),
            [] => return Ok(reply),
            [only] if !may_mean_withdrawn => return Ok(only.command(yes)),
            [_] => {
                format!("The question has just changed, so please say which answer you mean. Type {choices}.")
            }
            _ => format!("Several things wait for your answer. Which do you mean? Type {choices}."),
        };
        Err(ErrorCode::NoInvitation.because(why))
    }
}

/// `draw` offers a draw, unless the game at the table also draws cards.
fn resolve_draw(places: &Places) -> Result<Command, Refusal> {
    match places.current().map(|place| place.setup.terms.game) {
        Some(game) if game.looks_like_move("draw") => {
            let why = format!(
                "Do you want to draw a card, or to offer a draw? {} To offer a draw, type offer-draw.",
                game.move_help()
            );
            Err(ErrorCode::BadArguments.because(why))
        }
        _ => Ok(TableCommand::OfferDraw.into()),
    }
}
