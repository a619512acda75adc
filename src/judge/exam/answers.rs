//! Right answers that wait for a program's. Each takes a byte for every seven of its bits, so most take one.

use std::io::{self, BufRead};

/// Set in each byte of an answer but its last.
const GOES_ON: u8 = 0x80;

pub(super) fn pack(packed: &mut Vec<u8>, mut answer: u64) {
    while answer >= u64::from(GOES_ON) {
        packed.push(answer as u8 | GOES_ON);
        answer >>= 7;
    }
    packed.push(answer as u8);
}

pub(super) fn unpack(packed: impl BufRead) -> impl Iterator<Item = io::Result<u64>> {
    let mut bytes = packed.bytes();
    std::iter::from_fn(move || {
        let mut answer = 0;
        for (byte, shift) in bytes.by_ref().zip((0..u64::BITS).step_by(7)) {
            match byte {
                Ok(byte @ GOES_ON..) => answer |= u64::from(byte - GOES_ON) << shift,
                last => return Some(last.map(|byte| answer | u64::from(byte) << shift)),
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
        let answers = Vec::from_iter((0..64).flat_map(|bit| [1 << bit, (1 << bit) - 1]).chain([u64::MAX]));
        let mut packed = Vec::new();
        answers.iter().for_each(|&answer| pack(&mut packed, answer));
        assert_eq!(unpack(&packed[..]).collect::<io::Result<Vec<_>>>().unwrap(), answers);
    }
}
