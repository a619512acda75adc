// Starts the page, and ties its buttons and keys to what they do.

import { MARGIN } from "./camera.js";
import { Columns } from "./columns.js";
import { byId } from "./dom.js";
import { Game } from "./game.js";
import { ignoreSecondClicks, watchGestures } from "./gestures.js";
import { Player } from "./player.js";

/** A key pans by whole cells, and by about this many pixels. */
const PAN_PX = 24;

const game = new Game(await Columns.unpack(byId("game").textContent));
document.title = byId("title").textContent = game.head.title;
byId("score-name").textContent = game.legend.score;
const slider = byId("slider", HTMLInputElement);
[slider.min, slider.max] = [`${game.head.skipped}`, `${game.head.skipped + game.lastStep}`];
for (const [side, pixels] of Object.entries(MARGIN)) byId("aim").style.setProperty(side, `${pixels}px`);

const player = new Player(game);
const { board } = player;
const { camera } = board;

/** @param {boolean} isDark */
function setDark(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  player.panel.drawLegend();
  board.draw();
}

/** @param {() => void} change */
const redrawing = (change) => () => {
  change();
  board.draw();
};

/** @param {number} right @param {number} down */
const panning = (right, down) =>
  redrawing(() => {
    const pixels = Math.max(1, Math.round(PAN_PX / camera.scale)) * camera.scale;
    camera.pan(-right * pixels, -down * pixels);
  });

/**
 * This maps each button's id to its action and its keys.
 * @type {Record<string, [() => void, ...string[]]>}
 */
const BUTTONS = {
  play: [() => (player.isPlaying ? player.pause() : player.play()), " "],
  back: [() => player.jump(player.step - 1), "ArrowLeft"],
  forward: [() => player.jump(player.step + 1), "ArrowRight"],
  previous: [() => player.pickNeighbour(-1), "p", "P"],
  next: [() => player.pickNeighbour(1), "n", "N"],
  widen: [() => player.pick(), "Escape"],
  follow: [() => player.panel.follow(), "f", "F"],
  "zoom-in": [() => player.zoom(1.5), "+", "="],
  "zoom-out": [() => player.zoom(1 / 1.5), "-"],
  fit: [redrawing(() => camera.fit()), "0"],
  theme: [() => setDark(!document.documentElement.classList.contains("dark")), "t", "T"],
};

const keys = new Map([
  ["Home", () => player.jump(0)],
  ["End", () => player.jump(game.lastStep)],
  ["Shift+ArrowLeft", panning(-1, 0)],
  ["Shift+ArrowRight", panning(1, 0)],
  ["Shift+ArrowUp", panning(0, -1)],
  ["Shift+ArrowDown", panning(0, 1)],
]);
for (const [id, [action, ...names]] of Object.entries(BUTTONS)) {
  byId(id).onclick = action;
  for (const name of names) keys.set(name, action);
}

window.onkeydown = (event) => {
  const { key, target } = event;
  const isForControl = target instanceof HTMLButtonElement && key === " ";
  const action = (event.shiftKey && keys.get(`Shift+${key}`)) || keys.get(key);
  if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
board.canvas.onkeydown = (event) => {
  if (event.key === "Enter") player.pickAt(camera.middle);
};
watchGestures(board, (point) => player.pickAt(point));
ignoreSecondClicks();
slider.oninput = () => player.jump(slider.valueAsNumber - game.head.skipped);
byId("speed").onchange = () => player.isPlaying && player.play();
window.onhashchange = () => player.open();

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.onchange = () => setDark(darkScheme.matches);
setDark(darkScheme.matches);
player.open();
