//! The analysis board: opening it, moving on it, and playing the computer from it.

use std::sync::Arc;

use super::{fair_advice, proving};
use crate::games::{GameKind, Illegal, Round, Size, Variant};
use crate::learning::Exploration;
use crate::limits::Rate;
use crate::pool::Priority;
use crate::protocol::{
    ErrorCode, Event, ExploreFrom, MatchId, Refusal, Study, StudyCause, TableCommand, words,
};
use crate::session::jobs::{Job, JobOwner};
use crate::session::records::replays;
use crate::session::{Handled, Sequel, User};

fn show(board: Exploration, cause: StudyCause) -> Handled {
    Handled::done(Sequel::Study(Study::Board(Arc::new(board)), cause))
}

fn empty_board(game: GameKind, size: Option<Size>) -> Option<Round> {
    Round::of(Variant { game, size, seats: 2 }, [])
}

/// Opens the board. `open` is the study that is open now, and `table` is the match at whose table the player sits.
pub(super) async fn explore(
    user: &User,
    from: ExploreFrom,
    open: Option<&Study>,
    table: Option<MatchId>,
) -> Result<Handled, Refusal> {
    let round = match (from, open) {
        (ExploreFrom::Empty(game, size), _) => empty_board(game, size),
        (ExploreFrom::Match { id, round, ply }, _) => {
            let replay = replays::load(user, id, table).await?;
            let record = &replay.rounds[replay.round_index(round)?];
            let length = record.moves().count();
            if ply > Some(length) {
                let why = format!("That round had {}.", words::count(length, "move"));
                return Err(ErrorCode::BadArguments.because(why));
            }
            let moves = record.moves().map(|(_, play)| play).take(ply.unwrap_or(length));
            Round::of(record.start.variant(), moves)
        }
        (ExploreFrom::Here, Some(Study::Problem(problem))) => Some(problem.attempt.exercise.start.clone()),
        (ExploreFrom::Here, Some(Study::Board(board))) => Some(board.round.clone()),
        (ExploreFrom::Here, None) => {
            let game = GameKind::ALL.iter().find(|game| game.has_margins());
            game.and_then(|game| empty_board(*game, None))
        }
    };
    match round {
        Some(round) if round.variant().seats == 2 && round.variant().game.has_review() => {
            Ok(show(Exploration::new(round), StudyCause::Opened))
        }
        _ => Err(ErrorCode::NotAllowed.because("The analysis board is for board games between two players.")),
    }
}

/// Gives the other side of the board to the computer at this `level`, or with `off` takes it back.
pub(super) async fn versus(
    user: &User,
    board: &Exploration,
    level: Option<String>,
) -> Result<Handled, Refusal> {
    let mut board = board.clone();
    let game = board.round.variant().game;
    let level = match level {
        Some(word) if word.eq_ignore_ascii_case("off") => {
            board.opponent = None;
            return Ok(show(board, StudyCause::Asked));
        }
        Some(word) => game.parse_level(&word).map_err(|why| ErrorCode::BadArguments.because(why))?,
        None => user.identity.player.beaten.next(game),
    };
    let seat = match board.opponent {
        Some((seat, _)) => seat,
        None => board.round.status().turn().ok_or(Illegal::RoundOver)?.other(),
    };
    fair_advice::check_board(user, board.round.variant()).await?;
    board.opponent = Some((seat, level));
    Ok(show(board, StudyCause::Asked))
}

/// Carries out a table command on the board.
pub(super) async fn act(
    user: &User,
    mut board: Exploration,
    command: TableCommand,
) -> Result<Handled, Refusal> {
    if board.opponent.is_some() || command == TableCommand::Hint {
        fair_advice::check_board(user, board.round.variant()).await?;
    }
    match command {
        TableCommand::Move(_) | TableCommand::Hint if board.awaited_level().is_some() => {
            Err(ErrorCode::NotYourTurn.because("The computer is to move."))
        }
        TableCommand::Move(text) => {
            for play in board.round.read_moves(&text)? {
                board.round.advance(play)?;
            }
            Ok(show(board, StudyCause::Moved))
        }
        TableCommand::Undo if board.undo() => Ok(show(board, StudyCause::Asked)),
        TableCommand::Undo => Err(ErrorCode::NotAllowed.because("There is no move to take back.")),
        TableCommand::Restart(_) => {
            board.restart();
            Ok(show(board, StudyCause::Asked))
        }
        TableCommand::Hint => {
            board.round.status().turn().ok_or(Illegal::RoundOver)?;
            user.spend(Rate::EngineWork)?;
            let request = user.engine_request(Priority::Review, 1);
            let engine = proving::start(user, request, move |prover| {
                Some(Event::Advice(Arc::new(board.advice(prover)?)))
            });
            Ok(Handled::done(Sequel::Await(Job { owner: JobOwner::StudyPosition, engine })))
        }
        _ => {
            Err(ErrorCode::NotAllowed
                .because("Here you can move, undo, hint, chains, versus, restart or leave."))
        }
    }
}

/// Sets the computer thinking, if it is to move in this study.
pub(crate) fn computer_reply(user: &User, study: &Study) -> Option<Job> {
    let Study::Board(board) = study else { return None };
    let level = board.awaited_level()?;
    let board = Arc::clone(board);
    let engine = user.services.pool.think(user.engine_request(Priority::Move, 1), move |budget| {
        let mut board = Exploration::clone(&board);
        let reply = board.view().choose(level, budget, &mut rand::rng())?;
        board.round.advance(reply).ok()?;
        Some(Event::Study(Study::Board(Arc::new(board)), StudyCause::Moved))
    });
    Some(Job { owner: JobOwner::StudyPosition, engine })
}
