//! Who is here, and the matches that wait.

use std::sync::Arc;

use super::{Document, EmptyState, List, Row, Section, Tip, empty};
use crate::protocol::{Agenda, Challenge, Invitation, OwnMatch, Paged, Pending, Person, words};

pub(crate) fn who(players: &Paged<Arc<Person>>, online: usize) -> Document {
    let count = Section::Paragraph(format!("{} online.", words::count(online, "player")));
    let empty = if online == 0 { EmptyState::new("Nobody is here.") } else { empty::player_search() };
    let list = List::paged(players, empty, |person| person_row(person));
    Document::new("Who is here", vec![count, Section::List(list)])
}

fn person_row(Person { player, activity, .. }: &Person) -> Row {
    let kind = if player.bot {
        ", a bot"
    } else if player.id.is_guest() && !player.name.is_guest() {
        // A name such as guest-7 says so already.
        ", a guest"
    } else {
        ""
    };
    let best_rating = player.ratings.iter().map(|(_, rating)| rating.points).max();
    let rated = best_rating.map(|points| format!(", rated {points}")).unwrap_or_default();
    Row::phrase(format!("{}{kind}{rated}", player.name), activity.to_string())
}

/// A player's unfinished matches, and then those that have yet to start.
pub(crate) fn own_matches(agenda: &Agenda) -> Document {
    let invitations = agenda.invitations.iter().map(invitation_row);
    let mut rows: Vec<_> = agenda.matches.iter().map(own_match_row).chain(invitations).collect();
    rows.extend(agenda.pending.iter().map(pending_row));
    rows.extend(agenda.seeking.map(|wanted| waiting_row(&words::quick_terms(&wanted), "an opponent")));
    let empty = EmptyState::new("You have no unfinished match, and no invitation.");
    let mut sections = vec![Section::List(List { rows, empty, next_page: None })];
    if agenda.is_waiting() {
        sections.push(Section::Tip(Tip::new("To stop waiting, type:", "cancel")));
    }
    Document::new("Your matches", sections)
}

fn invitation_row(invitation: &Invitation) -> Row {
    let from = &invitation.from;
    Row::phrase(words::invitation_terms(invitation), format!("{from} invites you"))
        .opened_by(format!("accept {from}"))
}

fn pending_row(pending: &Pending) -> Row {
    let open_seats = pending
        .code
        .filter(|_| pending.open_seats > 0)
        .map(|code| format!("{} to join with the code {code}", words::count(pending.open_seats, "player")));
    let awaited = pending.awaited.iter().map(ToString::to_string).chain(open_seats);
    waiting_row(&pending.terms_in_words(), &words::list(awaited, "and"))
}

fn waiting_row(terms: &str, awaited: &str) -> Row {
    Row::line(format!("{terms}: waiting for {awaited}."))
}

fn own_match_row(own: &OwnMatch) -> Row {
    let label = format!("{}, against {}", words::terms(&own.terms), words::list(&own.opponents, "and"));
    let turn = if own.solo {
        "paused"
    } else if own.your_move {
        "your move"
    } else {
        "their move"
    };
    let time_left = own.deadline.map(|deadline| words::duration(words::until(deadline)));
    let within = time_left.map(|left| format!(", within {left}")).unwrap_or_default();
    Row::phrase(label, format!("{turn}{within}")).opened_by(format!("resume {}", own.id))
}

pub(crate) fn challenges(listed: &Paged<Challenge>) -> Document {
    let tip = Tip::new("To make one, type:", "open GAME --listed");
    let empty = EmptyState::new("Nobody is waiting for an opponent.").with_tip(tip);
    Document::new("Challenges", vec![Section::List(List::paged(listed, empty, challenge_row))])
}

fn challenge_row(challenge @ Challenge { code, from, rating, .. }: &Challenge) -> Row {
    let rating = rating.map(|rating| format!(" ({})", rating.points)).unwrap_or_default();
    Row::phrase(format!("{from}{rating}"), challenge.terms_in_words()).opened_by(format!("join {code}"))
}
