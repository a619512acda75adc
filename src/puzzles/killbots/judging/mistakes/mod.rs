//! Killbots as people get it wrong.

mod bug;
mod game;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::bug::Bug::{self, *};
use crate::puzzles::{
    Case,
    judging::{Mistake, Reply},
    killbots::Arena,
};

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "collide-at-hero",
        sentence: "Bots that reach the hero together collide. The hero destroys and counts each of them.",
        ranking_variants: &[
            |run| play(run, CollideAtHero { junk: false }),
            |run| play(run, CollideAtHero { junk: true }),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "count-once",
        sentence: "Bots that reach the hero together count once. Each of them counts.",
        ranking_variants: &[|run| play(run, CountOnce)],
        other_variants: &[],
    },
    Mistake {
        name: "crash-leaves-no-junk",
        sentence: "A crash leaves no junk. It leaves junk, which destroys every bot that comes later.",
        ranking_variants: &[|run| play(run, NoJunk)],
        other_variants: &[],
    },
    Mistake {
        name: "junk-used-up",
        sentence: "Junk is used up by the bot that it destroys. Junk never disappears.",
        ranking_variants: &[
            |run| play(run, JunkUsedUp { by_a_crowd: true }),
            |run| play(run, JunkUsedUp { by_a_crowd: false }),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "fastbot-jumps-junk",
        sentence: "A fastbot jumps over junk. Junk destroys it after either of its two steps.",
        ranking_variants: &[
            |run| play(run, JumpsJunk { in_a_crowd: true }),
            |run| play(run, JumpsJunk { in_a_crowd: false }),
            |run| play(run, BothStepsAtOnce),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "fastbot-passes-robot",
        sentence: "A fastbot passes through a standing robot. Both are destroyed, and leave junk.",
        ranking_variants: &[|run| play(run, PassesRobot)],
        other_variants: &[],
    },
    Mistake {
        name: "standing-robot-survives",
        sentence: "A standing robot survives when a fastbot hits it. Both are destroyed.",
        ranking_variants: &[
            |run| play(run, RobotSurvives { junk: true }),
            |run| play(run, RobotSurvives { junk: false }),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "one-after-another",
        sentence: "Bots move one after another, and hit others that are about to leave. All step at the same time.",
        ranking_variants: &[
            |run| play(run, InTurn { resorted: false }),
            |run| play(run, InTurn { resorted: true }),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "two-of-three",
        sentence: "Only two of three bots in one cell are destroyed. All of them are.",
        ranking_variants: &[
            |run| play(run, OnlyTwo { in_pairs: false, lingers: false }),
            |run| play(run, OnlyTwo { in_pairs: false, lingers: true }),
            |run| play(run, OnlyTwo { in_pairs: true, lingers: false }),
            |run| play(run, OnlyTwo { in_pairs: true, lingers: true }),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "robots-move-twice",
        sentence: "Robots move in the second phase too. Only fastbots do.",
        ranking_variants: &[|run| play(run, RobotsMoveTwice)],
        other_variants: &[],
    },
    Mistake {
        name: "junk-survives-case",
        sentence: "Junk survives from one case to the next. Clear it before each case.",
        ranking_variants: &[
            |run| play(run, JunkStays { only_of_crashes: false }),
            |run| play(run, JunkStays { only_of_crashes: true }),
        ],
        other_variants: &[],
    },
];

fn play(run: &[Arc<dyn Case>], bug: Bug) -> Reply {
    Ok(game::answers(run.iter().map(|case| case.known_as::<Arena>()), bug))
}
