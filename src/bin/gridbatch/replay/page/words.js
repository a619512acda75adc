// Puts cells, pieces and events into words. `events.rs` lists the placeholders of a phrase.

import { partitionPoint } from "./columns.js";

/** @import { Game } from "./game.js" */

/** @param {number} count */
export const formatCount = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} col @returns {string} */
const letters = (col) => (col < 26 ? "" : letters(Math.floor(col / 26) - 1)) + String.fromCharCode(65 + (col % 26));

/** @param {Game} game @param {number} col */
export const columnName = (game, col) => (game.legend.lettered ? letters(col) : `${col + 1}`);

/** @param {Game} game @param {number} cell */
export function cellName(game, cell) {
  const { row, col } = game.cellBox(cell);
  return game.legend.lettered ? `${letters(col)}${row + 1}` : `row ${row + 1}, column ${col + 1}`;
}

/** @param {Game} game @param {number} cell */
export function groundName(game, cell) {
  const what = cell === game.star ? `${game.legend.looks[game.ground.first[cell]].name} at` : "cell";
  return `${what} ${cellName(game, cell)}`;
}

/** @param {Game} game @param {number} piece @param {number} step */
function ends(game, piece, step) {
  const first = game.position(piece, step);
  const last = first + (game.pieces.rows[piece] - 1) * game.cols + game.pieces.cols[piece] - 1;
  return `${cellName(game, first)}-${cellName(game, last)}`;
}

/** @param {Game} game @param {number} piece */
export function pieceName(game, piece) {
  const { name } = game.lookOf(piece);
  if (game.legend.gauge) return `${name} ${piece + 1}`;
  if (game.pieces.rows[piece] * game.pieces.cols[piece] > 1) return `${name} ${ends(game, piece, 0)}`;
  return `${name} that starts at ${cellName(game, game.pieces.start[piece])}`;
}

/** @param {Game} game @param {number} step */
export const stepName = (game, step) => `step ${game.head.skipped + step}`;

/**
 * Says how a piece's gauge changes over the page's steps. Gauges only fall.
 * @param {Game} game @param {number} piece
 */
export function gaugeSummary(game, piece) {
  const [before, after] = [0, game.lastStep].map((step) => game.gauge(piece, step));
  const subject = `${game.head.skipped > 0 ? "On this page its" : "Its"} ${game.legend.gauge}`;
  if (before === after) return `${subject} stays at ${before}.`;
  const first = partitionPoint(0, game.lastStep, (step) => game.gauge(piece, step) === before);
  const when = game.gauge(piece, first) === after ? "in" : "first in";
  return `${subject} falls from ${before} to ${after}, ${when} ${stepName(game, first)}.`;
}

/** @param {Game} game @param {number} event */
export function eventText(game, event) {
  const step = game.stepOf(event);
  const pieces = game.piecesOf(event);
  let [next, nextCell] = [0, 0];
  /** @type {Record<string, () => string>} */
  const placeholders = {
    number: () => `${pieces[next++] + 1}`,
    from: () => cellName(game, game.position(pieces[next++], step - 1)),
    ends: () => ends(game, pieces[next++], step),
    gauge: () => `${game.gauge(pieces[0], step)}`,
    cell: () => cellName(game, game.cellsOf(event)[nextCell++]),
  };
  return game.phrases[game.events.phrase[event]].replace(/\{(\w+)\}/g, (_, placeholder) => placeholders[placeholder]());
}

/**
 * Says what part of the game the page lacks. The text is empty if the page has it all.
 * @param {Game} game
 */
export function omissionNotice({ head: { skipped, length }, lastStep, eventCount, untold }) {
  const sentences = [];
  if (skipped > 0 || length !== lastStep) {
    const steps = `${formatCount(skipped)} to ${formatCount(skipped + lastStep)}${length ? ` of ${formatCount(length)}` : ""}`;
    sentences.push(`The game is too long for one page. This one holds steps ${steps}; --step K makes one with step K.`);
  }
  if (untold > 0)
    sentences.push(`The page has room for ${counted(eventCount, "event")}, and leaves out ${formatCount(untold)}.`);
  return sentences.join(" ");
}
