//! The one thing that a wrong game does differently.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bug {
    CollideAtHero {
        junk: bool,
    },
    CountOnce,
    NoJunk,
    JunkUsedUp {
        by_a_crowd: bool,
    },
    JumpsJunk {
        in_a_crowd: bool,
    },
    BothStepsAtOnce,
    PassesRobot,
    RobotSurvives {
        junk: bool,
    },
    InTurn {
        resorted: bool,
    },
    /// With `lingers`, a robot that is left over may stand on the new junk until it moves again.
    OnlyTwo {
        in_pairs: bool,
        lingers: bool,
    },
    RobotsMoveTwice,
    JunkStays {
        only_of_crashes: bool,
    },
}
