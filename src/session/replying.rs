//! Works out what `yes`, `no`, `decline` and the like answer. Where they could answer two things, it asks.

use std::time::Duration;

use super::Session;
use crate::protocol::{
    Command, ErrorCode, Name, OfferKind, Refusal, Shorthand, TableCommand, grammar, words,
};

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

impl Session {
    fn draw(&self) -> Result<Command, Refusal> {
        match self.places.current().map(|place| place.setup.terms.game) {
            Some(game) if game.looks_like_move("draw") => Err(ErrorCode::BadArguments.because(format!(
                "A card, or a drawn match? {} For the other, type offer-draw.",
                game.move_help()
            ))),
            _ => Ok(TableCommand::OfferDraw.into()),
        }
    }

    /// The command that `command` stands for, now.
    pub(super) async fn spell_out(&self, command: Command) -> Result<Command, Refusal> {
        let (yes, named) = match &command {
            Command::Short(Shorthand::Draw) => return self.draw(),
            Command::Short(word) => (*word == Shorthand::Yes, None),
            Command::Accept(name) => (true, name.as_ref()),
            Command::Decline { from, .. } => (false, from.as_ref()),
            _ => return Ok(command),
        };
        let named_offer = named.and_then(|name| grammar::offer_named(name.as_str()));
        if named.is_some() && named_offer.is_none() {
            return Ok(command);
        }
        let me = self.user.id();
        let offer = self.places.offer_to_answer();
        let inviters = self.user.services.lobby.read(move |it| it.inviters_of(me)).await?;
        if let Some((name, kind)) = named.zip(named_offer) {
            return match offer {
                // Somebody may be called "draw".
                _ if inviters.iter().any(|inviter| inviter.key() == name.key()) => Ok(command),
                Some(standing) if standing == kind => Ok(Question::Offer(kind).command(yes)),
                _ => Err(ErrorCode::NoInvitation.because(format!("Nobody has offered you {}.", kind.noun()))),
            };
        }

        // `accept` alone is only ever for an invitation, and `decline` alone is for one first.
        let counts_offer = matches!(command, Command::Short(_)) || (!yes && inviters.len() != 1);
        let offers = offer.filter(|_| counts_offer).map(Question::Offer);
        let questions: Vec<_> = inviters.into_iter().map(Question::Invitation).chain(offers).collect();
        let is_hasty = self.withdrawn_at.is_some_and(|at| at.elapsed() < TYPING_TIME)
            && (self.face.is_read_live() || matches!(command, Command::Short(_)));
        let choices = || words::list(questions.iter().take(5).map(|it| it.how_to_answer(yes)), "or");
        let why = match &questions[..] {
            [] if matches!(command, Command::Short(_)) => {
                "No invitation or offer waits for your answer.".to_owned()
            }
            [] => return Ok(command),
            [only] if !(is_hasty && yes) => return Ok(only.command(yes)),
            [_] => format!("Something was just withdrawn, so say what you mean. Type {}.", choices()),
            _ => format!("Several things wait for your answer. Which do you mean? Type {}.", choices()),
        };
        Err(ErrorCode::NoInvitation.because(why))
    }
}
