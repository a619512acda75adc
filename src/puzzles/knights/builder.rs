//! Builds duels that meet conditions.

use super::{
    JUDGE_COMMANDS, JUDGE_HEALTH, JUDGE_KNIGHTS, JUDGE_SIDES, Knights,
    construct::construct,
    duel::{Duel, EMPTY, TRAP, WALL},
    editor::DuelEditor,
};
use crate::puzzles::{Bounds, Case, CaseBuilder, Field, Mutation, Profile, Rng, ValueRange};

/// With these limits, a duel on the largest board stays within the limit on a case's text.
const MAX_KNIGHTS: usize = 1_000_000;
const MAX_COMMANDS: usize = 10_000_000;

impl CaseBuilder for Knights {
    fn is_square(&self) -> bool {
        true
    }

    fn is_result(&self, index: usize) -> bool {
        index == 2
    }

    fn tightened(&self, mut bounds: Bounds) -> Bounds {
        let (cells, [knights, commands, survivors]) = (bounds.largest().cells(), &mut bounds.counts);
        // Counts that nobody asks for keep to the judge's limits, and past the judge's side grow as in the profiles.
        let usual = JUDGE_KNIGHTS.max(cells / 100);
        if *knights == ValueRange::ANY {
            *knights = ValueRange::new(1, usual);
        }
        if *commands == ValueRange::ANY {
            let high = if bounds.rows.high <= *JUDGE_SIDES.end() { JUDGE_COMMANDS } else { 10 * usual };
            *commands = ValueRange::new(usize::from(knights.high > 0 && survivors.high > 0), high);
        }
        knights.cap_at(cells.min(MAX_KNIGHTS));
        commands.cap_at(if knights.high == 0 { 0 } else { MAX_COMMANDS });
        survivors.cap_at(knights.high);

        // The knight who pushes takes no damage.
        let pushed = if knights.high < 2 { 0 } else { commands.high.saturating_mul(cells - 1) };
        bounds.answer.cap_at(pushed.min(survivors.high * (JUDGE_HEALTH as usize - 1)));
        if bounds.answer.low > 0 {
            knights.raise_to(2);
            commands.raise_to(1);
        }
        knights.raise_to(survivors.low.max(commands.low.min(1)));
        survivors.raise_to(knights.low.min(1));
        bounds
    }

    fn step_cost(&self) -> u64 {
        8
    }

    fn initial_case(&self, rng: &mut Rng, profile: &Profile, bounds: &Bounds) -> Box<dyn Case> {
        let (side, [mut knights, commands, survivors]) = (bounds.rows.high, self.tightened(*bounds).counts);
        // The knights who are to die should be few.
        knights.cap_at(knights.low.max(survivors.high + survivors.high.min(1) + survivors.high / 2));
        if profile.name == "mixed" && (bounds.counts[0].is_single() || bounds.counts[2].is_single()) {
            let knights = knights.draw(rng);
            return Box::new(mixed_with_counts(
                rng,
                side,
                knights,
                if knights == 0 { ValueRange::only(0) } else { commands },
            ));
        }

        let mut duel: Duel = (profile.make)(rng, &(side..=side)).downcast();
        let (knights, commands) =
            (knights.settle(duel.knights.len(), rng), commands.settle(duel.commands.len(), rng));
        let commands = if knights == 0 { 0 } else { commands };
        if (knights, commands) != (duel.knights.len(), duel.commands.len()) {
            // A duel that loses knights or commands must still have a push, so its knights then stand together.
            let is_cut = knights < duel.knights.len();
            duel.commands.truncate(commands);
            let mut editor = DuelEditor::new(duel);
            editor.set_knights(rng, knights);
            if is_cut {
                editor.gather(rng);
            }
            if let Some(first) = editor.duel.commands.first().map(|_| editor.aimed_command(rng)) {
                editor.duel.commands[0] = first;
            }
            editor.set_commands(rng, commands);
            duel = editor.duel;
        }
        Box::new(duel)
    }

    fn constructed(&self, rng: &mut Rng, bounds: &Bounds) -> Option<Box<dyn Case>> {
        Some(Box::new(construct(rng, &self.tightened(*bounds))?))
    }

    fn mutated(&self, rng: &mut Rng, case: &dyn Case, mutation: &Mutation) -> Box<dyn Case> {
        let mut editor = DuelEditor::new(case.downcast_ref::<Duel>().clone());
        let [knights, commands, _] = self.tightened(*mutation.bounds).counts;
        let is_answer = mutation.field == Field::Answer;
        // More damage raises the answer, and lowers the number of survivors.
        let is_harm_wanted = mutation.is_up == is_answer;
        let step = if is_answer { mutation.amount.div_ceil(8) } else { mutation.amount };
        let stepped = |count: usize, is_up: bool, allowed: ValueRange| {
            (if is_up { count + step } else { count.saturating_sub(step) }).clamp(allowed.low, allowed.high)
        };
        let ground = if is_harm_wanted { TRAP } else { EMPTY };

        let kind = if !is_answer && !knights.is_single() && rng.one_in(2) { 0 } else { rng.below(12) };
        match kind {
            _ if editor.duel.knights.is_empty() => editor.set_knights(rng, knights.high.min(1)),
            0 if !knights.is_single() => {
                editor.set_knights(rng, stepped(editor.duel.knights.len(), mutation.is_up, knights).max(1));
            }
            1 if !commands.is_single() => {
                editor.set_commands(rng, stepped(editor.duel.commands.len(), is_harm_wanted, commands));
            }
            8 if mutation.allows_coarse => {
                let (knight, longest) = (rng.below(editor.duel.knights.len()), 2 * editor.duel.side());
                editor.fill_patch(rng, knight, ground, longest);
            }
            _ => {
                for _ in 0..mutation.amount.min(editor.duel.knights.len() + editor.duel.commands.len()) {
                    let knight = rng.below(editor.duel.knights.len());
                    match kind {
                        0..4 => editor.redirect(rng),
                        4 => editor.move_knight(rng, knight),
                        5..7 => editor.fill_patch(rng, knight, ground, 1),
                        7..9 => editor.fill_patch(rng, knight, ground, 4),
                        _ => {
                            let high =
                                if mutation.is_up { JUDGE_HEALTH as usize } else { rng.pick(&[1, 3, 10]) };
                            editor.duel.knights[knight].health = rng.among(&(high.div_ceil(2)..=high)) as u32;
                        }
                    }
                }
            }
        }
        Box::new(editor.duel)
    }
}

/// Makes a duel like the profile `mixed`, without making a whole crowd for the sake of a few knights.
fn mixed_with_counts(rng: &mut Rng, side: usize, knights: usize, allowed: ValueRange) -> Duel {
    let mut board = rng.scatter((side, side), EMPTY, [(TRAP, 64)]);
    let walls = (side * side).div_ceil(rng.pick(&[20, 60, 400]));
    rng.sprinkle(&mut board, WALL, walls);
    let mut editor =
        DuelEditor::new(Duel { board, knights: Vec::with_capacity(knights), commands: Vec::new() });
    editor.set_knights(rng, knights);
    let commands = allowed.draw(rng);
    editor.set_commands(rng, commands);
    editor.duel
}
