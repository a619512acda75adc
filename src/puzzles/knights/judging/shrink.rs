//! Smaller duels. No step takes a duel below the judge's least side, or leaves it without a knight or a command.

use std::ops::Range;

use crate::{
    puzzles::{
        judging::shrink::{ShrinkPass, clearing, cut, pass, row_and_col, spans},
        knights::{
            JUDGE_SIDES,
            duel::{Command, Duel, EMPTY, Knight, TRAP, WALL},
            reference::{Game, Outcome},
        },
    },
    text::Cell,
};

/// Only in a duel of at most this many commands is each one also tried on a knight further along its chain.
const MAX_COMMANDS_TO_HAND_ON: usize = 8;

/// In the middle of a large board, at least this many lines are cut at once.
const MIN_BAND_LEN: usize = 4;

pub(super) fn passes(duel: &Duel) -> Vec<ShrinkPass<'_>> {
    let (side, knights, commands) = (duel.side(), duel.knights.len(), duel.commands.len());
    let halvings =
        |most: usize| std::iter::successors(Some(most), |len| Some(len / 2)).take_while(|&len| len > 0);
    let edges = move |len: usize| [0..len, side - len..side];
    let margins = halvings(side / 2).flat_map(move |len| {
        edges(len).into_iter().flat_map(move |rows| edges(len).map(|cols| (rows.clone(), cols)))
    });
    let neighbours = (2..=commands).map(|end| end - 2..end);
    let each_knight =
        move |ways: usize| (0..knights).flat_map(move |knight| (0..ways).map(move |way| (knight, way)));
    // The board stays square, so lines of the other axis go too, at an edge.
    let crossed = move |rows: Range<usize>, cols: Range<usize>| {
        let by_rows = edges(rows.len()).map(|edge| (rows.clone(), edge));
        by_rows.into_iter().chain(edges(cols.len()).map(|edge| (edge, cols.clone())))
    };
    let own_lines = duel.knights.iter().rev().flat_map(move |&Knight { corner, height, width, .. }| {
        crossed(corner.row..corner.row + height, corner.col..corner.col + width)
    });
    let bands = spans(side).filter(|lines| lines.len() >= MIN_BAND_LEN).flat_map(move |lines| {
        [(lines.clone(), lines.clone())].into_iter().chain(crossed(lines.clone(), lines))
    });
    let handed_on =
        (0..commands).filter(move |_| commands <= MAX_COMMANDS_TO_HAND_ON).flat_map(move |command| {
            let pushed = pushed_at(duel, command);
            halvings(pushed.len()).map(move |nth| (command, pushed[nth - 1]))
        });
    vec![
        pass(spans(commands), |span| without_commands(duel, span)),
        pass(handed_on, |(command, knight)| {
            let mut duel = duel.clone();
            duel.commands[command].knight = knight;
            Some(duel)
        }),
        pass(spans(knights), |span| {
            with_knights(duel, |index, knight| (!span.contains(&index)).then_some(knight))
        }),
        pass(halvings(commands.saturating_sub(1)), |count| after(duel, count)),
        pass(margins, |(rows, cols)| without_lines(duel, rows, cols)),
        pass(own_lines, |(rows, cols)| without_lines(duel, rows, cols)),
        pass(bands, |(rows, cols)| without_lines(duel, rows, cols)),
        clearing(&duel.board, &[TRAP, WALL], EMPTY, |board| Some(Duel { board, ..duel.clone() })),
        pass(each_knight(4), |(index, edge)| with_knight(duel, index, |knight| slimmer(knight, edge))),
        pass(each_knight(5), |(index, way)| with_knight(duel, index, |knight| weaker(knight, way))),
        pass(neighbours, |span| without_commands(duel, span)),
        pass(row_and_col(&duel.board), |(rows, cols)| without_lines(duel, rows, cols)),
    ]
}

/// Returns the knights that this command pushes or would push, the nearest first.
fn pushed_at(duel: &Duel, command: usize) -> Vec<usize> {
    let mut game = Game::new(duel);
    match duel.commands[..=command].iter().fold(None, |_, &command| Some(game.obey(command))) {
        Some(Outcome::Moved { chain } | Outcome::Blocked { chain, .. }) => {
            chain[1..].iter().map(|link| link.knight).collect()
        }
        _ => Vec::new(),
    }
}

fn without_commands(duel: &Duel, span: Range<usize>) -> Option<Duel> {
    let mut duel = duel.clone();
    duel.commands.drain(span);
    (!duel.commands.is_empty()).then_some(duel)
}

/// Changes each knight, or drops it and its commands.
fn with_knights(duel: &Duel, change: impl Fn(usize, Knight) -> Option<Knight>) -> Option<Duel> {
    let (mut knights, mut new_index) = (Vec::new(), Vec::new());
    for (index, &knight) in duel.knights.iter().enumerate() {
        let changed = change(index, knight);
        new_index.push(changed.map(|_| knights.len()));
        knights.extend(changed);
    }
    let renumbered = |command: &Command| Some(Command { knight: new_index[command.knight]?, ..*command });
    let commands: Vec<_> = duel.commands.iter().filter_map(renumbered).collect();
    (!commands.is_empty() || duel.commands.is_empty()).then(|| Duel {
        board: duel.board.clone(),
        knights,
        commands,
    })
}

fn with_knight(duel: &Duel, index: usize, change: impl Fn(Knight) -> Option<Knight>) -> Option<Duel> {
    let changed = change(duel.knights[index])?;
    with_knights(duel, |other, knight| Some(if other == index { changed } else { knight }))
}

/// Returns the rest of the duel after this many commands.
pub(super) fn after(duel: &Duel, count: usize) -> Option<Duel> {
    let mut game = Game::new(duel);
    for &command in &duel.commands[..count] {
        game.obey(command);
    }
    with_knights(&without_commands(duel, 0..count)?, |index, _| {
        let health = game.health(index) as u32;
        (health > 0).then_some(Knight { health, ..game.knights[index] })
    })
}

/// Cuts these rows and columns out of the board, and out of the knights that stand in them.
fn without_lines(duel: &Duel, rows: Range<usize>, cols: Range<usize>) -> Option<Duel> {
    let board = cut(&duel.board, &rows, &cols).filter(|board| board.rows >= *JUDGE_SIDES.start())?;
    let squeezed = |start: usize, len: usize, gone: &Range<usize>| {
        let [start, end] = [start, start + len].map(|at| at - (at.clamp(gone.start, gone.end) - gone.start));
        (start < end).then_some((start, end - start))
    };
    let smaller = with_knights(duel, |_, knight| {
        let (row, height) = squeezed(knight.corner.row, knight.height, &rows)?;
        let (col, width) = squeezed(knight.corner.col, knight.width, &cols)?;
        Some(Knight { corner: Cell::new(row, col), height, width, ..knight })
    })?;
    Some(Duel { board, ..smaller })
}

/// Returns the knight without one of its four edges.
fn slimmer(mut knight: Knight, edge: usize) -> Option<Knight> {
    let Knight { corner, height, width, .. } = &mut knight;
    let (start, len) = if edge < 2 { (&mut corner.row, height) } else { (&mut corner.col, width) };
    *start += edge % 2;
    *len -= 1;
    (*len > 0).then_some(knight)
}

fn weaker(knight: Knight, way: usize) -> Option<Knight> {
    let health = [1, 2, knight.health / 2, knight.health.saturating_sub(2), knight.health - 1][way];
    (1..knight.health).contains(&health).then_some(Knight { health, ..knight })
}
