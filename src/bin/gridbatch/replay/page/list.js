// Shows a list of up to millions of rows, which stays where the reader scrolls it.
//
// The rows are cut into blocks, and only the blocks near the view hold elements. The others are empty boxes of a
// guessed height. When a block fills and its height changes, the list is scrolled by as much, so nothing jumps.

import { clamp, partitionPoint } from "./columns.js";
import { element } from "./dom.js";

/** @import { Rows } from "./rows.js" */

const [MIN_BLOCK_ROWS, MAX_BLOCKS] = [100, 4000];

/** Browsers cut an element off at about twice `MAX_LIST_PX`. */
const [ESTIMATED_ROW_PX, MAX_LIST_PX] = [36, 8_000_000];

/** Scrolling to a step brings this many of its rows into view. */
const REVEALED_ROWS = 4;

/** @param {HTMLElement} box */
const sizeOf = (box) => `${box.offsetWidth}x${box.offsetHeight}`;

export class List {
  /** While this is true, the list scrolls to the step that is shown. The reader's own scrolling ends that. */
  isFollowing = true;
  /** These are the step that is shown, the rows that are marked on the board, and the keyboard's row. */
  #step = -1;
  #marked = new Set();
  #cursor = -1;
  /** The last known scroll position is kept in pixels, and also as a row and the pixels past its top. */
  #scrollTop = 0;
  #place = { row: 0, past: 0 };
  /** These are the list's last known size, and the first and last row that `reveal` was last asked for. */
  #size = "";
  #revealed = [0, 0];
  /** @type {Set<number>} */
  #filled = new Set();

  /**
   * @param {HTMLElement} host @param {Rows} rows
   * @param {{ pick: (step: number, event?: number) => void, scrolled?: () => void }} listener
   */
  constructor(host, rows, listener) {
    this.host = host;
    this.rows = rows;
    this.listener = listener;
    this.blockRows = Math.max(MIN_BLOCK_ROWS, Math.ceil(rows.count / MAX_BLOCKS));
    this.blocks = Array.from({ length: Math.ceil(rows.count / this.blockRows) }, () => element("div", {}));
    host.style.setProperty("--block", `${this.blockRows * Math.min(ESTIMATED_ROW_PX, MAX_LIST_PX / rows.count)}px`);
    host.replaceChildren(...this.blocks);
    host.removeAttribute("aria-activedescendant");
    host.scrollTop = 0;
    host.onscroll = () => this.#syncScroll();
    host.onkeydown = (event) => this.#onKey(event);
    this.#fill();
  }

