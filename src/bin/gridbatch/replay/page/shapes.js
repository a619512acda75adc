// The shapes of the legend. One unit is one cell.

import { colour, element, penOf } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Pen */

/** @param {Pen} pen @param {number} corners @param {(corner: number) => number} radius */
function polygon(pen, corners, radius) {
  pen.beginPath();
  for (let i = 0; i < corners; i++) {
    const angle = (2 * Math.PI * i) / corners;
    pen.lineTo(0.5 + radius(i) * Math.sin(angle), 0.5 - radius(i) * Math.cos(angle));
  }
  pen.fill();
}

/**
 * A rounded bar in the middle of the cell.
 * @param {Pen} pen @param {number} wide @param {number} high
 */
function bar(pen, wide, high) {
  pen.beginPath();
  pen.roundRect((1 - wide) / 2, (1 - high) / 2, wide, high, Math.min(wide, high) / 2);
  pen.fill();
}

/**
 * Fills the path thinly.
 * @param {Pen} pen @param {number} strength
 */
export function tint(pen, strength) {
  const before = pen.globalAlpha;
  pen.globalAlpha *= strength;
  pen.fill();
  pen.globalAlpha = before;
}

/** @param {number} radius @param {number} strength @returns {(pen: Pen, wide: number, high: number) => void} */
const framed = (radius, strength) => (pen, wide, high) => {
  pen.beginPath();
  pen.roundRect(0.08, 0.08, wide - 0.16, high - 0.16, radius);
  pen.lineWidth = Math.max(0.05, 1 / pen.getTransform().a);
  pen.stroke();
  tint(pen, strength);
};

/** @type {Record<string, (pen: Pen, wide: number, high: number) => void>} */
export const SHAPES = {
  bare: (pen) => polygon(pen, 8, () => 0.05),
  disc: (pen) => bar(pen, 0.64, 0.64),
  diamond: (pen) => polygon(pen, 4, () => 0.42),
  star: (pen) => polygon(pen, 10, (i) => (i % 2 ? 0.21 : 0.47)),
  cross: (pen) => polygon(pen, 16, (i) => [0.13, 0.34, 0.38, 0.34][i % 4]),
  spikes: (pen) => pen.fill(new Path2D("M.14.8 .26.42 .38.72 .5.26 .62.72 .74.42 .86.8z")),
  block: (pen) => pen.fillRect(0.02, 0.02, 0.96, 0.96),
  upright: (pen) => bar(pen, 0.16, 0.6),
  level: (pen) => bar(pen, 0.6, 0.16),
  tile: framed(0.16, 0.3),
  outline: framed(0.3, 0.1),
};

/** @param {import("./game.js").Look} look @param {number} side In pixels. */
export function sprite(look, side) {
  const canvas = element("canvas", { width: side, height: side });
  const pen = penOf(canvas);
  pen.scale(side, side);
  pen.fillStyle = pen.strokeStyle = colour(look.tone);
  SHAPES[look.shape](pen, 1, 1);
  return canvas;
}

/** Draws pieces in the colours that the theme has now. */
export class PiecePainter {
  /** @param {Pen} pen @param {import("./game.js").Game} game @param {number} scale Pixels for a cell. */
  constructor(pen, game, scale) {
    this.pen = pen;
    this.game = game;
    this.scale = scale;
    this.tones = game.legend.looks.map((look) => colour(look.tone));
    this.ink = colour("ink");
    this.halo = colour("board");
  }

  /** @param {number} piece @param {import("./game.js").Box} box */
  draw(piece, { row, col, rows, cols }, opacity = 1) {
    const { pen, game } = this;
    pen.save();
    pen.globalAlpha *= opacity;
    pen.translate(col, row);
    pen.fillStyle = pen.strokeStyle = this.tones[game.pieces.look[piece]];
    SHAPES[game.lookOf(piece).shape](pen, cols, rows);
    if (game.legend.gauge) this.#number(`${piece + 1}`, cols, rows);
    pen.restore();
  }

  /** @param {string} number @param {number} wide @param {number} high */
  #number(number, wide, high) {
    const { pen, scale } = this;
    pen.translate(wide / 2, high / 2);
    pen.scale(1 / scale, 1 / scale);
    pen.font = `700 ${Math.min(0.42 * Math.min(wide, high, 2) * scale + 3, 30)}px system-ui, sans-serif`;
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3 });
    Object.assign(pen, { fillStyle: this.ink, strokeStyle: this.halo });
    pen.strokeText(number, 0, 1, wide * scale);
    pen.fillText(number, 0, 1, wide * scale);
  }
}
