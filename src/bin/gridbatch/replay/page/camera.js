// Tracks which part of the board is visible, and at what scale. A resize keeps the middle of the view in place.

import { clamp } from "./columns.js";

/** @import { Box, Game } from "./game.js" */

/** The rulers and the buttons take this many pixels at the canvas's edges. */
export const MARGIN = { left: 36, top: 24, right: 56, bottom: 10 };

/** A scale is the side of a cell in pixels. */
const [LEGIBLE_SCALE, REVEAL_SCALE, MAX_FIT_SCALE, MAX_SCALE] = [7, 26, 96, 192];

/** This many cells stay visible round a piece that the camera follows or zooms on. */
const FOLLOW_MARGIN_CELLS = 2;

/** No side of the board is drawn thinner than this. */
export const MIN_BOARD_PX = 4;

export class Camera {
  width = 0;
  height = 0;
  /** A scale is the side of a cell in pixels. */
  scale = 1;
  /** This point of the board, measured in cells, is in the middle of the view. */
  row = 0;
  col = 0;
  /** This is true until the view that `fit` made is changed. */
  isFitted = true;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  get viewport() {
    const { left, top, right, bottom } = MARGIN;
    return { width: Math.max(1, this.width - left - right), height: Math.max(1, this.height - top - bottom) };
  }

  get middle() {
    return { x: MARGIN.left + this.viewport.width / 2, y: MARGIN.top + this.viewport.height / 2 };
  }

  /** `left` and `top` give the place of the board's corner on the canvas. */
  get left() {
    return this.middle.x - this.col * this.scale;
  }

  get top() {
    return this.middle.y - this.row * this.scale;
  }

  /**
   * Returns the cells that are on the canvas.
   * @returns {Box}
   */
  get visible() {
    const { game, scale, left, top } = this;
    const [row, col] = [Math.max(0, Math.floor(-top / scale)), Math.max(0, Math.floor(-left / scale))];
    const rows = Math.min(game.rows, Math.ceil((this.height - top) / scale)) - row;
    return { row, col, rows, cols: Math.min(game.cols, Math.ceil((this.width - left) / scale)) - col };
  }

  /** Tells whether one cell is large enough to be made out. */
  get isLegible() {
    return this.scale >= LEGIBLE_SCALE;
  }

  /** Tells whether cells are drawn as shapes. They are if they are large, or few. */
  get isClose() {
    return this.isLegible || (this.scale >= 3 && this.game.rows * this.game.cols <= 10_000);
  }

  /** @param {{ rows: number, cols: number }} size */
  #scaleFor({ rows, cols }) {
    return Math.min(this.viewport.width / cols, this.viewport.height / rows, MAX_FIT_SCALE);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    [this.width, this.height] = [width, height];
    if (this.isFitted) this.fit();
  }

  fit() {
    [this.row, this.col] = [this.game.rows / 2, this.game.cols / 2];
    this.scale = this.#scaleFor(this.game);
    this.isFitted = true;
  }

  /** Shows the whole board, or the place of the action if the whole board would be too thin to see. */
  reset() {
    const { game } = this;
    this.fit();
    if (Math.min(game.rows, game.cols) * this.scale < MIN_BOARD_PX) this.reveal(game.cellBox(game.head.focus));
  }

  /**
   * Moves the board by this many pixels. Some of it stays in the middle.
   * @param {number} x @param {number} y
   */
  pan(x, y) {
    this.col = clamp(this.col - x / this.scale, 0, this.game.cols);
    this.row = clamp(this.row - y / this.scale, 0, this.game.rows);
    this.isFitted = false;
  }

  /**
   * Zooms round the point at `x` and `y`, which stays where it is.
   * @param {number} factor
   */
  zoom(factor, { x, y } = this.middle) {
    const before = this.scale;
    this.scale = clamp(before * factor, this.#scaleFor(this.game) / 2, MAX_SCALE);
    const shift = 1 - this.scale / before;
    this.pan((x - this.middle.x) * shift, (y - this.middle.y) * shift);
  }

  /**
   * Zooms round the box and keeps it in view. If there is none, or the reader has looked away, the middle stays.
   * @param {number} factor @param {Box} [box]
   */
  zoomOn(factor, box) {
    if (!box || !overlaps(box, this.visible)) return this.zoom(factor);
    const [row, col] = [box.row + box.rows / 2, box.col + box.cols / 2];
    this.zoom(factor, { x: this.left + col * this.scale, y: this.top + row * this.scale });
    this.#keepInView(box);
  }

  /**
   * Comes close enough to see the box, unless it can be seen already.
   * @param {Box} box
   */
  reveal(box) {
    if (this.isClose && this.#contains(box)) return;
    this.scale = Math.min(this.isClose ? this.scale : REVEAL_SCALE, this.#scaleFor(box));
    this.#centreOn(box);
  }

  /**
   * Keeps a piece that moves in sight, at the same scale. If the reader has looked away from it, the view stays.
   * @param {Box} from @param {Box} to
   */
  follow(from, to) {
    if ((from.row === to.row && from.col === to.col) || !overlaps(from, this.visible)) return;
    this.#keepInView(to);
  }

  /** @param {Box} box */
  #keepInView(box) {
    const [row, col] = [box.row, box.col].map((line) => Math.max(0, line - FOLLOW_MARGIN_CELLS));
    const rows = Math.min(this.game.rows, box.row + box.rows + FOLLOW_MARGIN_CELLS) - row;
    const cols = Math.min(this.game.cols, box.col + box.cols + FOLLOW_MARGIN_CELLS) - col;
    if (!this.#contains({ row, col, rows, cols })) this.#centreOn(box);
  }

  /** @param {Box} box */
  #contains({ row, col, rows, cols }) {
    const { viewport, scale } = this;
    const containsRows = (Math.abs(2 * (row - this.row) + rows) + rows) * scale <= viewport.height + 1;
    return containsRows && (Math.abs(2 * (col - this.col) + cols) + cols) * scale <= viewport.width + 1;
  }

  /** @param {Box} box */
  #centreOn({ row, col, rows, cols }) {
    [this.row, this.col, this.isFitted] = [row + rows / 2, col + cols / 2, false];
  }

  /**
   * Returns the cell at a point of the canvas, if there is one.
   * @param {{ x: number, y: number }} point
   */
  cellAt({ x, y }) {
    const { rows, cols } = this.game;
    const [row, col] = [(y - this.top) / this.scale, (x - this.left) / this.scale];
    if (row < 0 || row > rows || col < 0 || col > cols) return undefined;
    return Math.min(rows - 1, Math.floor(row)) * cols + Math.min(cols - 1, Math.floor(col));
  }
}

/** @param {Box} a @param {Box} b */
export const overlaps = (a, b) =>
  a.row < b.row + b.rows && b.row < a.row + a.rows && a.col < b.col + b.cols && b.col < a.col + a.cols;

/**
 * Returns the smallest box that contains all the boxes.
 * @param {Box[]} boxes
 */
export const boundingBox = (boxes) =>
  boxes.reduce((a, b) => {
    const [row, col] = [Math.min(a.row, b.row), Math.min(a.col, b.col)];
    const rows = Math.max(a.row + a.rows, b.row + b.rows) - row;
    return { row, col, rows, cols: Math.max(a.col + a.cols, b.col + b.cols) - col };
  });
