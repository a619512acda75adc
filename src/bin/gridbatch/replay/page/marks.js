// Marks on the board what events name, and what the reader has picked.
//
// A solid frame is a piece as it stands now, and a dashed one is a piece where it was, or will be, in an event.
// The marks of an event in another step are pale, and carry that step's number.

import { MARGIN, overlap } from "./camera.js";
import { clamp } from "./columns.js";
import { colour } from "./dom.js";
import { PiecePainter, tint } from "./shapes.js";

/**
 * @import { Box } from "./game.js"
 * @typedef {{ subject: import("./story.js").Subject, events: number[] }} Selection
 */

/** The most events of a step that are marked unasked. From afar, many would hide the board. */
const [MOST_FROM_NEAR, MOST_FROM_AFAR] = [2000, 8];

/** From afar, a frame is at least so many pixels wide. */
const SMALLEST_FRAME = 8;

/** The strength of another step's marks. */
const PALE = 0.4;

export class Marks {
  /**
   * @param {CanvasRenderingContext2D} pen In cells. @param {import("./camera.js").Camera} camera @param {number} step
   */
  constructor(pen, camera, step) {
    this.pen = pen;
    this.camera = camera;
    this.game = camera.game;
    this.scale = camera.scale;
    this.sight = camera.sight;
    this.isClose = camera.isClose;
    this.step = step;
    this.painter = new PiecePainter(pen, this.game, this.scale);
    this.inks = { plain: colour("soft"), picked: colour("picked"), other: colour("other"), cell: colour("cell") };
  }

  /** With nothing picked: the cells of the step's events, the pieces that leave, and all that have a number. */
  ofStep() {
    const { game, step, inks } = this;
    let left = this.isClose ? MOST_FROM_NEAR : MOST_FROM_AFAR;
    for (let event = game.steps.events[step]; event < game.steps.events[step + 1] && left > 0; event++) {
      if (!overlap(game.box(game.events.piece[event], step), this.sight)) continue;
      left--;
      for (const piece of game.piecesOf(event)) {
        if (game.legend.gauge) this.#piece(piece, step, inks.other, 2);
        else if (!game.isOnBoard(piece, step)) this.#way(piece, step - 1, step, inks.plain);
      }
      this.#cells(event);
    }
  }

  /** @param {Selection} selection */
  ofSelection({ subject, events }) {
    const { game, step, inks, pen } = this;
    const picked = subject.kind === "piece" ? subject.index : undefined;
    const then = events.length > 0 ? game.stepOf(events[0]) : step;
    if (picked !== undefined) this.#way(picked, 0, Math.max(step, then), inks.picked, true);
    pen.globalAlpha = then === step ? 1 : PALE;
    for (const piece of new Set(events.flatMap((event) => game.piecesOf(event)))) {
      if (piece === picked) continue;
      if (then > step) this.#wayAhead(piece, then, inks.other);
      this.#piece(piece, then, inks.other, 3);
    }
    if (picked !== undefined) this.#piece(picked, then, inks.picked, 3);
    for (const event of events) this.#cells(event);
    pen.globalAlpha = 1;

    const place = picked === undefined ? game.cellBox(subject.index) : game.box(picked, then);
    if (picked === undefined) this.#frame(place, inks.picked, 3);
    else if (game.isOnBoard(picked, step)) this.#frame(game.box(picked, step), inks.picked, 3);
    if (then !== step) this.#label(place, `${then < step ? "earlier" : "later"}: step ${game.head.skipped + then}`);
  }

