//! A message to the host.

use jiff::Timestamp;

use super::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Feedback {
    pub(crate) name: String,
    pub(crate) email: String,
    pub(crate) message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FeedbackField {
    Name,
    Email,
    Message,
}

impl FeedbackField {
    pub(crate) const fn max_characters(self) -> usize {
        match self {
            Self::Name => 60,
            Self::Email => 254,
            Self::Message => 2000,
        }
    }
}

impl Feedback {
    /// Everything that is wrong, each fault with the field that it belongs beside.
    pub(crate) fn faults(&self) -> Vec<(FeedbackField, String)> {
        let fields = [
            (FeedbackField::Name, "name", &self.name),
            (FeedbackField::Email, "email", &self.email),
            (FeedbackField::Message, "message", &self.message),
        ];
        let fault = |(field, label, text): (FeedbackField, &str, &String)| {
            let text = text.trim();
            let most = field.max_characters();
            let has_at =
                text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty());
            if text.is_empty() {
                Some((field, format!("Your {label} is required.")))
            } else if text.chars().count() > most {
                Some((field, format!("Your {label} is too long. The limit is {most} characters.")))
            } else if field == FeedbackField::Email && !has_at {
                Some((field, "An email needs an @, as in ann@example.org.".to_owned()))
            } else {
                None
            }
        };
        fields.into_iter().filter_map(fault).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredFeedback {
    pub(crate) sent: Timestamp,
    /// The sender's name on the server.
    pub(crate) player: Name,
    pub(crate) feedback: Feedback,
}
