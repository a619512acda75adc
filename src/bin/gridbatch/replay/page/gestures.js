// Handles the mouse and touch. On the board a drag pans, a pinch or the wheel zooms, and a tap picks.

/** @typedef {{ x: number, y: number }} Point */

/** A press that moves no more pixels than this is a tap. */
const TAP_TOLERANCE_PX = 6;

/** The two taps of a double tap are at most this many pixels apart. */
const DOUBLE_TAP_TOLERANCE_PX = 20;

/** @param {import("./board.js").Board} board @param {(point: Point) => void} tap */
export function watchGestures(board, tap) {
  const { canvas, camera } = board;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /**
   * This holds the point where a press began, as long as the press may still be a tap.
   * @type {Point | undefined}
   */
  let pressed;

  const pointOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  /** Returns the point between the first two pointers, and their distance. */
  const pinch = () => {
    const [a, b = a] = pointers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
  };

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    pressed = pointers.size === 1 ? pointOf(event) : undefined;
  };
  canvas.onpointermove = (event) => {
    const point = pointOf(event);
    if (!pointers.has(event.pointerId)) return;
    if (pressed && Math.hypot(point.x - pressed.x, point.y - pressed.y) <= TAP_TOLERANCE_PX) return;
    pressed = undefined;
    const before = pinch();
    pointers.set(event.pointerId, point);
    const after = pinch();
    if (before.span > 0 && after.span > 0) camera.zoom(after.span / before.span, before);
    camera.pan(after.x - before.x, after.y - before.y);
    board.draw();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onclick = () => pressed && tap(pressed);
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / 400), pointOf(event));
    board.draw();
  };
}

/**
 * A click may put something else under the pointer, or pick what a second would let go. So a double click counts as
 * one click, except on a button that stays and can be pressed again and again.
 */
export function ignoreSecondClicks() {
  /** @type {MouseEvent | undefined} */
  let previous;
  let isSecond = false;
  const filter = (/** @type {MouseEvent} */ event) => {
    const { type, detail, target, x, y } = event;
    if (type === "mousedown") {
      // A phone also counts quick taps on two neighbouring controls as a double tap.
      const isNear = previous !== undefined && Math.hypot(x - previous.x, y - previous.y) <= DOUBLE_TAP_TOLERANCE_PX;
      const repeats = target instanceof Element && target.matches("select, input, button:not([aria-pressed])");
      isSecond = isNear && !(repeats && target === previous?.target);
      previous = event;
    }
    if (detail <= 1 || !isSecond) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("mousedown", filter, { capture: true });
  addEventListener("click", filter, { capture: true });
}
