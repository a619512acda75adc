//! How a puzzle's cells and pieces look.

use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Legend {
    /// The looks of cells and pieces. The first is that of bare ground.
    pub(crate) looks: &'static [Look],
    /// The label of the running answer.
    pub(crate) score: &'static str,
    /// The label of the pieces' gauges, if they have any. Pieces with a gauge are numbered from 1.
    pub(crate) gauge: Option<&'static str>,
    /// Whether columns have letters, and not numbers.
    pub(crate) lettered: bool,
}

#[derive(Serialize)]
pub(crate) struct Look {
    pub(crate) name: &'static str,
    /// The character in a text replay, or `None` if text does not show it.
    pub(crate) symbol: Option<char>,
    pub(crate) shape: Shape,
    pub(crate) tone: Tone,
}

impl Look {
    pub(crate) const fn new(name: &'static str, symbol: char, shape: Shape, tone: Tone) -> Self {
        Self { name, symbol: Some(symbol), shape, tone }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    Bare,
    Disc,
    Diamond,
    Star,
    Cross,
    Spikes,
    Block,
    Upright,
    Level,
    /// A filled rectangle with the piece's number.
    Tile,
    /// A line round a rectangle.
    Outline,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Faint,
    Grey,
    Blue,
    Green,
    Amber,
    Red,
}