  /** @param {number} step @param {number[]} markedEvents @param {boolean} isPlaying */
  show(step, markedEvents, isPlaying) {
    const { rows } = this;
    const isNew = step !== this.#step;
    this.#syncScroll();
    [this.#step, this.#marked] = [step, new Set(markedEvents.map((event) => rows.rowOf(event)))];
    if (isNew && !isPlaying && this.#isVisible(rows.firstOf(step))) this.isFollowing = true;
    if (isNew && this.isFollowing) this.follow();
    this.#style();
  }

  /** Scrolls to the step that is shown, and to the first marked row, now and from now on. */
  follow() {
    const [first, end] = [this.rows.firstOf(this.#step), this.rows.firstOf(this.#step + 1)];
    this.isFollowing = true;
    if (first < end) this.reveal(first, Math.min(end, first + REVEALED_ROWS) - 1);
    const [primary] = this.#marked;
    if (primary !== undefined) this.reveal(primary);
  }

  /**
   * Brings the rows into view with as little scrolling as possible. The first row wins if there is no room for all.
   * @param {number} first
   */
  reveal(first, last = first) {
    const { host } = this;
    this.#revealed = [first, last];
    const [top, bottom] = [this.#element(first), this.#element(last)];
    const min = bottom.offsetTop + bottom.offsetHeight - host.clientHeight;
    const isFar = min - host.scrollTop > host.clientHeight || host.scrollTop - top.offsetTop > host.clientHeight;
    const wanted = isFar ? top.offsetTop - host.clientHeight / 4 : host.scrollTop;
    host.scrollTop = Math.min(top.offsetTop, Math.max(min, wanted));
    this.#fill(top);
  }

  /** Rows wrap anew in another width, so the list finds its place again by the top row, and by what it follows. */
  resize() {
    if (this.rows.count === 0) return;
    const top = this.#element(this.#place.row);
    this.host.scrollTop = top.offsetTop + (this.#place.past < top.offsetHeight ? this.#place.past : 0);
    this.#fill(top);
    if (this.isFollowing) this.reveal(this.#revealed[0], this.#revealed[1]);
  }

  /**
   * Fills the blocks near the view, and empties the others.
   * @param {HTMLElement} [anchor] This element keeps its place on the screen.
   */
  #fill(anchor) {
    const { host, blocks } = this;
    if (blocks.length === 0) return;
    const isAtTheEnd = !anchor && host.scrollTop > 0 && host.scrollTop + host.clientHeight >= host.scrollHeight - 1;
    const [first, last] = [this.#blockAt(host.scrollTop), this.#blockAt(host.scrollTop + host.clientHeight)];
    const fixed = anchor ?? blocks[this.#filled.has(last) ? last : first];
    const offset = host.scrollTop - fixed.offsetTop;
    for (const block of this.#filled) if (block < first - 2 || block > last + 2) this.#empty(block);
    for (let block = Math.max(0, first - 1); block <= last + 1 && block < blocks.length; block++) this.#build(block);
    const wanted = isAtTheEnd ? host.scrollHeight : fixed.offsetTop + offset;
    // Setting `scrollTop` stops a scroll that is under way.
    if (Math.abs(wanted - host.scrollTop) >= 1) host.scrollTop = wanted;
    const row = this.#rowAt(host.scrollTop);
    [this.#scrollTop, this.#place] = [host.scrollTop, { row, past: host.scrollTop - this.#element(row).offsetTop }];
    this.#size = sizeOf(host);
    this.#style();
  }

  /** A new size may scroll the list too, but that is not the reader's wish. */
  #syncScroll() {
    if (sizeOf(this.host) !== this.#size) return this.resize();
    if (this.host.scrollTop === this.#scrollTop) return;
    this.isFollowing = false;
    this.#fill();
    this.listener.scrolled?.();
  }

  /** @param {number} y */
  #blockAt(y) {
    return partitionPoint(1, this.blocks.length, (block) => this.blocks[block].offsetTop <= y) - 1;
  }

  /** @param {number} y */
  #rowAt(y) {
    const first = this.#blockAt(y) * this.blockRows;
    const end = Math.min(this.rows.count, first + this.blockRows);
    return partitionPoint(first + 1, end, (row) => this.#element(row).offsetTop <= y) - 1;
  }

  /** @param {number} block */
  #build(block) {
    if (this.#filled.has(block)) return;
    this.#filled.add(block);
    this.blocks[block].style.height = "auto";
    for (let row = block * this.blockRows; row < Math.min(this.rows.count, (block + 1) * this.blockRows); row++) {
      const { className, text } = this.rows.describe(row);
      const properties = { id: `${this.host.id}-${row}`, className, role: "option" };
      this.blocks[block].append(element("p", { ...properties, onclick: () => this.#pick(row) }, text));
    }
  }

  /** @param {number} block */
  #empty(block) {
    const box = this.blocks[block];
    this.#filled.delete(block);
    box.style.height = `${box.offsetHeight}px`;
    box.replaceChildren();
  }

  /** @param {number} row */
  #element(row) {
    const block = Math.floor(row / this.blockRows);
    this.#build(block);
    return /** @type {HTMLElement} */ (this.blocks[block].children[row % this.blockRows]);
  }

  /** @param {number} row */
  #isVisible(row) {
    if (row < 0 || row >= this.rows.count || !this.#filled.has(Math.floor(row / this.blockRows))) return false;
    const { offsetTop, offsetHeight } = this.#element(row);
    return offsetTop + offsetHeight > this.host.scrollTop && offsetTop < this.host.scrollTop + this.host.clientHeight;
  }

  #style() {
    for (const block of this.#filled) {
      for (const [index, shown] of [...this.blocks[block].children].entries()) {
        const row = block * this.blockRows + index;
        shown.classList.toggle("now", this.rows.steps[row] === this.#step);
        shown.classList.toggle("cursor", row === this.#cursor);
        shown.ariaSelected = `${this.#marked.has(row)}`;
      }
    }
  }

  /**
   * Picks a row without scrolling, because the row is under the reader's pointer.
   * @param {number} row
   */
  #pick(row) {
    [this.#cursor, this.#step, this.isFollowing] = [row, this.rows.steps[row], true];
    this.#revealed = [row, row];
    this.listener.pick(this.#step, this.rows.eventOf(row));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Enter: 0 }[event.key];
    if (by === undefined || event.shiftKey || this.rows.count === 0) return;
    event.preventDefault();
    const isThere = this.#isVisible(this.#cursor);
    if (isThere && by === 0) return this.#pick(this.#cursor);
    this.#cursor = isThere ? clamp(this.#cursor + by, 0, this.rows.count - 1) : this.#rowToStartFrom();
    this.reveal(this.#cursor);
    this.host.setAttribute("aria-activedescendant", this.#element(this.#cursor).id);
  }

  /** The keyboard starts at a visible row: a marked one, the step's first, or else the top one. */
  #rowToStartFrom() {
    return [...this.#marked, this.rows.firstOf(this.#step)].find((row) => this.#isVisible(row)) ?? this.#place.row;
  }
}
