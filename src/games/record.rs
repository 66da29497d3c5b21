//! Reads a list of moves as people copy it from an export, a forum or another site.

use super::text::quoted;
use super::typing::{fold, is_digits};
use super::{Illegal, Round};

/// A move is written with at most this many words, as in `from a1 to b1`.
const MOST_WORDS: usize = 4;
/// What a record may end with, to say who won.
const RESULTS: &[&str] = &["1-0", "0-1", "1/2-1/2", "½-½", "*"];

impl Round {
    /// The round after a list of moves. A refusal names the first move that cannot be played.
    pub(crate) fn after_record(&self, record: &str) -> Result<Self, Illegal> {
        let folded = fold(record);
        let written = words_of(&folded);
        let respelled = self.respell_record(&written);
        let words: Vec<&str> = match &respelled {
            Some(moves) => moves.iter().map(String::as_str).collect(),
            None => written,
        };

        let mut round = self.clone();
        let mut unread = words.as_slice();
        let mut number = 0;
        while let Some(word) = unread.first() {
            number += 1;
            let fault = |why| Illegal::because(format!("Move {number}, {}: {why}", quoted(word)));
            // A move is the fewest words that read as one.
            let read = |count: usize| Ok((round.read_moves(&unread[..count].join(" "))?, count));
            let longer =
                |why| (2..=unread.len().min(MOST_WORDS)).find_map(|count| read(count).ok()).ok_or(why);
            let (moves, count) = read(1).or_else(longer).map_err(fault)?;
            for play in moves {
                round.advance(play).map_err(fault)?;
            }
            unread = &unread[count..];
        }
        Ok(round)
    }
}

/// The words of a record, without its punctuation, its move numbers and its result.
fn words_of(record: &str) -> Vec<&str> {
    let is_separator = |c: char| c.is_whitespace() || ",;|\"'[]\u{feff}".contains(c);
    let mut words: Vec<_> = record.split(is_separator).filter(|word| !word.is_empty()).collect();
    words.pop_if(|last| RESULTS.contains(last));
    let last = words.len().saturating_sub(1);
    let moves = words.into_iter().enumerate().map(|(index, word)| match after_move_number(word) {
        // At the very end, `9.` is a move and a full stop.
        Some("") if index == last => word,
        Some(rest) => rest,
        None => word,
    });
    moves.map(|word| word.trim_end_matches(['.', '!', '?'])).filter(|word| !word.is_empty()).collect()
}

/// What follows the number in `12.a1b1`, `12)` or `12...`.
fn after_move_number(word: &str) -> Option<&str> {
    let (number, rest) = word.split_once(['.', ')'])?;
    is_digits(number).then(|| rest.trim_start_matches('.'))
}
