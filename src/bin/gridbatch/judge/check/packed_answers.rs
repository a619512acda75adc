//! Right answers that wait for a program's. Each takes a byte for every seven of its bits, so most take one.

use std::io::{self, BufRead};

use crate::judge::RightAnswer;

/// This bit is set in each byte of an answer but its last.
const CONTINUATION_BIT: u8 = 0x80;

/// Packs `error` as 0, and the number n as n + 1.
pub(super) fn pack(packed: &mut Vec<u8>, answer: RightAnswer) {
    let mut code = answer.number().map_or(0, |number| u128::from(number) + 1);
    while code >= u128::from(CONTINUATION_BIT) {
        packed.push(code as u8 | CONTINUATION_BIT);
        code >>= 7;
    }
    packed.push(code as u8);
}

pub(super) fn unpack(packed: impl BufRead) -> impl Iterator<Item = io::Result<RightAnswer>> {
    let mut bytes = packed.bytes();
    let answer = |code: u128| {
        code.checked_sub(1).map_or(RightAnswer::Error, |number| RightAnswer::Number(number as u64))
    };
    std::iter::from_fn(move || {
        let mut code = 0;
        for (byte, shift) in bytes.by_ref().zip((0..u64::BITS).step_by(7)) {
            match byte {
                Ok(byte @ CONTINUATION_BIT..) => code |= u128::from(byte - CONTINUATION_BIT) << shift,
                last => return Some(last.map(|byte| answer(code | u128::from(byte) << shift))),
            }
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_of_any_size_come_back() {
        let numbers = (0..64).flat_map(|bit| [1 << bit, (1 << bit) - 1]).chain([u64::MAX]);
        let answers = Vec::from_iter(numbers.map(RightAnswer::Number).chain([RightAnswer::Error]));
        let mut packed = Vec::new();
        answers.iter().for_each(|&answer| pack(&mut packed, answer));
        assert_eq!(unpack(&packed[..]).collect::<io::Result<Vec<_>>>().unwrap(), answers);
    }
}
