// Draws the board on a canvas: shapes when the cells are large enough, and pixels when they are not.

import { Camera, MARGIN, MIN_BOARD_PX, overlaps } from "./camera.js";
import { clamp } from "./columns.js";
import { contextOf, element, themeColour } from "./dom.js";
import { Marks } from "./marks.js";
import { RareGround } from "./rare.js";
import { PiecePainter, sprite } from "./shapes.js";
import { columnName } from "./words.js";

/** When zoomed out, a star and a cell of rare ground keep these sizes. */
const [STAR_PX, DOT_PX] = [20, 3];

export class Board {
  step = 0;
  /** The pieces slide from the step before, at 0, to this step, at 1. */
  progress = 1;
  /** @type {import("./marks.js").Selection | undefined} */
  selection;
  /** @type {RareGround | undefined} */
  #rareGround;

  /** @param {HTMLCanvasElement} canvas @param {import("./game.js").Game} game */
  constructor(canvas, game) {
    this.canvas = canvas;
    this.game = game;
    this.ctx = contextOf(canvas);
    this.camera = new Camera(game);
    this.camera.resize(canvas.clientWidth, canvas.clientHeight);
    this.camera.reset();
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  draw() {
    const { canvas, ctx, game, camera, selection } = this;
    camera.resize(canvas.clientWidth, canvas.clientHeight);
    [canvas.width, canvas.height] = [camera.width * devicePixelRatio, camera.height * devicePixelRatio];
    ctx.scale(devicePixelRatio, devicePixelRatio);

    ctx.save();
    ctx.translate(camera.left, camera.top);
    ctx.scale(camera.scale, camera.scale);
    ctx.fillStyle = themeColour("board");
    ctx.fillRect(0, 0, game.cols, game.rows);
    if (camera.isClose) {
      this.#drawGround();
      this.#drawPieces();
    } else {
      this.#drawPixels();
    }
    if (this.#hasLargeStar) this.#drawStar();
    if (this.progress === 1) {
      const marks = new Marks(ctx, camera, this.step);
      if (selection) marks.ofSelection(selection);
      else marks.ofStep();
    }
    ctx.restore();
    this.#drawRulers();
  }

  /**
   * Returns the cell that is drawn at a point of the canvas, if any. When zoomed out, a star covers its neighbours.
   * @param {{ x: number, y: number }} point
   */
  cellAt(point) {
    const { game, camera } = this;
    const { row, col } = game.cellBox(game.star);
    const [x, y] = [camera.left + (col + 0.5) * camera.scale, camera.top + (row + 0.5) * camera.scale];
    return this.#hasLargeStar && Math.hypot(point.x - x, point.y - y) <= STAR_PX / 2 ? game.star : camera.cellAt(point);
  }

  /** A pixel of the image is one cell, or a square of them where the screen could not show more. */
  #drawPixels() {
    const { game, step, ctx, camera } = this;
    const { looks } = game.legend;
    const { visible, scale } = camera;
    const stride = Math.max(1, Math.floor(1 / (scale * devicePixelRatio)));
    const [width, height] = [Math.ceil(visible.cols / stride), Math.ceil(visible.rows / stride)];
    if (width <= 0 || height <= 0) return;
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const colours = looks.map((look) => (look.shape === "bare" ? 0 : pixelOf(themeColour(look.tone))));
    for (let y = 0; y < height; y++) {
      const first = (visible.row + y * stride) * game.cols + visible.col;
      for (let x = 0; x < width; x++) pixels[y * width + x] = colours[game.groundLook(first + x * stride, step)];
    }

    /** @param {import("./game.js").Box} box @param {number} minSide @param {number} look */
    const fill = ({ row, col, rows, cols }, minSide, look) => {
      const [top, left] = [Math.floor((row - visible.row) / stride), Math.floor((col - visible.col) / stride)];
      const bottom = Math.min(height, top + Math.max(rows, minSide) / stride);
      const right = Math.min(width, left + Math.max(cols, minSide) / stride);
      for (let y = Math.max(0, top); y < bottom; y++) {
        for (let x = Math.max(0, left); x < right; x++) pixels[y * width + x] = colours[look];
      }
    };

    // A lone pixel is hard to see, so where there is room a piece gets several.
    const pieceSide = game.pieceCount * 50 < game.rows * game.cols ? 2.5 / scale : 1;
    const isDrawn = looks.map((look) => look.shape !== "outline");
    for (let piece = 0; piece < game.pieceCount; piece++) {
      const look = game.pieces.look[piece];
      if (isDrawn[look] && game.isOnBoard(piece, step)) fill(game.box(piece, step), pieceSide, look);
    }

    // So does a rare kind of ground, such as junk. It lies on top, or a crowd of pieces would hide it.
    this.#rareGround ??= new RareGround(game);
    const sides = this.#rareGround.dotSides(step).map((side) => Math.min(side, DOT_PX / scale));
    for (const cell of this.#rareGround.cells) {
      const look = game.groundLook(cell, step);
      if (sides[look] <= 1) continue;
      const [box, side] = [game.cellBox(cell), Math.ceil(sides[look])];
      box.row = clamp(box.row - Math.floor(side / 2), 0, game.rows - side);
      box.col = clamp(box.col - Math.floor(side / 2), 0, game.cols - side);
      fill(box, sides[look], look);
    }

    const picture = element("canvas", { width, height });
    contextOf(picture).putImageData(image, 0, 0);
    Object.assign(ctx, { imageSmoothingEnabled: scale * devicePixelRatio < 2, imageSmoothingQuality: "high" });
    const [rows, cols] = [visible.rows, visible.cols].map((side) => Math.max(side, MIN_BOARD_PX / scale));
    ctx.drawImage(picture, visible.col, visible.row, cols, rows);
  }

  /** A star stays in sight from any distance. */
  get #hasLargeStar() {
    return this.game.star >= 0 && !this.camera.isLegible;
  }

