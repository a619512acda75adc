// Draws the board on a canvas: shapes when the cells are large enough, and pixels when they are not.

import { Camera, MARGIN, overlap } from "./camera.js";
import { colour, element, penOf } from "./dom.js";
import { Marks } from "./marks.js";
import { PiecePainter, sprite } from "./shapes.js";
import { columnName } from "./words.js";

/** In pixels: a star from afar, and the thinnest that a board gets. */
const [STAR, THINNEST] = [20, 4];

export class Board {
  step = 0;
  /** From 0, the step before, to 1. */
  progress = 1;
  /** @type {import("./marks.js").Selection | undefined} */
  selection;

  /** @param {HTMLCanvasElement} canvas @param {import("./game.js").Game} game */
  constructor(canvas, game) {
    this.canvas = canvas;
    this.game = game;
    this.pen = penOf(canvas);
    this.camera = new Camera(game);
    this.camera.resize(canvas.clientWidth, canvas.clientHeight);
    if (Math.min(game.rows, game.cols) * this.camera.scale < THINNEST) this.camera.visit(game.cellBox(game.head.focus));
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  draw() {
    const { canvas, pen, game, camera, selection } = this;
    camera.resize(canvas.clientWidth, canvas.clientHeight);
    [canvas.width, canvas.height] = [camera.width * devicePixelRatio, camera.height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);

    pen.save();
    pen.translate(camera.left, camera.top);
    pen.scale(camera.scale, camera.scale);
    pen.fillStyle = colour("board");
    pen.fillRect(0, 0, game.cols, game.rows);
    if (camera.isClose) {
      this.#drawGround();
      this.#drawPieces();
    } else {
      this.#drawPixels();
    }
    if (this.#hasLargeStar) this.#drawStar();
    if (this.progress === 1) {
      const marks = new Marks(pen, camera, this.step);
      if (selection) marks.ofSelection(selection);
      else marks.ofStep();
    }
    pen.restore();
    this.#drawRulers();
  }

  /**
   * The cell that shows at a point of the canvas, if any does. From afar a star hides the cells round its own.
   * @param {{ x: number, y: number }} point
   */
  cellAt(point) {
    const { game, camera } = this;
    const { row, col } = game.cellBox(game.star);
    const [x, y] = [camera.left + (col + 0.5) * camera.scale, camera.top + (row + 0.5) * camera.scale];
    return this.#hasLargeStar && Math.hypot(point.x - x, point.y - y) <= STAR / 2 ? game.star : camera.cellAt(point);
  }

  /** A pixel of the image is one cell, or a square of them where the screen could not show more. */
  #drawPixels() {
    const { game, step, pen, camera } = this;
    const { looks } = game.legend;
    const { sight, scale } = camera;
    const stride = Math.max(1, Math.floor(1 / (scale * devicePixelRatio)));
    const [wide, high] = [Math.ceil(sight.cols / stride), Math.ceil(sight.rows / stride)];
    if (wide <= 0 || high <= 0) return;
    const image = new ImageData(wide, high);
    const pixels = new Uint32Array(image.data.buffer);
    const inks = looks.map((look) => (look.shape === "bare" ? 0 : pixelOf(colour(look.tone))));
    for (let y = 0; y < high; y++) {
      const first = (sight.row + y * stride) * game.cols + sight.col;
      for (let x = 0; x < wide; x++) pixels[y * wide + x] = inks[game.groundLook(first + x * stride, step)];
    }

    // A lone pixel is hard to see, so where there is room a piece gets several.
    const least = game.pieceCount * 50 < game.rows * game.cols ? 2.5 / scale : 1;
    const isDrawn = looks.map((look) => look.shape !== "outline");
    for (let piece = 0; piece < game.pieceCount; piece++) {
      const look = game.pieces.look[piece];
      if (!isDrawn[look] || !game.isOnBoard(piece, step)) continue;
      const box = game.box(piece, step);
      const [top, left] = [(box.row - sight.row) / stride, (box.col - sight.col) / stride];
      const bottom = Math.min(high, top + Math.max(box.rows, least) / stride);
      const right = Math.min(wide, left + Math.max(box.cols, least) / stride);
      for (let y = Math.max(0, Math.floor(top)); y < bottom; y++) {
        for (let x = Math.max(0, Math.floor(left)); x < right; x++) pixels[y * wide + x] = inks[look];
      }
    }

    const picture = element("canvas", { width: wide, height: high });
    penOf(picture).putImageData(image, 0, 0);
    Object.assign(pen, { imageSmoothingEnabled: scale * devicePixelRatio < 2, imageSmoothingQuality: "high" });
    const [rows, cols] = [sight.rows, sight.cols].map((side) => Math.max(side, THINNEST / scale));
    pen.drawImage(picture, sight.col, sight.row, cols, rows);
  }

  /** A star stays in sight from any distance. */
  get #hasLargeStar() {
    return this.game.star >= 0 && !this.camera.isClear;
  }

