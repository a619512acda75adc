// The controls, the legend and the event list.

const LISTED_STEPS = 40, LISTED_EVENTS = 200, LISTED_GAUGES = 100, MOVE_MS = 260;

const byId = id => document.getElementById(id);
const game = new Game(await Columns.unpack(byId("game").textContent));
const board = new Board(byId("board"), game);
let step = 0, movedAt = -Infinity, playing = null;

// Strings become text nodes, never markup.
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function listEvents() {
  const entry = number => {
    const events = game.eventsOf(number), shown = events.slice(0, number === step ? LISTED_EVENTS : 8);
    const more = events.length - shown.length + game.events.untold[number];
    return element(
      "li",
      { className: number === step ? "now" : "", onclick: () => jump(number) },
      element("b", {}, `${number}. ${game.caption(number)}`),
      ...shown.map(({ cell, text }) => element("p", { onclick: () => board.visit(cell) }, text)),
      ...(more ? [element("p", {}, `and ${more.toLocaleString("en")} more`)] : []),
    );
  };
  const first = Math.max(0, step - LISTED_STEPS), length = Math.min(game.lastStep, step + LISTED_STEPS) - first + 1;
  const list = byId("events");
  list.replaceChildren(...Array.from({ length }, (_, index) => entry(first + index)));
  list.scrollTop = list.children[step - first].offsetTop - list.clientHeight / 4;
}

// Of very many, only those that have just changed.
function listGauges() {
  const entries = [];
  for (let piece = 0; piece < game.count && entries.length < LISTED_GAUGES; piece++) {
    const value = game.gauge(piece, step), changed = value !== game.gauge(piece, step - 1);
    const gone = step >= game.pieces.leaves[piece], className = `${gone ? "gone" : ""} ${changed ? "changed" : ""}`;
    if (changed || game.count <= LISTED_GAUGES) {
      entries.push(element("li", { className }, element("b", {}, `${piece + 1}: `), gone ? "left" : `${value}`));
    }
  }
  byId("gauges").replaceChildren(...(entries.length ? entries : [element("li", { className: "gone" }, "no change")]));
}

function animate() {
  const duration = playing ? Math.min(MOVE_MS, 600 / byId("speed").value) : MOVE_MS;
  const progress = duration < 50 ? 1 : Math.min(1, (performance.now() - movedAt) / duration);
  board.draw(step, progress);
  if (progress < 1) requestAnimationFrame(animate);
}

function show(wanted) {
  const next = Math.max(0, Math.min(game.lastStep, wanted));
  const slides = next === step + 1 && !matchMedia("(prefers-reduced-motion)").matches;
  [step, movedAt] = [next, slides ? performance.now() : -Infinity];
  byId("slider").value = step;
  byId("position").textContent = `${step} / ${game.lastStep}`;
  byId("caption").textContent = game.caption(step);
  byId("score").textContent = game.scores[step];
  listEvents();
  if (game.legend.gauge) listGauges();
  animate();
}

function pause() {
  clearInterval(playing);
  playing = null;
  byId("play").textContent = "Play";
}

function play() {
  pause();
  if (step === game.lastStep) show(0);
  byId("play").textContent = "Pause";
  playing = setInterval(() => {
    show(step + 1);
    if (step === game.lastStep) pause();
  }, 1000 / byId("speed").value);
}

function jump(wanted) {
  pause();
  show(wanted);
}

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  byId("legend").replaceChildren(...game.legend.looks.map(look => element("li", {}, sprite(look, 60), look.name)));
  board.draw();
}

const redrawing = change => event => (change(event), board.draw());
const actions = {
  back: () => jump(step - 1),
  forward: () => jump(step + 1),
  play: () => (playing ? pause() : play()),
  "zoom-in": redrawing(() => board.zoom(1.5)),
  "zoom-out": redrawing(() => board.zoom(1 / 1.5)),
  fit: redrawing(() => board.fit()),
  theme: () => setDark(!document.documentElement.classList.contains("dark")),
};
const keys = {
  " ": actions.play, ArrowLeft: actions.back, ArrowRight: actions.forward,
  Home: () => jump(0), End: () => jump(game.lastStep), t: actions.theme, T: actions.theme,
  "+": actions["zoom-in"], "=": actions["zoom-in"], "-": actions["zoom-out"], 0: actions.fit,
};

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
onkeydown = event => {
  if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
};
byId("slider").max = game.lastStep;
byId("slider").oninput = event => jump(Number(event.target.value));
byId("speed").onchange = () => playing && play();
board.canvas.onwheel = redrawing(event => {
  event.preventDefault();
  board.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
});
board.canvas.onpointerdown = down => {
  const [left, top] = [board.left - down.clientX, board.top - down.clientY];
  board.canvas.setPointerCapture(down.pointerId);
  board.canvas.onpointermove = redrawing(move => Object.assign(board, { left: left + move.clientX, top: top + move.clientY }));
};
board.canvas.onlostpointercapture = () => (board.canvas.onpointermove = null);
onresize = actions.fit;

document.title = byId("title").textContent = game.title;
byId("score-name").textContent = game.legend.score;
byId("gauge-box").hidden = !game.legend.gauge;
byId("gauge-name").textContent = game.legend.gauge;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.onchange = () => setDark(darkScheme.matches);
byId("caption").textContent = game.caption(0);
board.fit();
setDark(darkScheme.matches);
show(0);
actions.fit();
