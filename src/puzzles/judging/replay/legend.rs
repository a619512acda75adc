//! How a puzzle's cells and pieces look.

use serde::Serialize;

#[derive(Serialize)]
pub struct Legend {
    /// The looks of cells and pieces. The first is that of bare ground.
    pub looks: &'static [Look],
    /// The label of the running answer.
    pub score: &'static str,
    /// The label of the pieces' gauges, if they have any. Pieces with a gauge are numbered from 1.
    pub gauge: Option<&'static str>,
    /// Whether columns have letters, and not numbers.
    pub lettered: bool,
}

#[derive(Serialize)]
pub struct Look {
    pub name: &'static str,
    /// The character in a text replay, or `None` if text does not show it.
    pub symbol: Option<char>,
    pub(crate) shape: Shape,
    pub tone: Tone,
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
pub enum Tone {
    Faint,
    Grey,
    Blue,
    Green,
    Amber,
    Red,
}
