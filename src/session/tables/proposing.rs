//! Proposing a match: the checks, the invited players' accounts, and remembering the choices.

use crate::limits::Rate;
use crate::lobby::Matchmaking;
use crate::protocol::{Answer, ErrorCode, First, Identity, Name, Proposal, Refusal, SeatWish, Symbol};
use crate::session::User;
use crate::session::people::Accounts;

/// Carries out `play`, `invite` or `open`.
pub(crate) async fn propose(user: &User, proposal: Proposal) -> Result<Answer, Refusal> {
    check_seats(&proposal, user.name())?;
    // A muted player may put nothing in front of others. That includes hot-seat names, which spectators see.
    let names_others =
        proposal.seats.iter().any(|seat| matches!(seat, SeatWish::Invited(_) | SeatWish::Local { .. }));
    if proposal.listed || names_others {
        user.check_not_muted()?;
    }
    let refused = &user.services.config.get().access.refused_names;
    for seat in &proposal.seats {
        if let SeatWish::Local { name, .. } = seat {
            name.check_allowed(refused)?;
        }
    }
    let asks_others = proposal.seats.iter().any(|seat| matches!(seat, SeatWish::Invited(_) | SeatWish::Open));
    user.spend(if asks_others { Rate::Invitation } else { Rate::NewMatch })?;
    user.save().await?;
    let mut absent = Vec::new();
    for seat in &proposal.seats {
        if let SeatWish::Invited(name) = seat {
            absent.extend(user.services.store.account_by_name(name).await?.map(Identity::from));
        }
    }
    let answer =
        user.lobby.ask(Matchmaking::Propose { proposal: Box::new(proposal.clone()), absent }).await?;
    let game = proposal.terms.game;
    if user.identity.settings.last.get(&game) != Some(&proposal) {
        // The choices fill the next new-match dialog. Losing them is no reason to refuse the match.
        let _ =
            Accounts::edit_settings(user, move |settings| drop(settings.last.insert(game, proposal))).await;
    }
    Ok(answer)
}

/// The checks that the grammar cannot make, since they depend on who is asking.
fn check_seats(proposal: &Proposal, me: &Name) -> Result<(), Refusal> {
    let computer = Name::computer(None);
    let mut names = Vec::<&Name>::new();
    let mut marks = Vec::<&Symbol>::new();
    for seat in &proposal.seats {
        let (name, mark) = match seat {
            SeatWish::Me { mark } => (me, mark.as_ref()),
            SeatWish::Local { name, mark } => (name, mark.as_ref()),
            SeatWish::Invited(name) if name.key() != me.key() => (name, None),
            SeatWish::Computer(_) if !names.contains(&&computer) => (&computer, None),
            _ => continue,
        };
        if names.iter().any(|other| other.key() == name.key()) {
            return Err(
                ErrorCode::BadName.because(format!("Two players at one table cannot both be {name}."))
            );
        }
        if let Some(mark) = mark.filter(|mark| marks.iter().any(|other| other.looks_like(mark.as_str()))) {
            return Err(
                ErrorCode::BadArguments.because(format!("Two players cannot both have the mark {mark}."))
            );
        }
        names.push(name);
        marks.extend(mark);
    }
    let computers = proposal.seats.iter().filter(|seat| matches!(seat, SeatWish::Computer(_))).count();
    let numbered: Vec<_> = (1..=computers).map(|number| Name::computer(Some(number))).collect();
    if let Some(First::Named(first)) = &proposal.first
        && !names.into_iter().chain(&numbered).any(|name| name.key() == first.key())
    {
        let why = format!("{first} cannot start: they have no seat in this match.");
        return Err(ErrorCode::BadArguments.because(why));
    }
    Ok(())
}
