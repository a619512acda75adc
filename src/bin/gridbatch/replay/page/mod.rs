//! Renders a replay as one page that needs no network. No text of the user's is ever part of the markup.

mod columns;

use std::io;

use base64::prelude::*;
use gridbatch::internal::Replay;

/// Each module imports only from those before it, and no two have a name in common, so they can be joined into one module.
const MODULES: &[&str] = &[
    include_str!("columns.js"),
    include_str!("game.js"),
    include_str!("words.js"),
    include_str!("story.js"),
    include_str!("address.js"),
    include_str!("dom.js"),
    include_str!("shapes.js"),
    include_str!("camera.js"),
    include_str!("marks.js"),
    include_str!("rare.js"),
    include_str!("board.js"),
    include_str!("rows.js"),
    include_str!("list.js"),
    include_str!("gauges.js"),
    include_str!("panel.js"),
    include_str!("player.js"),
    include_str!("gestures.js"),
    include_str!("main.js"),
];

/// The page opens at the game's step `opening`, unless its address names another.
pub(crate) fn page(replay: &Replay, title: &str, opening: u32) -> io::Result<String> {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    Ok(include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", &script)
        .replace("<!-- game -->", &BASE64_STANDARD.encode(columns::pack(replay, title, opening)?)))
}
