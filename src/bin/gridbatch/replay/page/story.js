// A story is the list of events that name a target: the piece or the cell that the reader has picked.

import { partitionPoint } from "./columns.js";
import { eventText, gaugeSummary, groundName, pieceName, stepName } from "./words.js";

/**
 * @import { Game } from "./game.js"
 * @typedef {{ kind: "piece" | "cell", index: number }} Target
 */

export class Story {
  /** @param {Game} game @param {Target} target */
  constructor(game, target) {
    const { kind, index } = target;
    const { piece, othersOf, others, cellsOf, cells } = game.events;
    const [of, named] = kind === "piece" ? [othersOf, others] : [cellsOf, cells];
    this.game = game;
    this.target = target;
    this.piece = kind === "piece" ? index : undefined;
    this.name = kind === "piece" ? pieceName(game, index) : groundName(game, index);
    /** @type {number[]} */
    this.events = [];
    for (let event = 0; event < game.eventCount; event++) {
      let isNamed = kind === "piece" && piece[event] === index;
      for (let at = of[event]; at < of[event + 1]; at++) isNamed ||= named[at] === index;
      if (isNamed) this.events.push(event);
    }
    /** These events happen to the picked piece. In the others it only has a part. */
    this.ownEvents = new Set(this.events.filter((event) => piece[event] === this.piece));
    // The event in which the piece leaves the board is its own too. A crash names only one of its bots first.
    const exit = this.piece === undefined ? undefined : this.#eventsOf(game.pieces.leaves[this.piece]).at(0);
    if (exit !== undefined) this.ownEvents.add(exit);
  }

  /** @param {Target} target */
  isAbout({ kind, index }) {
    return this.target.kind === kind && this.target.index === index;
  }

  /**
   * Counts the story's events before this one.
   * @param {number} event
   */
  rank(event) {
    return partitionPoint(0, this.events.length, (at) => this.events[at] < event);
  }

  /**
   * Returns the story's events in the latest step so far that has any, or else in its first. Own events come first.
   * @param {number} step
   */
  nearest(step) {
    const { game, events } = this;
    if (events.length === 0) return [];
    return this.#eventsOf(game.stepOf(events[Math.max(0, this.rank(game.steps.events[step + 1]) - 1)]));
  }

  /**
   * Returns the story's events in one step. Own events come first.
   * @param {number} step
   */
  #eventsOf(step) {
    if (step > this.game.lastStep) return [];
    const [first, end] = [step, step + 1].map((it) => this.rank(this.game.steps.events[it]));
    return this.events.slice(first, end).sort((a, b) => +this.ownEvents.has(b) - +this.ownEvents.has(a));
  }

  /**
   * Tells whether the event decides the piece's fate: it happens to the piece, and changes its gauge if it has one.
   * @param {number} event
   */
  isDecisive(event) {
    const { game, piece } = this;
    if (piece === undefined || !this.ownEvents.has(event)) return false;
    return !game.legend.gauge || game.gaugeChanges(piece, game.stepOf(event));
  }

  /** Says in one line what becomes of the picked piece. The text is empty for a cell. */
  fate() {
    const { game, piece } = this;
    if (piece === undefined) return "";
    const leaves = game.pieces.leaves[piece];
    if (leaves === 0) return "It left the board before this page's first step.";
    const [own] = this.ownEvents;
    if (!game.legend.gauge && own !== undefined) {
      return `In ${stepName(game, game.stepOf(own))}, ${eventText(game, own)}.`;
    }
    const end = game.head.skipped + game.lastStep === game.head.length ? "the end" : "this page's last step";
    const stay = leaves > game.lastStep ? `It stays to ${end}.` : `It leaves in ${stepName(game, leaves)}.`;
    return game.legend.gauge ? `${stay} ${gaugeSummary(game, piece)}` : stay;
  }
}

/**
 * Returns all that can be picked at a cell: the pieces within `reach` cells, nearest first, and then the cell itself.
 * A star goes first, since it is all that shows in its cell. A piece counts before it comes, and in the step in
 * which it leaves.
 * @param {Game} game @param {number} cell @param {number} step @param {number} reach @returns {Target[]}
 */
export function targetsAt(game, cell, step, reach) {
  const { row, col } = game.cellBox(cell);
  const near = [];
  for (let piece = 0; piece < game.pieceCount; piece++) {
    const leaves = game.pieces.leaves[piece];
    if (step > leaves || leaves === 0) continue;
    const box = game.box(piece, step);
    const gap = Math.max(0, box.row - row, row - box.row - box.rows + 1, box.col - col, col - box.col - box.cols + 1);
    if (gap <= reach) near.push({ piece, rank: 2 * gap + +(step === leaves) });
  }
  near.sort((a, b) => a.rank - b.rank);
  /** @type {Target[]} */
  const pieces = near.map(({ piece }) => ({ kind: "piece", index: piece }));
  /** @type {Target} */
  const ground = { kind: "cell", index: cell };
  return cell === game.star ? [ground, ...pieces] : [...pieces, ground];
}
