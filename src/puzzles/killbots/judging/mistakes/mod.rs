//! Killbots as people get it wrong.

mod game;

use std::sync::Arc;

use self::game::Bug::{self, *};
use crate::puzzles::{
    Case,
    judging::{Mistake, SolverOutput},
    killbots::Arena,
};

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake::new(
        "collide-at-hero",
        "Bots that reach the hero together collide. The hero destroys and counts each of them.",
        &[|run| play(run, CollideAtHero { junk: false }), |run| play(run, CollideAtHero { junk: true })],
    ),
    Mistake::new(
        "count-once",
        "Bots that reach the hero together count once. Each of them counts.",
        &[|run| play(run, CountOnce)],
    ),
    Mistake::new(
        "crash-leaves-no-junk",
        "A crash leaves no junk. It leaves junk, which destroys every bot that comes later.",
        &[|run| play(run, NoJunk)],
    ),
    Mistake::new(
        "junk-used-up",
        "Junk is used up by the bot that it destroys. Junk never disappears.",
        &[
            |run| play(run, JunkUsedUp { by_a_crowd: true }),
            |run| play(run, JunkUsedUp { by_a_crowd: false }),
        ],
    ),
    Mistake::new(
        "fastbot-jumps-junk",
        "A fastbot jumps over junk. Junk destroys it after either of its two steps.",
        &[
            |run| play(run, JumpsJunk { in_a_crowd: true }),
            |run| play(run, JumpsJunk { in_a_crowd: false }),
            |run| play(run, BothStepsAtOnce),
        ],
    ),
    Mistake::new(
        "fastbot-passes-robot",
        "A fastbot passes through a standing robot. Both are destroyed, and leave junk.",
        &[|run| play(run, PassesRobot)],
    ),
    Mistake::new(
        "standing-robot-survives",
        "A standing robot survives when a fastbot hits it. Both are destroyed.",
        &[|run| play(run, RobotSurvives { junk: true }), |run| play(run, RobotSurvives { junk: false })],
    ),
    Mistake::new(
        "one-after-another",
        "Bots move one after another, and hit others that are about to leave. All step at the same time.",
        &[|run| play(run, InTurn { resorted: false }), |run| play(run, InTurn { resorted: true })],
    ),
    Mistake::new(
        "two-of-three",
        "Only two of three bots in one cell are destroyed. All of them are.",
        &[
            |run| play(run, OnlyTwo { in_pairs: false, lingers: false }),
            |run| play(run, OnlyTwo { in_pairs: false, lingers: true }),
            |run| play(run, OnlyTwo { in_pairs: true, lingers: false }),
            |run| play(run, OnlyTwo { in_pairs: true, lingers: true }),
        ],
    ),
    Mistake::new(
        "robots-move-twice",
        "Robots move in the second phase too. Only fastbots do.",
        &[|run| play(run, RobotsMoveTwice)],
    ),
    Mistake::new(
        "junk-survives-case",
        "Junk survives from one case to the next. Clear it before each case.",
        &[
            |run| play(run, JunkStays { only_of_crashes: false }),
            |run| play(run, JunkStays { only_of_crashes: true }),
        ],
    ),
];

fn play(run: &[Arc<dyn Case>], bug: Bug) -> SolverOutput {
    Ok(game::answers(run.iter().map(|case| case.downcast_ref::<Arena>()), bug))
}
