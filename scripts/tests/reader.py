"""Somebody who reads a replay page. They know only what is on the screen, and so find the board by its pixels."""

import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from conftest import run
from playwright.sync_api import Locator, Page, expect

# The box round the board's pixels of one of the theme's colours, laid on the board with this strength: left, top,
# right and bottom on the screen.
BOX_OF_COLOUR = """([name, strength]) => {
  const canvas = document.getElementById("board"), { width, height } = canvas, at = canvas.getBoundingClientRect();
  const [ink, board] = [name, "board"].map(name => getComputedStyle(canvas).getPropertyValue(`--${name}`).trim());
  const part = (hex, start) => parseInt(hex.slice(start, start + 2), 16);
  const wanted = [1, 3, 5].map(start => part(ink, start) * strength + part(board, start) * (1 - strength)).concat(255);
  const pixels = canvas.getContext("2d").getImageData(0, 0, width, height).data;
  let box = null;
  for (let i = 0; i < width * height; i++) {
    if (Math.abs(pixels[4 * i + 1] - wanted[1]) > 2) continue;
    if (wanted.some((value, part) => Math.abs(pixels[4 * i + part] - value) > 2)) continue;
    const x = i % width, y = Math.floor(i / width);
    box = box ? [Math.min(box[0], x), box[1], Math.max(box[2], x + 1), y + 1] : [x, y, x + 1, y + 1];
  }
  return box?.map((edge, side) => edge / devicePixelRatio + (side % 2 ? at.top : at.left));
}"""

# Whether all of an element is on the screen, with nothing on top of its middle or its lower edge.
IS_IN_SIGHT = """element => {
  const document = element.ownerDocument, { left, top, right, bottom } = element.getBoundingClientRect();
  const isOnTop = y => element.contains(document.elementFromPoint((left + right) / 2, y));
  const fits = left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
  return fits && [top + 2, (top + bottom) / 2, bottom - 2].every(isOnTop);
}"""

# The steps whose links do not open with the step in sight. Each is loaded anew, in a frame as large as the screen,
# which costs a fraction of a visit. The board's picture has no part in the layout, and is left out.
STEPS_OUT_OF_SIGHT = """async ([html, steps]) => {
  const missed = [];
  for (const step of steps) {
    const frame = document.createElement("iframe");
    frame.srcdoc = `${html}<script>
      history.replaceState(null, "", "about:srcdoc#step=${step}");
      HTMLCanvasElement.prototype.getContext = () => new Proxy({}, { get: () => () => ({}) });
    </script>`;
    frame.style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
    document.body.replaceChildren(frame);
    const row = () => frame.contentDocument.querySelector("#steps .now.step");
    for (let waits = 0; !row() && waits < 5000; waits++) await new Promise(wake => setTimeout(wake, 5));
    for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
    if (!row().textContent.startsWith(`${step}. `) || !(IS_IN_SIGHT)(row())) missed.push(step);
  }
  return missed;
}""".replace("IS_IN_SIGHT", IS_IN_SIGHT)

# The strength of the marks of another step.
PALE = 0.4

# Its top row, left column, bottom row and right column, counted from 1.
Cells = tuple[int, int, int, int]


