// Finds the kinds of ground that are rare, such as junk. When zoomed out, their cells are drawn as larger dots.

/** The dots of one look cover at most this share of the board. */
const MAX_COVER = 0.1;

/** A dot of fewer cells than this is no better than the cell itself. */
const MIN_DOT_AREA = 2;

export class RareGround {
  /**
   * These cells have a rare look in some step.
   * @type {number[]}
   */
  cells = [];

  /** @param {import("./game.js").Game} game */
  constructor(game) {
    const { first, paint, paintedIn } = game.ground;
    this.game = game;
    /** For each look and step, this counts the cells that have had the look so far. */
    this.counts = game.legend.looks.map(() => new Int32Array(game.lastStep + 1));
    for (let cell = 0; cell < first.length; cell++) {
      this.counts[first[cell]][0]++;
      if (paintedIn[cell] > 0) this.counts[paint[cell]][paintedIn[cell]]++;
    }
    for (const counts of this.counts) for (let step = 1; step < counts.length; step++) counts[step] += counts[step - 1];
    for (let cell = 0; cell < first.length; cell++) {
      const step = paintedIn[cell];
      if (this.#dotArea(first[cell], 0) > 1 || (step > 0 && this.#dotArea(paint[cell], step) > 1))
        this.cells.push(cell);
    }
  }

  /**
   * Returns for each look the side, in cells, that its dots may have. It is 1 for a look that is not rare.
   * @param {number} step
   */
  dotSides(step) {
    return this.counts.map((_, look) => Math.sqrt(this.#dotArea(look, step)));
  }

  /** @param {number} look @param {number} step */
  #dotArea(look, step) {
    const { rows, cols, legend } = this.game;
    const area = (MAX_COVER * rows * cols) / this.counts[look][step];
    return area >= MIN_DOT_AREA && legend.looks[look].shape !== "bare" ? area : 1;
  }
}
