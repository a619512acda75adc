// Keeps the step and the selection in the page's address, as in `#step=27&piece=14&event=31`.
//
// Steps are the game's own, and all else is counted from 1, as on the page.

import { clamp } from "./columns.js";

/**
 * @import { Game } from "./game.js"
 * @import { Target } from "./story.js"
 * @typedef {{ step: number, target?: Target, event?: number }} Bookmark
 */

/** Browsers refuse to rewrite the address much more often than once in this time. */
const THROTTLE_MS = 350;

export class Address {
  #wanted = "";
  #isThrottled = false;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /**
   * Anybody can type an address, so what the game does not have is ignored.
   * @returns {Bookmark}
   */
  read() {
    const { game } = this;
    const fields = new URLSearchParams(location.hash.slice(1));
    const number = (/** @type {string} */ name) => Number(fields.get(name)?.match(/^\d+$/)?.[0]);
    const index = (/** @type {string} */ name, /** @type {number} */ count) =>
      number(name) >= 1 && number(name) <= count ? number(name) - 1 : undefined;
    const step = number("step") >= 0 ? number("step") : game.head.opening;
    const [piece, cell] = [index("piece", game.pieceCount), index("cell", game.rows * game.cols)];
    /** @type {Bookmark} */
    const bookmark = { step: clamp(step - game.head.skipped, 0, game.lastStep) };
    if (piece !== undefined) bookmark.target = { kind: "piece", index: piece };
    else if (cell !== undefined) bookmark.target = { kind: "cell", index: cell };
    return { ...bookmark, event: index("event", game.eventCount) };
  }

  /** @param {Bookmark} bookmark */
  write({ step, target, event }) {
    this.#wanted = `#step=${this.game.head.skipped + step}`;
    if (target) this.#wanted += `&${target.kind}=${target.index + 1}`;
    if (event !== undefined) this.#wanted += `&event=${event + 1}`;
    if (!this.#isThrottled) this.#rewrite();
  }

  #rewrite() {
    const written = this.#wanted;
    // A bare address stays bare until the reader moves, so that a page that is made anew opens at its own step.
    if (written === (location.hash || `#step=${this.game.head.opening}`)) return;
    try {
      history.replaceState(null, "", written);
    } catch {
      // A preview inside another page has no address of its own.
    }
    this.#isThrottled = true;
    setTimeout(() => {
      this.#isThrottled = false;
      if (this.#wanted !== written) this.#rewrite();
    }, THROTTLE_MS);
  }
}
