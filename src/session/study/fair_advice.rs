//! Keeps the engines' opinions from a player who could use them in an unfinished match against a person.

use std::sync::Arc;

use crate::games::{Round, Size, Variant, View};
use crate::protocol::{ErrorCode, MatchId, OwnMatch, Refusal};
use crate::scoresheet::Scoresheet;
use crate::session::User;

/// Before this many moves, a position says nothing of any one match.
const OPENING: usize = 2;

fn refusal(id: MatchId) -> Refusal {
    ErrorCode::NotAllowed.because(format!(
        "The computer cannot help on this board until your match {id} against a person is over."
    ))
}

/// The player's unfinished matches against people on this board, whichever way it is turned.
async fn matches_on(user: &User, variant: Variant) -> Result<Vec<MatchId>, Refusal> {
    let sides = |size: Option<Size>| size.map(|size| (size.rows.min(size.cols), size.rows.max(size.cols)));
    let is_alike =
        |own: &OwnMatch| (own.terms.game, sides(own.terms.size)) == (variant.game, sides(variant.size));
    let me = user.id();
    let matches = user.services.lobby.read(move |lobby| lobby.matches_of(me)).await?;
    Ok(matches.into_iter().filter(|own| !own.solo && is_alike(own)).map(|own| own.id).collect())
}

/// The round that is being played in a match. It may hold secrets, which the caller must not show.
pub(super) async fn live_round(user: &User, id: MatchId) -> Result<Option<Round>, Refusal> {
    let read = user.services.store.read_match(id, |stored| {
        Scoresheet::replay(Arc::new(stored.setup), &stored.log).map(|sheet| sheet.round)
    });
    read.await?.transpose()
}

/// Refuses advice on the analysis board while the player has a match on the same board. Any line can be tried
/// there, so every position counts.
pub(crate) async fn check_board(user: &User, variant: Variant) -> Result<(), Refusal> {
    matches_on(user, variant).await?.first().map_or(Ok(()), |id| Err(refusal(*id)))
}

/// Refuses a hint or a review for a round that copies one of the player's matches. It counts as a copy if its
/// position after `judged_from` or more moves is within one move of that match's position.
pub(crate) async fn check_round(
    user: &User,
    variant: Variant,
    view: &View,
    judged_from: usize,
) -> Result<(), Refusal> {
    if variant.game.has_secrets() {
        return Ok(());
    }
    for id in matches_on(user, variant).await? {
        let Some(live) = live_round(user, id).await?.map(|round| round.view(None)) else { continue };
        let made = live.move_count();
        let earliest = made.saturating_sub(1).max(judged_from);
        let mut near = (earliest..=made + 1).filter_map(|moves| view.rewind(moves));
        if made >= OPENING && near.any(|position| position.is_within_a_move_of(&live)) {
            return Err(refusal(id));
        }
    }
    Ok(())
}
