// Lays out the rows of a list: a heading for each step, its events, and a note if some are missing.

import { partitionPoint } from "./columns.js";
import { counted, eventText } from "./words.js";

/** A row that shows no event has one of these in the event's place. */
const [HEADING, NOTE] = [-1, -2];

export class Rows {
  count = 0;

  /** @param {import("./game.js").Game} game @param {import("./story.js").Story} [story] It keeps only its events and their steps. */
  constructor(game, story) {
    this.game = game;
    this.story = story;
    const max = story ? 2 * story.events.length : 2 * (game.lastStep + 1) + game.eventCount;
    this.steps = new Int32Array(max);
    this.events = new Int32Array(max);
    if (story) {
      for (const event of story.events) {
        const step = game.stepOf(event);
        if (step !== this.steps[this.count - 1]) this.#add(step, HEADING);
        this.#add(step, event);
      }
      return;
    }
    for (let step = 0; step <= game.lastStep; step++) {
      this.#add(step, HEADING);
      for (let event = game.steps.events[step]; event < game.steps.events[step + 1]; event++) this.#add(step, event);
      if (game.steps.untold[step] > 0) this.#add(step, NOTE);
    }
  }

  /** @param {number} step @param {number} event */
  #add(step, event) {
    this.steps[this.count] = step;
    this.events[this.count++] = event;
  }

  /**
   * Returns the first row of this step or of a later one.
   * @param {number} step
   */
  firstOf(step) {
    return partitionPoint(0, this.count, (row) => this.steps[row] < step);
  }

  /** @param {number} event */
  rowOf(event) {
    const step = this.game.stepOf(event);
    const isEarlier = (/** @type {number} */ row) => this.events[row] !== NOTE && this.events[row] < event;
    return partitionPoint(this.firstOf(step), this.firstOf(step + 1), isEarlier);
  }

  /** @param {number} row */
  eventOf(row) {
    return this.events[row] >= 0 ? this.events[row] : undefined;
  }

  /** @param {number} row */
  describe(row) {
    const { game, story } = this;
    const [step, event] = [this.steps[row], this.events[row]];
    if (event === HEADING) return { className: "step", text: `${game.head.skipped + step}. ${game.steps.title[step]}` };
    if (event === NOTE)
      return { className: "note", text: `and ${counted(game.steps.untold[step], "more event")}, left out` };
    const emphasis = story?.isDecisive(event) ? " own decisive" : story?.ownEvents.has(event) ? " own" : "";
    return { className: `event${emphasis}`, text: eventText(game, event) };
  }
}