@dataclass
class Reader:
    page: Page
    screen: str
    # Where the board's corner is, and the side of a cell, while the view is as it was opened.
    left: float = 0
    top: float = 0
    cell: float = 0
    tapped_at: float = 0

    @property
    def is_on_a_phone(self) -> bool:
        return not self.screen.endswith("desktop")

    def open(self, dump: str | Path, *flags: str, address: str = "") -> None:
        run("gridbatch", "show", dump, "--html", "replay.html", *flags)
        self.follow_link(address)

    def follow_link(self, address: str) -> None:
        """The query makes the browser load the page anew."""
        self.page.goto(f"{Path('replay.html').resolve().as_uri()}?{time.time_ns()}{address}")
        self.page.wait_for_function("() => document.getElementById('position').value", polling=20, timeout=60_000)

    def steps_out_of_sight(self, steps: range) -> list[int]:
        self.page.goto("about:blank")
        return cast(list[int], self.page.evaluate(STEPS_OUT_OF_SIGHT, [Path("replay.html").read_text(), list(steps)]))

    def open_generated(self, recipe: str, *flags: str, address: str = "") -> None:
        Path("case.in").write_text(run("gridbatch", "gen", *recipe.split(), "--count=1").stdout)
        self.open("case.in", *flags, address=address)

    def find_board(self, side: int) -> None:
        """The board must be square, whole in sight, and have nothing picked."""
        self.left, self.top, right, _ = self.box_of("board")
        self.cell = (right - self.left) / side

    def box_of(self, colour: str, strength: float = 1) -> list[float]:
        return cast(list[float], self.page.evaluate(BOX_OF_COLOUR, [colour, strength]))

    def marked(self, colour: str, strength: float = 1) -> Cells | None:
        """The cells within the marks of this colour. An arrow's head may stand a little outside them."""
        if not (box := self.box_of(colour, strength)):
            return None
        left, top, right, bottom = (
            (edge - start) / self.cell for edge, start in zip(box, [self.left, self.top] * 2, strict=True)
        )
        return int(top + 0.7) + 1, int(left + 0.7) + 1, int(bottom + 0.3), int(right + 0.3)

    def press_cell(self, row: int, col: int) -> None:
        self.press_at(self.left + (col - 0.5) * self.cell, self.top + (row - 0.5) * self.cell)

    def press_at(self, x: float, y: float) -> None:
        if not self.is_on_a_phone:
            return self.page.mouse.click(x, y)
        # Sooner, it might be the second of a double tap.
        time.sleep(max(0, self.tapped_at + 0.5 - time.time()))
        self.page.touchscreen.tap(x, y)
        self.tapped_at = time.time()

    def press_twice_at(self, x: float, y: float) -> None:
        """A double click or a double tap, however busy the machine is."""
        if not self.is_on_a_phone:
            return self.page.mouse.dblclick(x, y)
        self.tap_quickly([(x, y)] * 2)

    def tap_quickly(self, points: list[tuple[float, float]]) -> None:
        touch, now = self.page.context.new_cdp_session(self.page), time.time()
        for index, (x, y) in enumerate(points):
            for delay, kind, fingers in [(0, "touchStart", [{"x": x, "y": y}]), (1 / 16, "touchEnd", [])]:
                event = {"type": kind, "touchPoints": fingers, "timestamp": now + index / 8 + delay}
                touch.send("Input.dispatchTouchEvent", event)

    def press_twice(self, target: str | Locator) -> None:
        found = self.page.locator(target) if isinstance(target, str) else target
        found.scroll_into_view_if_needed()
        box = found.bounding_box()
        assert box
        self.press_twice_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def press(self, target: str | Locator) -> None:
        found = self.page.locator(target) if isinstance(target, str) else target
        (found.tap if self.is_on_a_phone else found.click)()

    def open_tab(self, name: str) -> None:
        if self.page.is_visible(f"#tab-{name}"):
            self.press(f"#tab-{name}")

    def keys(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def scroll(self, pixels: int) -> None:
        """Turns the wheel over the list of all steps, and waits until that is at rest."""
        self.page.hover("#steps")
        before = self.scrolled()
        self.page.mouse.wheel(0, pixels)
        self.page.wait_for_function("before => document.getElementById('steps').scrollTop !== before", arg=before)
        while before != (before := self.scrolled()):
            self.page.evaluate("async () => { for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame); }")

    def scrolled(self) -> float:
        return cast(float, self.page.evaluate("() => document.getElementById('steps').scrollTop"))

    def top_row(self) -> Locator:
        corner = self.page.locator("#steps").bounding_box()
        name = self.page.evaluate("({ x, y }) => document.elementFromPoint(x + 9, y + 1).id", corner)
        return self.page.locator(f"#{name}")

    def sees(self, target: str | Locator) -> bool:
        return cast(bool, (self.page.locator(target) if isinstance(target, str) else target).evaluate(IS_IN_SIGHT))

    def expect_text(self, selector: str, text: str | list[str]) -> None:
        expect(self.page.locator(selector)).to_have_text(text)

    def step(self) -> int:
        return int(self.page.inner_text("#position").split()[0])

    def picture(self) -> str:
        return cast(str, self.page.evaluate("() => document.getElementById('board').toDataURL()"))

    def screenshot(self, name: str) -> None:
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}-{self.screen}.png"))
