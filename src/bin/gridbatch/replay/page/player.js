// Holds the step that is shown and what is picked, and plays the game. Every change ends in `#render`.

import { Address } from "./address.js";
import { Board } from "./board.js";
import { boundingBox } from "./camera.js";
import { clamp } from "./columns.js";
import { byId } from "./dom.js";
import { Panel } from "./panel.js";
import { Story, targetsAt } from "./story.js";
import { stepName } from "./words.js";

/** @import { Target } from "./story.js" */

const MOVE_MS = 260;

/** When zoomed out, a click picks a piece up to this far away. */
const PICK_RADIUS_PX = 6;

export class Player {
  step = 0;
  /** @type {Story | undefined} */
  story;
  /**
   * This is the story's event that the reader has picked in this step, if any.
   * @type {number | undefined}
   */
  event;
  /**
   * These are the pending animation frames: one plays the next step, and one slides the pieces.
   * @type {number | undefined}
   */
  #playFrame;
  #slideFrame = 0;
  #movedAt = -Infinity;

  /** @param {import("./game.js").Game} game */
  constructor(game) {
    this.game = game;
    this.address = new Address(game);
    this.panel = new Panel(this);
    this.board = new Board(byId("board", HTMLCanvasElement), game);
  }

  get isPlaying() {
    return this.#playFrame !== undefined;
  }

