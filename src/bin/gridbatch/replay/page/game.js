// Holds the recorded game, and says where everything is after a step. It follows the record and knows no rule.
//
// Pieces, events and steps are numbered from 0 in the record. A cell is its place in reading order.

import { partitionPoint } from "./columns.js";

/**
 * @typedef {{ name: string, shape: string, tone: string }} Look
 * @typedef {{ looks: Look[], score: string, gauge: string | null, lettered: boolean }} Legend
 * @typedef {{ row: number, col: number, rows: number, cols: number }} Box
 * @typedef {object} Head
 * @property {string} title
 * @property {number} rows
 * @property {number} cols
 * @property {number} focus A board that is too thin to show whole opens at this cell.
 * @property {Legend} legend
 * @property {number} skipped This many steps of the game lie before the record.
 * @property {number | null} length The whole game has this many steps, or null if that is not known.
 * @property {number} opening The page opens at this step of the game.
 */

const NEVER = 2 ** 31 - 1;

export class Game {
  /** @param {import("./columns.js").Columns} data */
  constructor(data) {
    /** @type {Head} */
    this.head = JSON.parse(data.text());
    this.rows = this.head.rows;
    this.cols = this.head.cols;
    this.legend = this.head.legend;
    this.ground = { first: data.bytes(), paint: data.bytes(), paintedIn: data.numbers() };
    this.pieces = {
      look: data.numbers(),
      start: data.differences(),
      rows: data.numbers(),
      cols: data.numbers(),
      comes: data.differences(),
      leaves: data.numbers(),
    };
    this.legs = {
      of: data.starts(),
      first: data.numbers(),
      interval: data.numbers(),
      moves: data.numbers(),
      down: data.numbers(),
      right: data.numbers(),
    };
    this.readings = { of: data.starts(), step: data.differences(), value: data.differences() };
    this.steps = {
      title: data.text().split("\n"),
      score: data.differences(Float64Array),
      untold: data.numbers(),
      events: data.starts(),
    };
    this.phrases = data.text().split("\n");
    this.events = {
      phrase: data.numbers(),
      piece: data.differences(),
      othersOf: data.starts(),
      others: data.numbers(),
      cellsOf: data.starts(),
      cells: data.numbers(),
    };
    /** This is the cell that shows a star, or -1 if none does. */
    this.star = this.ground.first.indexOf(this.legend.looks.findIndex((look) => look.shape === "star"));
    this.lastStep = this.steps.title.length - 1;
    this.pieceCount = this.pieces.look.length;
    this.eventCount = this.events.phrase.length;
    this.untold = [...this.steps.untold].reduce((sum, count) => sum + count);
    this.legStarts = new Int32Array(this.legs.first.length);
    this.#decodeLegs();
    this.#decodeEvents();
  }

  /** The record counts the start of each leg, and the step in which a piece leaves, from its previous move. */
  #decodeLegs() {
    const { pieces, legs } = this;
    for (let piece = 0; piece < this.pieceCount; piece++) {
      let step = pieces.comes[piece];
      let cell = pieces.start[piece];
      for (let leg = legs.of[piece]; leg < legs.of[piece + 1]; leg++) {
        legs.first[leg] += step;
        this.legStarts[leg] = cell;
        step = legs.first[leg] + (legs.moves[leg] - 1) * legs.interval[leg];
        cell += legs.moves[leg] * (legs.down[leg] * this.cols + legs.right[leg]);
      }
      pieces.leaves[piece] = pieces.leaves[piece] ? step + pieces.leaves[piece] - 1 : NEVER;
    }
  }

  /** The record counts an event's other pieces from its first, and its cells from where that one stands. */
  #decodeEvents() {
    const { piece, othersOf, others, cellsOf, cells } = this.events;
    for (let step = 0; step <= this.lastStep; step++) {
      for (let event = this.steps.events[step]; event < this.steps.events[step + 1]; event++) {
        const origin = this.position(piece[event], step);
        for (let at = othersOf[event]; at < othersOf[event + 1]; at++) others[at] += piece[event];
        for (let at = cellsOf[event]; at < cellsOf[event + 1]; at++) cells[at] += origin;
      }
    }
  }

  /** @param {number} cell @param {number} step */
  groundLook(cell, step) {
    const { first, paint, paintedIn } = this.ground;
    return paintedIn[cell] > 0 && paintedIn[cell] <= step ? paint[cell] : first[cell];
  }

  /** @param {number} piece */
  lookOf(piece) {
    return this.legend.looks[this.pieces.look[piece]];
  }

  /** @param {number} piece @param {number} step */
  isOnBoard(piece, step) {
    return this.pieces.comes[piece] <= step && step < this.pieces.leaves[piece];
  }

  /**
   * Returns the cell of the piece's top left corner after the step.
   * @param {number} piece @param {number} step
   */
  position(piece, step) {
    const { of, first, interval, moves, down, right } = this.legs;
    // This runs for every piece of every frame, so the search is written out.
    let leg = of[piece] - 1;
    for (let later = of[piece + 1]; leg + 1 < later; ) {
      const middle = (leg + later) >> 1;
      if (first[middle] <= step) leg = middle;
      else later = middle;
    }
    if (leg < of[piece]) return this.pieces.start[piece];
    const made = Math.min(moves[leg], Math.floor((step - first[leg]) / interval[leg]) + 1);
    return this.legStarts[leg] + made * (down[leg] * this.cols + right[leg]);
  }

  /**
   * Returns the cells where the piece starts, turns and ends between two steps.
   * @param {number} piece @param {number} from @param {number} to
   */
  path(piece, from, to) {
    const { of, first } = this.legs;
    const [start, end] = [from, to].map((step) =>
      partitionPoint(of[piece], of[piece + 1], (leg) => first[leg] <= step),
    );
    return [this.position(piece, from), ...this.legStarts.subarray(start, end), this.position(piece, to)];
  }

  /** @param {number} cell @returns {Box} */
  cellBox(cell, rows = 1, cols = 1) {
    return { row: Math.floor(cell / this.cols), col: cell % this.cols, rows, cols };
  }

  /** @param {number} piece @param {number} step */
  box(piece, step) {
    return this.cellBox(this.position(piece, step), this.pieces.rows[piece], this.pieces.cols[piece]);
  }

  /** @param {number} piece @param {number} step */
  gauge(piece, step) {
    const { of, step: set, value } = this.readings;
    return value[partitionPoint(of[piece] + 1, of[piece + 1], (at) => set[at] <= step) - 1];
  }

  /** @param {number} piece @param {number} step */
  gaugeChanges(piece, step) {
    return this.gauge(piece, step) !== this.gauge(piece, step - 1);
  }

  /** @param {number} event */
  stepOf(event) {
    return partitionPoint(0, this.lastStep, (step) => this.steps.events[step + 1] <= event);
  }

  /**
   * Returns the pieces that the event names. It happens to the first of them.
   * @param {number} event
   */
  piecesOf(event) {
    const { piece, othersOf, others } = this.events;
    return [piece[event], ...others.subarray(othersOf[event], othersOf[event + 1])];
  }

  /** @param {number} event */
  cellsOf(event) {
    const { cellsOf, cells } = this.events;
    return cells.subarray(cellsOf[event], cellsOf[event + 1]);
  }
}
