//! Finds the position at which the analysis board opens.

use super::bookmarks::Bookmarks;
use super::fair_advice;
use crate::games::{GameKind, Round, Variant};
use crate::learning::{Exploration, SavedPosition};
use crate::protocol::{AnalysisBoard, ErrorCode, ExploreFrom, MatchId, Refusal, RoundRecord, Study, words};
use crate::session::User;
use crate::session::records::replays;

fn not_a_board_game() -> Refusal {
    ErrorCode::NotAllowed.because("The analysis board is for board games between two players.")
}

fn explore(round: Option<Round>) -> Result<Exploration, Refusal> {
    let suits = |round: &Round| round.variant().game.has_review_for(round.variant().seats);
    round.filter(suits).map(Exploration::new).ok_or_else(not_a_board_game)
}

/// A round with all its moves in the list, shown after `ply` of them.
fn explore_round(record: &RoundRecord, ply: Option<usize>) -> Result<Exploration, Refusal> {
    let mut exploration = explore(Round::of(record.start.variant(), record.moves().map(|(_, play)| play)))?;
    let length = exploration.line.len();
    if ply > Some(length) {
        return Err(
            ErrorCode::BadArguments.because(format!("That round had {}.", words::count(length, "move")))
        );
    }
    exploration.start = exploration.after(ply.unwrap_or(length)).ok_or_else(not_a_board_game)?;
    exploration.go_to(exploration.start.clone());
    Ok(exploration)
}

/// Opens the analysis board for one player.
pub(super) struct BoardOpener<'a> {
    pub(super) user: &'a User,
    /// The match at whose table the player sits.
    pub(super) table: Option<MatchId>,
}

impl BoardOpener<'_> {
    /// `open` is the study that is open now.
    pub(super) async fn open(
        &self,
        from: ExploreFrom,
        open: Option<&Study>,
    ) -> Result<AnalysisBoard, Refusal> {
        match (from, open) {
            (ExploreFrom::Position(position), _) => Ok(self.board(explore(position.round())?, None)),
            (ExploreFrom::Match { id, ply, .. }, _) if self.is_own_match_of_days(id).await? => {
                self.unfinished_match(id, ply).await
            }
            (ExploreFrom::Match { id, round, ply }, _) => {
                let replay = replays::load(self.user, id, self.table).await?;
                Ok(self.board(explore_round(&replay.rounds[replay.round_index(round)?], ply)?, None))
            }
            (ExploreFrom::Here, Some(Study::Problem(problem))) => {
                Ok(self.board(explore(Some(problem.attempt.exercise.start.clone()))?, None))
            }
            (ExploreFrom::Here, Some(Study::Board(board))) => Ok(AnalysisBoard::clone(board)),
            (ExploreFrom::Here, None) => match self.table {
                Some(id) if self.is_own_match_of_days(id).await? => self.unfinished_match(id, None).await,
                _ => self.as_last_left().await,
            },
        }
    }

    fn board(&self, exploration: Exploration, own_match: Option<MatchId>) -> AnalysisBoard {
        AnalysisBoard { exploration, own_match, address: self.user.server_address() }
    }

    async fn is_own_match_of_days(&self, id: MatchId) -> Result<bool, Refusal> {
        let me = self.user.id();
        let matches = self.user.services.lobby.read(move |lobby| lobby.matches_of(me)).await?;
        Ok(matches.iter().any(|own| own.id == id && own.terms.days.is_some()))
    }

    /// The round that is being played. If nobody has moved since the player last explored it, their moves are back.
    async fn unfinished_match(&self, id: MatchId, ply: Option<usize>) -> Result<AnalysisBoard, Refusal> {
        let round = fair_advice::live_round(self.user, id).await?.ok_or_else(not_a_board_game)?;
        let moves = round.moves();
        let mut exploration = explore(Round::of(round.variant(), moves.iter().copied()))?;
        let position = SavedPosition::new(round.variant(), &moves);
        let earlier = Bookmarks(self.user).match_board(id).await?.filter(|it| it.start == position);
        match (ply, earlier.and_then(|bookmark| bookmark.exploration())) {
            (Some(ply), _) => exploration.go_to(exploration.after(ply).ok_or_else(not_a_board_game)?),
            (None, Some(earlier)) => exploration = earlier,
            (None, None) => {}
        }
        Ok(self.board(exploration, Some(id)))
    }

    /// The board on which the player last moved, or else an empty one.
    async fn as_last_left(&self) -> Result<AnalysisBoard, Refusal> {
        let bookmark = Bookmarks(self.user).board().await?;
        let Some((exploration, own_match)) = bookmark.and_then(|it| Some((it.exploration()?, it.own_match)))
        else {
            let game = GameKind::ALL.iter().find(|game| game.has_margins());
            let empty = game.and_then(|&game| Round::of(Variant { game, size: None, seats: 2 }, []));
            return Ok(self.board(explore(empty)?, None));
        };
        match own_match {
            Some(id) if self.is_own_match_of_days(id).await? => Ok(self.board(exploration, own_match)),
            _ => Ok(self.board(exploration, None)),
        }
    }
}