  /** The speed is in steps a second. */
  get #speed() {
    return Number(byId("speed", HTMLSelectElement).value);
  }

  /** The board marks these events. The primary one comes first. */
  get #marked() {
    return this.event === undefined ? (this.story?.nearest(this.step) ?? []) : [this.event];
  }

  /** The picked piece leaves the board in this step. It lies past the game's end if no such piece is picked. */
  get #exitStep() {
    const piece = this.story?.piece;
    return piece === undefined ? Infinity : this.game.pieces.leaves[piece];
  }

  /** Returns the cells of what is picked, in this step. */
  get #targetBox() {
    const target = this.story?.target;
    return (
      target && (target.kind === "piece" ? this.game.box(target.index, this.step) : this.game.cellBox(target.index))
    );
  }

  /** @param {number} factor */
  zoom(factor) {
    this.board.camera.zoomOn(factor, this.#targetBox);
    this.board.draw();
  }

  /** Shows what the address says. */
  open() {
    const { step, target, event } = this.address.read();
    this.pause();
    this.step = step;
    this.story = target && new Story(this.game, target);
    this.event = this.story?.events.find((own) => own === event && this.game.stepOf(own) === step);
    this.#reveal();
    this.#render();
    this.panel.follow();
  }

  /** @param {number} step */
  jump(step) {
    this.pause();
    this.#moveTo(step);
    this.#render();
  }

  /**
   * The clock says which step is due, so a slow device leaves steps out, and keeps the pace.
   *
   * Play stops where the picked piece leaves the board. From there on it drops the pick, and shows the whole game.
   */
  play() {
    this.pause();
    if (this.step === this.game.lastStep) this.jump(0);
    if (this.step >= this.#exitStep) {
      this.board.camera.reset();
      this.pick();
      this.panel.follow();
    }
    byId("play").textContent = "Pause";
    const [first, began] = [this.step, performance.now()];
    const tick = () => {
      this.#playFrame = requestAnimationFrame(tick);
      const due = first + Math.floor(((performance.now() - began) * this.#speed) / 1000);
      if (due === this.step) return;
      const last = Math.min(this.#exitStep, this.game.lastStep);
      this.#moveTo(Math.min(due, last));
      this.#render();
      if (this.step === last) this.pause();
    };
    tick();
  }

  pause() {
    cancelAnimationFrame(this.#playFrame ?? 0);
    this.#playFrame = undefined;
    byId("play").textContent = "Play";
  }

  /**
   * Picks the target. With no target, nothing is picked any more.
   * @param {Target} [target]
   */
  pick(target, isVisible = false) {
    [this.story, this.event] = [target && new Story(this.game, target), undefined];
    if (target) this.pause();
    if (!isVisible) this.#reveal();
    this.#render();
  }

  /** @param {Target} target */
  toggle(target) {
    this.pick(this.story?.isAbout(target) ? undefined : target);
  }

  /**
   * When zoomed in, picking one place again takes the next thing there, and at last nothing.
   * @param {{ x: number, y: number }} point
   */
  pickAt(point) {
    const { camera } = this.board;
    const cell = this.board.cellAt(point);
    if (cell === undefined) return this.pick();
    const targets = targetsAt(this.game, cell, this.step, camera.isClose ? 0 : PICK_RADIUS_PX / camera.scale);
    const next = camera.isClose ? targets.findIndex((target) => this.story?.isAbout(target)) + 1 : 0;
    this.pick(targets[next], camera.isClose);
  }

  /**
   * Outside a story, an event picks the piece that it happens to.
   * @param {number} step @param {number} [event]
   */
  pickRow(step, event) {
    if (event === undefined) return this.jump(step);
    this.story ??= new Story(this.game, { kind: "piece", index: this.game.events.piece[event] });
    this.pause();
    this.#moveTo(step);
    this.event = event;
    this.#reveal();
    this.#render();
  }

  /**
   * Returns the story's event after or before the one that is shown.
   * @param {1 | -1} direction @returns {number | undefined}
   */
  neighbour(direction) {
    const [primary] = this.#marked;
    if (!this.story || primary === undefined) return undefined;
    const isAhead = Math.sign(this.game.stepOf(primary) - this.step) === direction;
    return isAhead ? primary : this.story.events[this.story.rank(primary) + direction];
  }

  /** @param {1 | -1} direction */
  pickNeighbour(direction) {
    const event = this.neighbour(direction);
    if (event !== undefined) this.pickRow(this.game.stepOf(event), event);
  }

  /** @param {number} wanted */
  #moveTo(wanted) {
    const { game } = this;
    const [step, picked] = [clamp(wanted, 0, game.lastStep), this.story?.piece];
    if (picked !== undefined) this.board.camera.follow(game.box(picked, this.step), game.box(picked, step));
    const slides = step === this.step + 1 && !matchMedia("(prefers-reduced-motion)").matches;
    this.#movedAt = slides ? performance.now() : -Infinity;
    [this.step, this.event] = [step, undefined];
  }

  /** Brings the picked event into view, or else the target. */
  #reveal() {
    const { game, step, event } = this;
    const target = this.#targetBox;
    if (!target) return;
    const boxes = event === undefined ? [] : game.piecesOf(event).map((piece) => game.box(piece, step));
    this.board.camera.reveal(boundingBox([target, ...boxes]));
  }

  #render() {
    const { game, step, story, event } = this;
    const marked = this.#marked;
    byId("slider", HTMLInputElement).valueAsNumber = game.head.skipped + step;
    byId("position").textContent = `${game.head.skipped + step} / ${game.head.skipped + game.lastStep}`;
    byId("caption").textContent = game.steps.title[step];
    byId("score").textContent = `${game.steps.score[step]}`;
    const markedStep = marked.length > 0 ? game.stepOf(marked[0]) : step;
    byId("marked-step").hidden = markedStep === step;
    byId("marked-step").textContent = `${markedStep < step ? "earlier" : "later"}: ${stepName(game, markedStep)}`;
    this.panel.show(marked);
    this.address.write({ step, target: story?.target, event });
    this.board.step = step;
    this.board.selection = story && { target: story.target, events: marked };
    this.#animate();
  }

  #animate() {
    const duration = this.isPlaying ? Math.min(MOVE_MS, 600 / this.#speed) : MOVE_MS;
    const slides = duration >= 50 && this.board.camera.isClose;
    this.board.progress = slides ? Math.min(1, (performance.now() - this.#movedAt) / duration) : 1;
    this.board.draw();
    cancelAnimationFrame(this.#slideFrame);
    if (this.board.progress < 1) this.#slideFrame = requestAnimationFrame(() => this.#animate());
  }
}
