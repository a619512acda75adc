// Marks on the board what events name, and what the reader has picked.
//
// A solid frame is a piece as it stands now, and a dashed one is a piece where it was, or will be, in an event.
// The marks of an event in another step are pale.

import { overlaps } from "./camera.js";
import { themeColour } from "./dom.js";
import { PiecePainter, tint } from "./shapes.js";

/**
 * @import { Box } from "./game.js"
 * @typedef {{ target: import("./story.js").Target, events: number[] }} Selection
 */

/** With nothing picked, at most this many events of a step are marked. When zoomed out, many would hide the board. */
const [MAX_EVENTS_CLOSE, MAX_EVENTS_FAR] = [2000, 8];

/** When zoomed out, a frame is at least this wide. */
const MIN_FRAME_PX = 8;

/** The marks of another step have this opacity. */
const PALE_OPACITY = 0.4;

export class Marks {
  /**
   * @param {CanvasRenderingContext2D} ctx Its unit is one cell.
   * @param {import("./camera.js").Camera} camera @param {number} step
   */
  constructor(ctx, camera, step) {
    this.ctx = ctx;
    this.game = camera.game;
    this.scale = camera.scale;
    this.visible = camera.visible;
    this.isClose = camera.isClose;
    this.step = step;
    this.painter = new PiecePainter(ctx, this.game, this.scale);
    this.colours = {
      plain: themeColour("soft"),
      picked: themeColour("picked"),
      other: themeColour("other"),
      cell: themeColour("cell"),
    };
  }

  /** With nothing picked, marks the cells of the step's events, and the pieces in them that leave or have a number. */
  ofStep() {
    const { game, step, colours } = this;
    let left = this.isClose ? MAX_EVENTS_CLOSE : MAX_EVENTS_FAR;
    for (let event = game.steps.events[step]; event < game.steps.events[step + 1] && left > 0; event++) {
      if (!overlaps(game.box(game.events.piece[event], step), this.visible)) continue;
      left--;
      for (const piece of game.piecesOf(event)) {
        if (game.legend.gauge) this.#piece(piece, step, colours.other, 2);
        else if (!game.isOnBoard(piece, step)) this.#path(piece, step - 1, step, colours.plain);
      }
      this.#cells(event);
    }
  }

  /** @param {Selection} selection */
  ofSelection({ target, events }) {
    const { game, step, colours, ctx } = this;
    const picked = target.kind === "piece" ? target.index : undefined;
    const eventStep = events.length > 0 ? game.stepOf(events[0]) : step;
    if (picked !== undefined) this.#path(picked, 0, Math.max(step, eventStep), colours.picked, true);
    ctx.globalAlpha = eventStep === step ? 1 : PALE_OPACITY;
    for (const piece of new Set(events.flatMap((event) => game.piecesOf(event)))) {
      if (piece === picked) continue;
      if (eventStep > step) this.#futurePath(piece, eventStep, colours.other);
      this.#piece(piece, eventStep, colours.other, 3);
    }
    if (picked !== undefined) this.#piece(picked, eventStep, colours.picked, 3);
    for (const event of events) this.#cells(event);
    ctx.globalAlpha = 1;

    if (picked === undefined) this.#frame(game.cellBox(target.index), colours.picked, 3);
    else if (game.isOnBoard(picked, step)) this.#frame(game.box(picked, step), colours.picked, 3);
  }

  /**
   * Marks the piece where it stands now, and its path up to a later step.
   * @param {number} piece @param {number} eventStep @param {string} colour
   */
  #futurePath(piece, eventStep, colour) {
    const { game, step } = this;
    if (game.isOnBoard(piece, step)) this.#frame(game.box(piece, step), colour, 3);
    this.#path(piece, step, eventStep, colour, true);
  }

  /** @param {number} event */
  #cells(event) {
    for (const cell of this.game.cellsOf(event)) {
      const box = this.game.cellBox(cell);
      if (!overlaps(box, this.visible)) continue;
      this.#frame(box, this.colours.cell, 2);
      tint(this.ctx, 0.22);
    }
  }

  /**
   * Marks a piece where it stands after `eventStep`, and its move in that step.
   * @param {number} piece @param {number} eventStep @param {string} colour @param {number} lineWidth
   */
  #piece(piece, eventStep, colour, lineWidth) {
    const { game, step, ctx } = this;
    const box = game.box(piece, eventStep);
    if (!overlaps(box, this.visible)) return;
    const isThere = game.isOnBoard(piece, step) && game.position(piece, step) === game.position(piece, eventStep);
    if (!isThere) {
      this.painter.draw(piece, box, 0.4);
      ctx.setLineDash([6 / this.scale, 4 / this.scale]);
    }
    this.#frame(box, colour, lineWidth);
    ctx.setLineDash([]);
    this.#arrow(game.box(piece, eventStep - 1), box, colour);
  }

  /** @param {Box} box @param {string} colour @param {number} lineWidth It is in pixels. */
  #frame({ row, col, rows, cols }, colour, lineWidth) {
    const { ctx, scale, colours } = this;
    // Frames of different kinds lie inside each other, so that none hides another.
    const inset = colour === colours.cell ? 0.14 : colour === colours.other ? -1.5 / scale : 0;
    const [height, width] = [rows, cols].map((side) =>
      this.isClose ? side - 2 * inset : Math.max(side, MIN_FRAME_PX / scale),
    );
    ctx.fillStyle = ctx.strokeStyle = colour;
    ctx.lineWidth = (scale < 10 ? lineWidth - 1 : lineWidth) / scale;
    ctx.beginPath();
    ctx.roundRect(col + (cols - width) / 2, row + (rows - height) / 2, width, height, 0.2);
    ctx.stroke();
  }

  /**
   * Draws an arrow head on the piece's rear edge.
   * @param {Box} from @param {Box} to @param {string} colour
   */
  #arrow(from, to, colour) {
    const [down, right] = [to.row - from.row, to.col - from.col];
    if (down === 0 && right === 0) return;
    const { ctx, scale } = this;
    const size = Math.min(0.3, 12 / scale) + 2 / scale;
    ctx.save();
    ctx.translate(to.col + (to.cols * (1 - right)) / 2, to.row + (to.rows * (1 - down)) / 2);
    ctx.rotate(Math.atan2(down, right));
    ctx.scale(size, size);
    Object.assign(ctx, { fillStyle: colour, strokeStyle: this.painter.halo, lineWidth: 0.3, lineJoin: "round" });
    const head = new Path2D("M.9 0-.7-.9-.3 0-.7.9z");
    ctx.stroke(head);
    ctx.fill(head);
    ctx.restore();
  }

  /**
   * Draws a line through the middle of each place where the piece stands between two steps.
   * @param {number} piece @param {number} from @param {number} to @param {string} colour
   */
  #path(piece, from, to, colour, isDotted = false) {
    const { ctx, game, scale } = this;
    ctx.save();
    Object.assign(ctx, { strokeStyle: colour, lineWidth: 2 / scale, lineJoin: "round" });
    ctx.globalAlpha *= 0.75;
    if (isDotted) ctx.setLineDash([2 / scale, 3 / scale]);
    ctx.translate(game.pieces.cols[piece] / 2, game.pieces.rows[piece] / 2);
    ctx.beginPath();
    for (const cell of game.path(piece, from, to)) ctx.lineTo(cell % game.cols, Math.floor(cell / game.cols));
    ctx.stroke();
    ctx.restore();
  }
}
