//! Who is here, and the matches that wait.

use std::sync::Arc;

use super::{Document, EmptyState, List, Row, Section, Tip, empty};
use crate::protocol::{Challenge, OwnMatch, Paged, Person, words};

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

pub(crate) fn own_matches(matches: &[OwnMatch]) -> Document {
    let list = List::whole(matches, EmptyState::new("You have no unfinished match."), own_match_row);
    Document::new("Your matches", vec![Section::List(list)])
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

fn challenge_row(Challenge { code, from, rating, terms, seats, .. }: &Challenge) -> Row {
    let rating = rating.map(|rating| format!(" ({})", rating.points)).unwrap_or_default();
    Row::phrase(format!("{from}{rating}"), words::terms_for(terms, *seats)).opened_by(format!("join {code}"))
}