  #drawStar() {
    const { game } = this;
    const { star } = game;
    const { row, col } = game.cellBox(star);
    const side = STAR / this.camera.scale;
    const picture = sprite(game.legend.looks[game.ground.first[star]], 2 * STAR);
    this.pen.drawImage(picture, col + (1 - side) / 2, row + (1 - side) / 2, side, side);
  }

  #drawGround() {
    const { game, pen } = this;
    const { sight, scale } = this.camera;
    const [bottom, right] = [sight.row + sight.rows, sight.col + sight.cols];
    pen.fillStyle = colour("line");
    for (let row = sight.row; row <= bottom; row++) pen.fillRect(sight.col, row, sight.cols, 0.6 / scale);
    for (let col = sight.col; col <= right; col++) pen.fillRect(col, sight.row, 0.6 / scale, sight.rows);

    const sprites = game.legend.looks.map((look) => sprite(look, Math.ceil(scale * devicePixelRatio)));
    const step = this.progress < 1 ? this.step - 1 : this.step;
    for (let row = sight.row; row < bottom; row++) {
      for (let col = sight.col; col < right; col++) {
        pen.drawImage(sprites[game.groundLook(row * game.cols + col, step)], col, row, 1, 1);
      }
    }
  }

  #drawPieces() {
    const { game, step, progress } = this;
    const { sight, scale } = this.camera;
    const painter = new PiecePainter(this.pen, game, scale);
    const isMoving = progress < 1;
    const eased = progress * (2 - progress);
    for (let piece = 0; piece < game.pieceCount; piece++) {
      if (!game.isOnBoard(piece, step) && !(isMoving && game.isOnBoard(piece, step - 1))) continue;
      const box = game.box(piece, step);
      if (!overlap(box, sight)) continue;
      const from = isMoving ? game.box(piece, step - 1) : box;
      box.row = from.row + (box.row - from.row) * eased;
      box.col = from.col + (box.col - from.col) * eased;
      painter.draw(piece, box);
    }
  }

  /** They lie along the board's edges, or along the canvas's once those are out of sight. */
  #drawRulers() {
    const { pen, game } = this;
    const { left, top, scale, sight, width, height } = this.camera;
    const [x, y] = [Math.max(left, MARGIN.left), Math.max(top, MARGIN.top)];
    pen.clearRect(0, 0, width, y - 2);
    pen.clearRect(0, 0, x - 2, height);
    Object.assign(pen, { fillStyle: colour("soft"), font: "12px system-ui, sans-serif", textBaseline: "middle" });

    pen.textAlign = "center";
    const widest = 9 * columnName(game, sight.col + sight.cols).length + 4;
    for (const col of labelled(sight.col, sight.cols, widest / scale)) {
      const along = left + (col + 0.5) * scale;
      if (along > x) pen.fillText(columnName(game, col), along, y - 11);
    }
    pen.textAlign = "right";
    for (const row of labelled(sight.row, sight.rows, 14 / scale)) {
      const along = top + (row + 0.5) * scale;
      if (along > y) pen.fillText(`${row + 1}`, x - 6, along, x - 7);
    }
  }
}

/**
 * The lines with round numbers that are `least` apart.
 * @param {number} first @param {number} count @param {number} least
 */
function* labelled(first, count, least) {
  const apart = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000].find((round) => round >= least) ?? 20_000;
  for (let line = Math.ceil((first + 1) / apart) * apart - 1; line < first + count; line += apart) yield line;
}

/**
 * From `#rrggbb` to a pixel of an image.
 * @param {string} hex
 */
function pixelOf(hex) {
  const bytes = Uint8Array.from([1, 3, 5, 7], (at) => Number.parseInt(`${hex}ff`.slice(at, at + 2), 16));
  return new Uint32Array(bytes.buffer)[0];
}
