//! A player's report of another, with the chat that they were sent.

use std::collections::VecDeque;

use jiff::Timestamp;

use super::moderation;
use crate::limits::Rate;
use crate::protocol::{Answer, ChatLine, ErrorCode, Name, Refusal, Report, ReportedLine, clean};
use crate::session::User;

/// How many lines of chat go with a report.
const LINES: usize = 20;
const REASON_CHARACTERS: usize = 300;

/// The last chat lines that the session was sent, oldest first.
#[derive(Default)]
pub(crate) struct RecentChat(VecDeque<ChatLine>);

impl RecentChat {
    pub(crate) fn record(&mut self, line: &ChatLine) {
        if self.0.len() == LINES {
            // Coming back to the lobby brings its last lines, which must not push a table's out.
            if line.earlier {
                return;
            }
            self.0.pop_front();
        }
        self.0.push_back(line.clone());
    }

    /// Stores a report of the player `about`, and tells the admins who are here.
    pub(crate) async fn report(&self, user: &User, about: Name, reason: &str) -> Result<Answer, Refusal> {
        let services = &user.services;
        let reason = clean::line(reason);
        match reason.chars().count() {
            0 => return Err(ErrorCode::BadArguments.because("Say what they did, after their name.")),
            1..=REASON_CHARACTERS => {}
            length => {
                let why = format!(
                    "That reason is too long: it has {length} characters, and the limit is {REASON_CHARACTERS}."
                );
                return Err(ErrorCode::TooLong.because(why));
            }
        }
        user.check_hides_pass(&reason)?;
        user.spend(Rate::Query)?;
        let reported = user.visitor_named(&about).await?;
        if reported == user.id() {
            return Err(ErrorCode::NotAllowed.because("You cannot report yourself."));
        }
        user.spend(Rate::Report)?;
        let addresses = moderation::addresses(services, reported).await?;
        let guest_at = addresses.first().filter(|_| reported.is_guest()).map(ToString::to_string);
        let chat =
            self.0.iter().map(|line| ReportedLine { from: line.from.clone(), text: line.text.to_string() });
        let from = user.name().clone();
        let alert = format!("{} reports {about}. See: admin reports", user.name());
        let thanks =
            format!("Thank you. The admins have your report. To block them too, type: block {about}");
        tracing::info!(%from, %about, "a player was reported");
        services
            .store
            .add_report(Report {
                sent: Timestamp::now(),
                from,
                about,
                guest_at,
                reason,
                chat: chat.collect(),
            })
            .await?;
        services.lobby.read(move |lobby| lobby.tell_admins(alert)).await?;
        Ok(Answer::saying(thanks))
    }
}
