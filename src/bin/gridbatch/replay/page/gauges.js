// Shows a chip for each piece's gauge. A click on one picks the piece.

import { byId, element } from "./dom.js";
import { formatCount, pieceName } from "./words.js";

/** If there are more pieces than this, only those that the step names get a chip. */
const MAX_CHIPS = 100;

export class Gauges {
  /**
   * A chip stays the same element from step to step, so that a click or the focus is not lost.
   * @type {Map<number, HTMLElement>}
   */
  #chips = new Map();

  /** @param {import("./game.js").Game} game @param {(piece: number) => void} pick */
  constructor(game, pick) {
    this.game = game;
    this.pick = pick;
    this.areMany = game.pieceCount > MAX_CHIPS;
    byId("gauges").classList.toggle("many", this.areMany);
  }

  /** @param {number} step @param {number} [picked] */
  show(step, picked) {
    const { game } = this;
    const pieces = this.areMany ? this.#named(step, picked) : new Set(game.pieces.look.keys());
    for (const [piece, chip] of this.#chips) if (!pieces.has(piece) && this.#chips.delete(piece)) chip.remove();
    for (const piece of pieces) {
      const chip = this.#chips.get(piece) ?? this.#add(piece);
      const [value, isOut] = [game.gauge(piece, step), !game.isOnBoard(piece, step)];
      chip.dataset.value = isOut ? "out" : `${value}`;
      chip.ariaLabel = `${pieceName(game, piece)}: ${chip.dataset.value}`;
      chip.ariaPressed = `${piece === picked}`;
      chip.classList.toggle("out", isOut);
      chip.classList.toggle("changed", game.gaugeChanges(piece, step));
    }
    const part = this.areMany ? `: ${pieces.size} of ${formatCount(game.pieceCount)}, from this step` : "";
    byId("gauge-name").textContent = game.legend.gauge + part;
  }

  /** @param {number} step @param {number} [picked] */
  #named(step, picked) {
    const { game } = this;
    const pieces = new Set(picked === undefined ? [] : [picked]);
    for (let event = game.steps.events[step]; event < game.steps.events[step + 1]; event++) {
      for (const piece of game.piecesOf(event)) if (pieces.add(piece).size >= MAX_CHIPS) return pieces;
    }
    return pieces;
  }

  /** @param {number} piece */
  #add(piece) {
    const chip = element("button", { type: "button", onclick: () => this.pick(piece) }, `${piece + 1}`);
    this.#chips.set(piece, chip);
    byId("gauges").append(chip);
    return chip;
  }
}
