// Shows all that stands beside the board: the list of all steps or of one story, the gauges and the legend.

import { byId, element } from "./dom.js";
import { Gauges } from "./gauges.js";
import { List } from "./list.js";
import { Rows } from "./rows.js";
import { sprite } from "./shapes.js";
import { counted, formatCount, omissionNotice } from "./words.js";

/** A small screen shows one of these tabs at a time. */
const TABS = ["events", "gauges", "legend"];

export class Panel {
  /** @type {import("./story.js").Story | undefined} */
  #story;
  /** @type {List | undefined} */
  #storyList;
  /** @type {number | undefined} */
  #primary;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    const { game } = player;
    this.player = player;
    byId("notice").textContent = omissionNotice(game);
    byId("tab-gauges").textContent = game.legend.gauge;
    byId("tab-gauges").hidden = byId("gauge-box").hidden = !game.legend.gauge;
    for (const tab of TABS) byId(`tab-${tab}`).onclick = () => this.#openTab(tab);
    this.#openTab("events");

    this.gauges = new Gauges(game, (piece) => player.toggle({ kind: "piece", index: piece }));
    this.listener = { pick: player.pickRow.bind(player), scrolled: () => this.#updateFollowButton() };
    this.list = new List(byId("steps"), new Rows(game), this.listener);
    new ResizeObserver(() => this.#resize()).observe(byId("event-box"));
    byId("marks").classList.toggle("still", game.legs.first.length === 0);
  }

  drawLegend() {
    const { looks } = this.player.game.legend;
    byId("looks").replaceChildren(...looks.map((look) => element("li", {}, sprite(look, 60), look.name)));
  }

  follow() {
    this.list.follow();
    this.#storyList?.follow();
    this.#updateFollowButton();
  }

  /** @param {number[]} marked The board marks these events. The primary one comes first. */
  show(marked) {
    const { game, step, story, isPlaying } = this.player;
    if (story !== this.#story) this.#changeStory();
    if (game.legend.gauge) this.gauges.show(step, story?.piece);
    this.list.show(step, [], isPlaying);
    this.#updateFollowButton();
    if (!story || !this.#storyList) return;

    const [list, primary] = [this.#storyList, marked.at(0)];
    list.show(step, marked, isPlaying);
    if (primary !== undefined && primary !== this.#primary && (list.isFollowing || !isPlaying)) {
      list.reveal(list.rows.rowOf(primary));
    }
    this.#primary = primary;
    const place = primary === undefined ? "" : `${formatCount(story.rank(primary) + 1)} of `;
    byId("story-place").textContent = place + counted(story.events.length, "event");
    // A disabled button would lose the focus.
    byId("previous").ariaDisabled = `${this.player.neighbour(-1) === undefined}`;
    byId("next").ariaDisabled = `${this.player.neighbour(1) === undefined}`;
  }

  #changeStory() {
    const { game, story } = this.player;
    const hadFocus = byId("event-box").contains(document.activeElement);
    [this.#story, this.#primary] = [story, undefined];
    byId("event-box").classList.toggle("narrowed", story !== undefined);
    byId("story-name").textContent = story?.name ?? "";
    byId("fate").textContent = story?.fate() ?? "";
    byId("story").replaceChildren();
    this.#storyList = story && new List(byId("story"), new Rows(game, story), this.listener);
    byId("story").dataset.empty = omissionNotice(game) ? "No event on this page names it." : "No event names it.";
    if (story) this.#openTab("events");
    if (hadFocus) byId(story ? "story" : "steps").focus();
  }

  #updateFollowButton() {
    byId("follow").hidden = this.list.isFollowing;
  }

  #resize() {
    this.list.resize();
    this.#storyList?.resize();
  }

  /** @param {string} open */
  #openTab(open) {
    byId("panel").dataset.tab = open;
    for (const tab of TABS) byId(`tab-${tab}`).ariaPressed = `${tab === open}`;
  }
}
