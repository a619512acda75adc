//! Tells the puzzle from the text. Lines vote, so that one damaged case cannot decide.

use std::cmp::Reverse;

use super::Puzzle;
use crate::text::lines;

/// How many bytes from the start of an input take part in the vote.
pub(crate) const MAX_VOTING_BYTES: usize = 64 << 10;

/// Returns the puzzle with the most votes, or `None` if no line votes. The earliest vote breaks a tie.
pub(crate) fn recognise(text: &[u8]) -> Option<Puzzle> {
    // Among thousands of small files, counting every vote would take longer than solving.
    let has_bytes_of = |puzzle: &&Puzzle| {
        puzzle.rules().signature_bytes().chunks(3).any(|bytes| {
            memchr::memchr3(bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1], text).is_some()
        })
    };
    let is_unopposed = Puzzle::ALL.iter().filter(has_bytes_of).count() < 2;

    let mut tally: Vec<(Puzzle, usize)> = Vec::new();
    for line in lines(text).flatten() {
        let weights = Puzzle::ALL.iter().map(|&puzzle| (puzzle.rules().vote_weight(line), puzzle));
        let Some((1.., vote)) = weights.max_by_key(|&(vote_weight, _)| vote_weight) else { continue };
        match tally.iter_mut().find(|(puzzle, _)| *puzzle == vote) {
            _ if is_unopposed => return Some(vote),
            Some((_, votes)) => *votes += 1,
            None => tally.push((vote, 1)),
        }
    }
    tally.into_iter().min_by_key(|&(_, votes)| Reverse(votes)).map(|(puzzle, _)| puzzle)
}

impl Puzzle {
    /// The puzzle of an input in which no line votes. A grid of `#` alone has no hero, so it is all rubble.
    pub(crate) const WITHOUT_VOTES: Self = Self::Fenceposts;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_vote() {
        for (text, expected) in [
            ("|-|\n$\n@.\n..\n", Some(Puzzle::Killbots)),
            ("|-|\n$\n@.\n", Some(Puzzle::Fenceposts)),
            ("# ---\n1, 0, 0 # 1.\n0\n", Some(Puzzle::Knights)),
            ("Test no. one\nTest no. two\n|-|\n", Some(Puzzle::Fenceposts)),
            ("1 #-#\n2 #|#\n3 ###\n", Some(Puzzle::Fenceposts)),
            ("1 # @\n2 # #\n", Some(Puzzle::Killbots)),
            ("###\n$\n", None),
        ] {
            assert_eq!(recognise(text.as_bytes()), expected, "{text:?}");
        }
    }
}