  #drawStar() {
    const { game } = this;
    const { star } = game;
    const { row, col } = game.cellBox(star);
    const side = STAR_PX / this.camera.scale;
    const picture = sprite(game.legend.looks[game.ground.first[star]], 2 * STAR_PX);
    this.ctx.drawImage(picture, col + (1 - side) / 2, row + (1 - side) / 2, side, side);
  }

  #drawGround() {
    const { game, ctx } = this;
    const { visible, scale } = this.camera;
    const [bottom, right] = [visible.row + visible.rows, visible.col + visible.cols];
    ctx.fillStyle = themeColour("line");
    for (let row = visible.row; row <= bottom; row++) ctx.fillRect(visible.col, row, visible.cols, 0.6 / scale);
    for (let col = visible.col; col <= right; col++) ctx.fillRect(col, visible.row, 0.6 / scale, visible.rows);

    const sprites = game.legend.looks.map((look) => sprite(look, Math.ceil(scale * devicePixelRatio)));
    const step = this.progress < 1 ? this.step - 1 : this.step;
    for (let row = visible.row; row < bottom; row++) {
      for (let col = visible.col; col < right; col++) {
        ctx.drawImage(sprites[game.groundLook(row * game.cols + col, step)], col, row, 1, 1);
      }
    }
  }

  #drawPieces() {
    const { game, step, progress } = this;
    const { visible, scale } = this.camera;
    const painter = new PiecePainter(this.ctx, game, scale);
    const isMoving = progress < 1;
    const eased = progress * (2 - progress);
    for (let piece = 0; piece < game.pieceCount; piece++) {
      if (!game.isOnBoard(piece, step) && !(isMoving && game.isOnBoard(piece, step - 1))) continue;
      const box = game.box(piece, step);
      if (!overlaps(box, visible)) continue;
      const from = isMoving ? game.box(piece, step - 1) : box;
      box.row = from.row + (box.row - from.row) * eased;
      box.col = from.col + (box.col - from.col) * eased;
      painter.draw(piece, box);
    }
  }

  /** The rulers lie along the board's edges, or along the canvas's once those are out of sight. */
  #drawRulers() {
    const { ctx, game } = this;
    const { left, top, scale, visible, width, height } = this.camera;
    const [x, y] = [Math.max(left, MARGIN.left), Math.max(top, MARGIN.top)];
    ctx.clearRect(0, 0, width, y - 2);
    ctx.clearRect(0, 0, x - 2, height);
    Object.assign(ctx, { fillStyle: themeColour("soft"), font: "12px system-ui, sans-serif", textBaseline: "middle" });

    ctx.textAlign = "center";
    const widest = 9 * columnName(game, visible.col + visible.cols).length + 4;
    for (const col of rulerTicks(visible.col, visible.cols, widest / scale)) {
      const along = left + (col + 0.5) * scale;
      if (along > x) ctx.fillText(columnName(game, col), along, y - 11);
    }
    ctx.textAlign = "right";
    for (const row of rulerTicks(visible.row, visible.rows, 14 / scale)) {
      const along = top + (row + 0.5) * scale;
      if (along > y) ctx.fillText(`${row + 1}`, x - 6, along, x - 7);
    }
  }
}

/**
 * Yields the rows or columns to label. Their numbers are round, and at least `min` apart.
 * @param {number} first @param {number} count @param {number} min
 */
function* rulerTicks(first, count, min) {
  const apart = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000].find((round) => round >= min) ?? 20_000;
  for (let line = Math.ceil((first + 1) / apart) * apart - 1; line < first + count; line += apart) yield line;
}

/**
 * Converts `#rrggbb` to a pixel of an `ImageData`.
 * @param {string} hex
 */
function pixelOf(hex) {
  const bytes = Uint8Array.from([1, 3, 5, 7], (at) => Number.parseInt(`${hex}ff`.slice(at, at + 2), 16));
  return new Uint32Array(bytes.buffer)[0];
}
