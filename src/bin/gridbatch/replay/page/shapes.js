// Draws the shapes of the legend. One unit is one cell.

import { contextOf, element, themeColour } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Context */

/** @param {Context} ctx @param {number} corners @param {(corner: number) => number} radius */
function polygon(ctx, corners, radius) {
  ctx.beginPath();
  for (let i = 0; i < corners; i++) {
    const angle = (2 * Math.PI * i) / corners;
    ctx.lineTo(0.5 + radius(i) * Math.sin(angle), 0.5 - radius(i) * Math.cos(angle));
  }
  ctx.fill();
}

/**
 * Draws a rounded bar in the middle of the cell.
 * @param {Context} ctx @param {number} width @param {number} height
 */
function bar(ctx, width, height) {
  ctx.beginPath();
  ctx.roundRect((1 - width) / 2, (1 - height) / 2, width, height, Math.min(width, height) / 2);
  ctx.fill();
}

/**
 * Fills the current path with a see-through colour.
 * @param {Context} ctx @param {number} opacity
 */
export function tint(ctx, opacity) {
  const before = ctx.globalAlpha;
  ctx.globalAlpha *= opacity;
  ctx.fill();
  ctx.globalAlpha = before;
}

/** @param {number} radius @param {number} opacity @returns {(ctx: Context, width: number, height: number) => void} */
const framed = (radius, opacity) => (ctx, width, height) => {
  ctx.beginPath();
  ctx.roundRect(0.08, 0.08, width - 0.16, height - 0.16, radius);
  ctx.lineWidth = Math.max(0.05, 1 / ctx.getTransform().a);
  ctx.stroke();
  tint(ctx, opacity);
};

/** @type {Record<string, (ctx: Context, width: number, height: number) => void>} */
export const SHAPES = {
  bare: (ctx) => polygon(ctx, 8, () => 0.05),
  disc: (ctx) => bar(ctx, 0.64, 0.64),
  diamond: (ctx) => polygon(ctx, 4, () => 0.42),
  star: (ctx) => polygon(ctx, 10, (i) => (i % 2 ? 0.21 : 0.47)),
  cross: (ctx) => polygon(ctx, 16, (i) => [0.13, 0.34, 0.38, 0.34][i % 4]),
  spikes: (ctx) => ctx.fill(new Path2D("M.14.8 .26.42 .38.72 .5.26 .62.72 .74.42 .86.8z")),
  block: (ctx) => ctx.fillRect(0.02, 0.02, 0.96, 0.96),
  upright: (ctx) => bar(ctx, 0.16, 0.6),
  level: (ctx) => bar(ctx, 0.6, 0.16),
  tile: framed(0.16, 0.3),
  outline: framed(0.3, 0.1),
};

/** @param {import("./game.js").Look} look @param {number} side It is in pixels. */
export function sprite(look, side) {
  const canvas = element("canvas", { width: side, height: side });
  const ctx = contextOf(canvas);
  ctx.scale(side, side);
  ctx.fillStyle = ctx.strokeStyle = themeColour(look.tone);
  SHAPES[look.shape](ctx, 1, 1);
  return canvas;
}

/** Draws pieces in the colours that the theme has now. */
export class PiecePainter {
  /** @param {Context} ctx @param {import("./game.js").Game} game @param {number} scale It is a cell's side in pixels. */
  constructor(ctx, game, scale) {
    this.ctx = ctx;
    this.game = game;
    this.scale = scale;
    this.tones = game.legend.looks.map((look) => themeColour(look.tone));
    this.textColour = themeColour("ink");
    this.halo = themeColour("board");
  }

  /** @param {number} piece @param {import("./game.js").Box} box */
  draw(piece, { row, col, rows, cols }, opacity = 1) {
    const { ctx, game } = this;
    ctx.save();
    ctx.globalAlpha *= opacity;
    ctx.translate(col, row);
    ctx.fillStyle = ctx.strokeStyle = this.tones[game.pieces.look[piece]];
    SHAPES[game.lookOf(piece).shape](ctx, cols, rows);
    if (game.legend.gauge) this.#number(`${piece + 1}`, cols, rows);
    ctx.restore();
  }

  /** @param {string} number @param {number} width @param {number} height */
  #number(number, width, height) {
    const { ctx, scale } = this;
    ctx.translate(width / 2, height / 2);
    ctx.scale(1 / scale, 1 / scale);
    ctx.font = `700 ${Math.min(0.42 * Math.min(width, height, 2) * scale + 3, 30)}px system-ui, sans-serif`;
    Object.assign(ctx, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3 });
    Object.assign(ctx, { fillStyle: this.textColour, strokeStyle: this.halo });
    ctx.strokeText(number, 0, 1, width * scale);
    ctx.fillText(number, 0, 1, width * scale);
  }
}