  /**
   * Above the box, or below it where the ruler is in the way.
   * @param {Box} box @param {string} text
   */
  #label(box, text) {
    const { pen, scale, camera } = this;
    if (!overlap(box, this.sight)) return;
    pen.save();
    pen.scale(1 / scale, 1 / scale);
    Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    const half = pen.measureText(text).width / 2 + 4;
    const [left, top] = [Math.max(0, MARGIN.left - camera.left), Math.max(0, MARGIN.top - camera.top)];
    const x = clamp((box.col + box.cols / 2) * scale, left + half, camera.width - camera.left - half);
    const y = box.row * scale - 22 >= top ? box.row * scale - 14 : (box.row + box.rows) * scale + 14;
    pen.fillStyle = this.inks.plain;
    pen.beginPath();
    pen.roundRect(x - half, y - 8, 2 * half, 16, 4);
    pen.fill();
    pen.fillStyle = this.painter.halo;
    pen.fillText(text, x, y + 1);
    pen.restore();
  }

  /**
   * The piece where it stands now, and its way to where a later step leaves it.
   * @param {number} piece @param {number} then @param {string} ink
   */
  #wayAhead(piece, then, ink) {
    const { game, step } = this;
    if (game.isOnBoard(piece, step)) this.#frame(game.box(piece, step), ink, 3);
    this.#way(piece, step, then, ink, true);
  }

  /** @param {number} event */
  #cells(event) {
    for (const cell of this.game.cellsOf(event)) {
      const box = this.game.cellBox(cell);
      if (!overlap(box, this.sight)) continue;
      this.#frame(box, this.inks.cell, 2);
      tint(this.pen, 0.22);
    }
  }

  /**
   * A piece as step `then` leaves it, with its move in that step.
   * @param {number} piece @param {number} then @param {string} ink @param {number} width
   */
  #piece(piece, then, ink, width) {
    const { game, step, pen } = this;
    const box = game.box(piece, then);
    if (!overlap(box, this.sight)) return;
    const isThere = game.isOnBoard(piece, step) && game.position(piece, step) === game.position(piece, then);
    if (!isThere) {
      this.painter.draw(piece, box, 0.4);
      pen.setLineDash([6 / this.scale, 4 / this.scale]);
    }
    this.#frame(box, ink, width);
    pen.setLineDash([]);
    this.#arrow(game.box(piece, then - 1), box, ink);
  }

  /** @param {Box} box @param {string} ink @param {number} width In pixels. */
  #frame({ row, col, rows, cols }, ink, width) {
    const { pen, scale, inks } = this;
    // Frames of different kinds lie inside each other, so that none hides another.
    const inset = ink === inks.cell ? 0.14 : ink === inks.other ? -1.5 / scale : 0;
    const [high, wide] = [rows, cols].map((side) =>
      this.isClose ? side - 2 * inset : Math.max(side, SMALLEST_FRAME / scale),
    );
    pen.fillStyle = pen.strokeStyle = ink;
    pen.lineWidth = (scale < 10 ? width - 1 : width) / scale;
    pen.beginPath();
    pen.roundRect(col + (cols - wide) / 2, row + (rows - high) / 2, wide, high, 0.2);
    pen.stroke();
  }

  /**
   * A head on the edge that the piece has left behind it.
   * @param {Box} from @param {Box} to @param {string} ink
   */
  #arrow(from, to, ink) {
    const [down, right] = [to.row - from.row, to.col - from.col];
    if (down === 0 && right === 0) return;
    const { pen, scale } = this;
    const size = Math.min(0.3, 12 / scale) + 2 / scale;
    pen.save();
    pen.translate(to.col + (to.cols * (1 - right)) / 2, to.row + (to.rows * (1 - down)) / 2);
    pen.rotate(Math.atan2(down, right));
    pen.scale(size, size);
    Object.assign(pen, { fillStyle: ink, strokeStyle: this.painter.halo, lineWidth: 0.3, lineJoin: "round" });
    const head = new Path2D("M.9 0-.7-.9-.3 0-.7.9z");
    pen.stroke(head);
    pen.fill(head);
    pen.restore();
  }

  /**
   * A line through the middles of the piece's places.
   * @param {number} piece @param {number} from @param {number} to @param {string} ink
   */
  #way(piece, from, to, ink, isDotted = false) {
    const { pen, game, scale } = this;
    pen.save();
    Object.assign(pen, { strokeStyle: ink, lineWidth: 2 / scale, lineJoin: "round" });
    pen.globalAlpha *= 0.75;
    if (isDotted) pen.setLineDash([2 / scale, 3 / scale]);
    pen.translate(game.pieces.cols[piece] / 2, game.pieces.rows[piece] / 2);
    pen.beginPath();
    for (const cell of game.way(piece, from, to)) pen.lineTo(cell % game.cols, Math.floor(cell / game.cols));
    pen.stroke();
    pen.restore();
  }
}
