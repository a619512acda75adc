"""The replay page in headless Chromium, on a desktop and on a phone. SCREENSHOTS names a folder for pictures of it."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from conftest import PUZZLES, ROOT, run
from playwright.sync_api import Browser, Page, expect, sync_playwright
from reader import PALE, Reader

SCREENS = {
    "desktop": (1280, 800),
    "small-desktop": (1024, 600),
    "low-desktop": (1366, 620),
    "tablet": (768, 1024),
    "phone": (390, 720),
    "small-phone": (360, 640),
    "landscape": (720, 390),
    "small-landscape": (640, 360),
}
on_a_desktop = pytest.mark.parametrize("reader", ["desktop"], indirect=True)
on_every_phone = pytest.mark.parametrize("reader", list(SCREENS)[4:], indirect=True)

# In step 27 knight 22 pushes knight 14 onto ten traps, and it leaves.
DUEL = "knights --seed=13 --profile=contest"
FATAL_PUSH = (
    "knight 14 is pushed by knight 22 onto 10 traps "
    "(row 24, column 17; row 24, column 18; row 24, column 19; row 26, column 15; 6 more): "
    "no health is left, so it leaves"
)
KNIGHT_14, KNIGHT_22, TRAPS = (24, 15, 29, 19), (23, 20, 24, 21), (24, 15, 29, 19)

PICKED_ROWS = "#story [aria-selected=true]"


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture(scope="module")
def windows() -> dict[bool, Page]:
    """A new window costs more than most tests, so there is one with a mouse, and one for fingers."""
    return {}


@pytest.fixture(params=["desktop", "phone"])
def reader(browser: Browser, windows: dict[bool, Page], request: pytest.FixtureRequest) -> Iterator[Reader]:
    (width, height), is_phone = SCREENS[request.param], not request.param.endswith("desktop")
    if is_phone not in windows or windows[is_phone].is_closed():
        windows[is_phone] = browser.new_page(device_scale_factor=1 + is_phone, has_touch=is_phone, is_mobile=is_phone)
    page = windows[is_phone]
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    faults: list[object] = []

    def note(is_fine: bool, what: object) -> None:
        if not is_fine:
            faults.append(what)

    page.on("console", lambda message: note(message.type != "error", message.text))
    page.on("pageerror", lambda error: note(False, error))
    page.on("request", lambda request: note(request.url.startswith(("file:", "data:", "blob:")), request))
    yield Reader(page, request.param)
    assert not faults


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_every_step_says_what_the_text_says(reader: Reader, puzzle: str) -> None:
    reader.page.emulate_media(reduced_motion="no-preference")
    reader.open_generated(f"{puzzle} --seed=4 --side=9")
    last = int(reader.page.get_attribute("#slider", "max") or 0)
    for frame in run("gridbatch", "show", "case.in", "--all").stdout.split("\n\n")[1:-1][:30]:
        heading, *lines = frame.splitlines()
        reader.expect_text("#caption", heading.split(": ", 1)[1])
        reader.expect_text("#score", lines[-1].split()[-1])
        reader.expect_text("#steps .now.event", [line[2:] for line in lines if line.startswith("- ")])
        chips = reader.page.eval_on_selector_all("#gauges button", "chips => chips.map(chip => chip.ariaLabel)")
        gauges = [chip for line in lines if line.startswith("health") for chip in line[8:].split(", ")]
        assert chips == [f"knight {gauge}" for gauge in gauges]
        reader.keys("ArrowRight")
    assert reader.step() == min(last, 30) > 1
    reader.press(reader.page.locator("#steps .event").nth(2))
    reader.screenshot(puzzle)


def test_the_controls(reader: Reader) -> None:
    reader.open(ROOT / "data/killbots.in")
    page, start = reader.page, reader.picture()
    page.locator("#slider").fill("3")
    reader.expect_text("#position", "3 / 5")
    assert reader.picture() != start
    for key, step in [("ArrowLeft", 2), ("ArrowRight", 3), ("End", 5), ("Home", 0)]:
        reader.keys(key)
        assert reader.step() == step
    assert reader.picture() == start

    reader.keys("Space")
    reader.expect_text("#play", "Pause")
    reader.keys("Space")
    reader.expect_text("#play", "Play")
    page.select_option("#speed", label="fast")
    reader.press("#play")
    reader.expect_text("#position", "5 / 5")
    reader.press(page.get_by_text("0. the start"))
    assert reader.step() == 0

    def drag() -> None:
        page.mouse.move(200, 200)
        page.mouse.down()
        page.mouse.move(250, 230)
        page.mouse.up()

    for change in [lambda: reader.press("#zoom-in"), drag]:
        change()
        assert reader.picture() != start
        reader.press("#fit")
        assert reader.picture() == start
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_class("dark")
    assert reader.picture() != start


def test_a_knight_that_leaves_shows_its_outline_its_traps_and_its_pusher(reader: Reader) -> None:
    reader.open_generated(DUEL, "--step=27")
    reader.find_board(40)
    reader.expect_text("#steps .now.event", FATAL_PUSH)
    assert (reader.marked("other"), reader.marked("cell")) == ((23, 15, 29, 21), TRAPS)

    reader.press_cell(27, 18)
    reader.expect_text("#story-name", "knight 14")
    reader.expect_text(PICKED_ROWS, FATAL_PUSH)
    assert [reader.marked(colour) for colour in ["picked", "other", "cell"]] == [KNIGHT_14, KNIGHT_22, TRAPS]
    reader.screenshot("leaving")


def test_a_chip_or_a_cell_narrows_the_list_to_its_story(reader: Reader) -> None:
    reader.open_generated(DUEL)
    reader.find_board(40)
    reader.open_tab("gauges")
    reader.press(reader.page.get_by_role("button", name="knight 14:"))
    text = run("gridbatch", "show", "case.in", "--all").stdout
    reader.expect_text("#story .event", re.findall(r"^- (.*knight 14\b.*)", text, re.MULTILINE))
    expect(reader.page.locator("#steps")).to_be_hidden()
    for button, step in [("#next", 25), ("#next", 27), ("#next", 29), ("#previous", 27)]:
        reader.press(button)
        assert reader.step() == step
    assert reader.sees(PICKED_ROWS)

    # The knight's outline lies on the trap, so the trap is the second thing there.
    reader.press("#widen")
    for name in ["knight 14", "cell row 24, column 17"]:
        reader.press_cell(24, 17)
        reader.expect_text("#story-name", name)
    reader.expect_text("#story .event", [FATAL_PUSH])
    assert reader.marked("picked") == (24, 17, 24, 17)
    reader.press_cell(24, 17)
    expect(reader.page.locator("#steps")).to_be_visible()


def test_a_story_starts_with_the_fate_of_its_piece_and_marks_its_own_rows(reader: Reader) -> None:
    # Knight 2 pushes knight 3 onto a trap, and is then pushed onto two traps itself, one after the other.
    board = "0 0 0 0\n0 0 0 1\n0 0 1 0\n0 0 1 0\n"
    Path("case.in").write_text(f"4 3 3\n{board}1 3 1 1 4\n2 2 1 1 5\n2 3 1 1 1\n2 1\n1 2\n1 2\n")
    for piece, fate in [
        (1, "It stays to the end. Its health stays at 4."),
        (3, "It leaves in step 1. Its health falls from 1 to 0, in step 1."),
        (2, "It stays to the end. Its health falls from 5 to 3, first in step 2."),
    ]:
        reader.open("case.in", address=f"#piece={piece}")
        reader.expect_text("#fate", fate)
        assert reader.sees("#fate")
    caused, *suffered = reader.page.locator("#story .event").all_inner_texts()
    assert caused.startswith("knight 3 is pushed by knight 2") and len(suffered) == 2
    reader.expect_text("#story .own.decisive", suffered)
    looks = reader.page.eval_on_selector_all("#story .event", "rows => rows.map(row => getComputedStyle(row).color)")
    assert looks[0] != looks[1] == looks[2]
    reader.keys("End")
    expect(reader.page.locator(PICKED_ROWS)).to_have_css("color", looks[2])


@on_a_desktop
def test_a_candidate_and_both_bots_of_a_crash_have_their_fate(reader: Reader) -> None:
    Path("case.in").write_text("|-|-|\n")
    reader.open("case.in", address="#piece=2")
    verdict = "the horizontal C1-E1 is rejected: it shares C1 with the horizontal A1-C1"
    reader.expect_text("#fate", f"In step 1, {verdict}.")
    reader.expect_text("#story .own", [verdict])

    Path("case.in").write_text("@.+#\n")
    crash = "the fastbot from C1 hits the robot at B1: junk"
    for piece in [1, 2]:
        reader.open("case.in", address=f"#piece={piece}")
        reader.expect_text("#fate", f"In step 2, {crash}.")
        reader.expect_text("#story .own", [crash])
    reader.follow_link("#cell=2")
    expect(reader.page.locator("#fate")).to_be_hidden()


def test_zooming_keeps_the_picked_piece_in_view(reader: Reader) -> None:
    Path("case.in").write_text("." * 39 + "+\n" + ("." * 40 + "\n") * 38 + "@" + "." * 39 + "\n")
    reader.open("case.in", address="#piece=1")
    for _ in range(6):
        reader.press("#zoom-in")
    left, top, right, bottom = reader.box_of("blue")
    assert right - left == pytest.approx(bottom - top, abs=1) and right - left > 40


def test_play_stops_at_the_end_of_the_picked_piece_and_then_shows_the_whole_game(reader: Reader) -> None:
    Path("case.in").write_text(("." * 200 + "\n") * 199 + "+" + "." * 99 + "@" + "." * 95 + "+..#\n")
    reader.open("case.in", address="#step=0&piece=2")
    assert not reader.box_of("green")
    reader.page.select_option("#speed", label="fastest")
    reader.press("#play")
    reader.expect_text("#position", "6 / 199")
    reader.expect_text("#play", "Play")
    reader.expect_text("#story .now.event", ["the fastbot from GM200 hits the robot at GL200: junk"])

    reader.press("#play")
    reader.expect_text("#position", "199 / 199")
    assert reader.sees("#steps .now.step") and reader.box_of("green")


@on_a_desktop
def test_the_keys_work_after_a_speed_is_chosen(reader: Reader) -> None:
    reader.open_generated(DUEL)
    speed = reader.page.locator("#speed")
    speed.focus()
    reader.keys("ArrowUp", "ArrowRight", "ArrowRight", "ArrowLeft", "t", "f")
    assert (reader.step(), speed.input_value()) == (1, "0.7")
    expect(reader.page.locator("html")).to_have_class("dark")
    reader.keys("Space")
    reader.expect_text("#play", "Pause")


def test_one_heap_of_junk_can_be_seen_on_a_full_size_board(reader: Reader) -> None:
    rows = ["." * 1000] * 1000
    rows[301], rows[999] = "*".rjust(702, ".").ljust(1000, "."), "@..+" + "+#".rjust(996, ".")
    Path("case.in").write_text("\n".join(rows))
    reader.open("case.in")
    reader.find_board(1000)
    left, top, right, bottom = reader.box_of("grey")
    assert [(left + right) / 2, (top + bottom) / 2] == pytest.approx(
        [reader.left + 701.5 * reader.cell, reader.top + 301.5 * reader.cell], abs=2
    )
    # The two bots crash in the corner, and their junk is seen too.
    reader.keys("End")
    assert reader.box_of("grey")[3] > reader.top + 990 * reader.cell


@pytest.mark.parametrize("reader", ["tablet", "low-desktop", "small-desktop"], indirect=True)
def test_a_middling_screen_has_room_for_the_board_and_the_story(reader: Reader) -> None:
    reader.open_generated(DUEL, address="#step=25&piece=14")
    left, _, right, _ = reader.box_of("board")
    assert right - left >= (500 if reader.screen == "tablet" else 400)
    assert sum(map(reader.sees, reader.page.locator("#story .event").all())) >= 3
    reader.screenshot("story")


def test_a_bot_shows_its_way_and_its_end(reader: Reader) -> None:
    reader.open(ROOT / "data/killbots.in")
    reader.find_board(7)
    reader.press_cell(4, 6)
    reader.expect_text("#story-name", "robot that starts at F4")
    reader.expect_text(PICKED_ROWS, "the fastbot from F4 hits the robot at E4: junk")
    assert [reader.marked("picked"), reader.marked("cell", PALE)] == [(4, 6, 4, 6), (4, 5, 4, 5)]
    assert reader.marked("other", PALE) in [(4, 5, 4, 7), (4, 6, 4, 7)]
    reader.screenshot("later")


def test_the_marks_of_another_step_are_pale_and_name_it(reader: Reader) -> None:
    reader.open_generated(DUEL, "--step=27")
    reader.find_board(40)
    reader.press_cell(27, 18)
    for key, label in [("ArrowRight", ["earlier: step 27"]), ("ArrowLeft", [])]:
        reader.keys(key)
        assert reader.page.locator("#marked-step:visible").all_inner_texts() == label
        assert [reader.marked("other"), reader.marked("cell")] == ([None, None] if label else [KNIGHT_22, TRAPS])
        assert not label or reader.marked("picked", PALE) == KNIGHT_14
        assert not label or reader.page.locator("#marked-step").bounding_box()["x"] >= reader.box_of("board")[2]


@pytest.mark.parametrize("reader", ["small-desktop", "small-phone"], indirect=True)
def test_the_legend_explains_the_marks_and_the_address(reader: Reader) -> None:
    reader.open_generated(DUEL, address="#step=28&piece=14")
    reader.open_tab("legend")
    for words in ["picked", "in the event", "event's cell", "path", "move", "not there now", "in another step", "link"]:
        assert reader.sees(reader.page.locator("#legend").get_by_text(words)), words
    reader.screenshot("legend")


def test_a_double_click_counts_as_one(reader: Reader) -> None:
    reader.open_generated(DUEL, "--step=27")
    reader.find_board(40)
    page = reader.page

    def expect_story(name: str, step: int) -> None:
        assert (page.inner_text("#story-name"), reader.step()) == (name, step)

    # At the top of the list the story's buttons come under the pointer, and further down its rows.
    for place in ["start", "center", "end"]:
        row = page.locator("#steps").get_by_text(FATAL_PUSH)
        row.evaluate("(row, block) => row.scrollIntoView({ block })", place)
        reader.press_twice(row)
        expect_story("knight 14", 27)
        reader.press_twice("#widen")
        expect_story("", 27)
    reader.press_twice_at(reader.left + 17.5 * reader.cell, reader.top + 26.5 * reader.cell)
    expect_story("knight 14", 27)
    reader.open_tab("gauges")
    reader.press_twice(page.get_by_role("button", name="knight 22:"))
    expect_story("knight 22", 27)
    reader.press_twice("#forward")
    expect_story("knight 22", 29)


@pytest.mark.parametrize(("reader", "side"), [("desktop", 9), ("phone", 61), ("desktop", 201)], indirect=["reader"])
def test_a_click_on_the_hero_picks_the_hero(reader: Reader, side: int) -> None:
    rows = ["+" * side] * (side // 2)
    Path("case.in").write_text("\n".join([*rows, "@".center(side, "+"), *rows]))
    reader.open("case.in")
    left, top, right, bottom = reader.box_of("green")
    # In step 1 bots arrive in its cell. The second click is off the star's middle.
    for step, share in [(0, 0.5), (1, 0.7)]:
        reader.keys("Escape", "0", *["ArrowRight"] * step)
        reader.press_at(left + share * (right - left), top + share * (bottom - top))
        expect(reader.page.locator("#story-name")).to_have_text(re.compile(f"hero at [A-Z]+{side // 2 + 1}"))


@on_a_desktop
def test_play_follows_the_picked_piece_and_keeps_its_pace_on_a_slow_device(
    reader: Reader, request: pytest.FixtureRequest
) -> None:
    Path("case.in").write_text("@" + "." * 998 + "#\n")
    page = reader.page
    # A window keeps its false clock.
    request.addfinalizer(page.close)
    page.clock.install(time=0)
    reader.open("case.in", address="#step=0&piece=1")
    page.clock.pause_at(3600)
    page.select_option("#speed", label="fastest")
    page.dispatch_event("#play", "click")
    # This device draws two frames a second.
    for step in [60, 120, 180]:
        page.clock.fast_forward(500)
        assert reader.step() == step
        assert reader.box_of("picked") and reader.box_of("amber")

    # A reader who has looked away is left there.
    page.locator("#board").focus()
    reader.keys(*["Shift+ArrowRight"] * 25)
    page.clock.fast_forward(500)
    assert reader.step() == 240 and not reader.box_of("amber")
    page.clock.fast_forward(60_000)
    assert (reader.step(), page.inner_text("#play")) == (999, "Play")


def test_the_list_holds_every_command_and_every_knight_has_a_chip_in_sight(reader: Reader) -> None:
    reader.open_generated(DUEL)
    numbers: set[int] = set()
    for _ in range(4):
        numbers |= {int(text.split(".")[0]) for text in reader.page.locator("#steps .step").all_inner_texts()}
        if 100 not in numbers:
            reader.scroll(2000)
    assert numbers == set(range(101))
    reader.scroll(10_000)
    assert reader.sees(reader.page.get_by_text("100. knight"))
    reader.open_tab("gauges")
    assert [reader.sees(chip) for chip in reader.page.locator("#gauges button").all()] == [True] * 30


def test_a_candidate_is_marked_with_its_rival_and_the_reason(reader: Reader) -> None:
    reason = "the horizontal U2-X2 is rejected: it shares U2 with the horizontal S2-U2"
    reader.open_generated("fenceposts --seed=1 --profile=small --side=30")
    reader.find_board(30)

    def expect_marks() -> None:
        reader.expect_text("#story-name", "rejected candidate U2-X2")
        expect(reader.page.locator(PICKED_ROWS).last).to_have_text(reason)
        assert reader.sees(reader.page.locator(PICKED_ROWS).last)
        assert [reader.marked(colour) for colour in ["picked", "other"]] == [(2, 21, 2, 24), (2, 19, 2, 21)]

    reader.press_cell(2, 23)
    assert reader.box_of("picked", PALE) and not reader.box_of("other")
    reader.keys("ArrowRight")
    expect_marks()
    reader.press("#widen")
    row = reader.page.locator("#steps").get_by_text(reason)
    row.evaluate("row => row.scrollIntoView({ block: 'start' })")
    place = reader.scrolled()
    reader.press(row)
    expect_marks()
    reader.screenshot("rival")
    reader.press("#widen")
    assert reader.scrolled() == place > 0
    assert reader.marked("picked") is None


def test_the_last_reason_of_a_lattice_can_be_reached(reader: Reader) -> None:
    reader.open_generated("fenceposts --seed=1 --profile=lattice --side=400")
    reasons = re.findall(r"^- (.*rejected.*)", run("gridbatch", "show", "case.in", "--all").stdout, re.MULTILINE)
    assert len(reasons) > 40_000
    reader.keys("End")
    reader.press(reader.page.locator("#steps").get_by_text(reasons[-1]))
    reader.expect_text(PICKED_ROWS, reasons[-1])
    assert reader.box_of("picked") and reader.box_of("other")

    # Scrolling up into rows that are not built yet moves the rows by just as much.
    reader.keys("Escape")
    reader.scroll(-500_000)
    for _ in range(6):
        row = reader.top_row()
        assert row.inner_text() == reasons[int((row.get_attribute("id") or "").split("-")[1]) - 2]
        before = row.evaluate("row => row.getBoundingClientRect().y")
        reader.scroll(-1500)
        assert row.evaluate("row => row.getBoundingClientRect().y") == pytest.approx(before + 1500, abs=3)


def test_the_address_holds_the_step_and_the_selection(reader: Reader) -> None:
    reader.open_generated(DUEL, "--step=26")
    page = reader.page
    assert reader.step() == 26 and "#" not in page.url
    reader.press("#forward")
    page.wait_for_url("**#step=27")
    page.reload()
    reader.expect_text("#position", "27 / 100")

    reader.press(page.locator("#steps").get_by_text(FATAL_PUSH))
    page.wait_for_url(re.compile(r"#step=27&piece=14&event=\d+$"))
    picture = reader.picture()
    reader.open("case.in", address="#" + page.url.split("#")[1])
    reader.expect_text(PICKED_ROWS, FATAL_PUSH)
    assert reader.picture() == picture

    for address, step in [("step=5000&piece=31", 100), ("step=-1&cell=0&event=1", 0), ("step=3&piece=<b>", 3)]:
        page.evaluate("address => location.hash = address", address)
        reader.expect_text("#position", f"{step} / 100")
        expect(page.locator("#steps")).to_be_visible()


@on_a_desktop
def test_each_steps_link_opens_with_the_step_in_sight(reader: Reader) -> None:
    reader.open_generated(DUEL)
    assert reader.steps_out_of_sight(range(101)) == []


@pytest.mark.parametrize("reader", ["small-desktop", "small-phone", "small-landscape"], indirect=True)
def test_a_link_shows_its_row_on_a_small_screen(reader: Reader) -> None:
    reader.open_generated(DUEL, address="#step=7")
    assert reader.sees("#steps .now.step")
    reader.follow_link("#step=29&piece=14")
    assert reader.sees(PICKED_ROWS)

    # A link that is opened in the same tab counts for more than the reader's scrolling.
    reader.keys("Escape")
    reader.scroll(2000)
    reader.page.evaluate("() => { location.hash = 'step=7' }")
    reader.expect_text("#position", "7 / 100")
    assert reader.sees("#steps .now.step")


@on_every_phone
def test_a_phone_has_room_for_the_board_the_controls_and_the_events(reader: Reader) -> None:
    reader.open_generated(DUEL, "--step=27")
    for part in ["title", "caption", "score", "board", "steps", "back", "play", "forward", "slider", "speed", "fit"]:
        assert reader.sees(f"#{part}"), part
    assert reader.sees("#steps .now.event")
    assert reader.sees(reader.page.get_by_text("Tap a piece or an event"))
    assert reader.page.evaluate("() => document.getElementById('steps').clientHeight") >= 180
    left, top, right, bottom = reader.box_of("board")
    assert right - left == pytest.approx(bottom - top, abs=1) and right - left >= 200
    reader.screenshot("duel")
    reader.press("#steps .now.event")
    assert all(map(reader.sees, ["#previous", "#next", "#widen", PICKED_ROWS]))


@on_every_phone
def test_a_pinch_zooms_round_the_fingers(reader: Reader) -> None:
    reader.open_generated(DUEL, address="#step=0&cell=821")
    left, top, right, bottom = reader.box_of("picked")
    x, y = (left + right) / 2, (top + bottom) / 2
    touch = reader.page.context.new_cdp_session(reader.page)
    for kind, apart in [("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchMove", 80)]:
        fingers = [{"id": 0, "x": x - apart, "y": y}, {"id": 1, "x": x + apart, "y": y}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    after = reader.box_of("picked")
    assert [(after[0] + after[2]) / 2, (after[1] + after[3]) / 2] == pytest.approx([x, y], abs=2)
    assert after[2] - after[0] - 3 == pytest.approx(4 * (right - left - 2), rel=0.2)


def test_resizing_keeps_the_view(reader: Reader) -> None:
    reader.open_generated(DUEL)
    reader.find_board(40)
    reader.scroll(3000)
    top_row = reader.top_row().inner_text()
    reader.press_cell(22, 21)
    reader.keys("+", "+", "Shift+ArrowDown")

    def view() -> list[float]:
        left, top, right, _ = reader.box_of("picked")
        middle = reader.page.locator("#board").bounding_box()
        assert middle
        return [right - left, left - middle["x"] - middle["width"] / 2, top - middle["y"] - middle["height"] / 2]

    before, (width, height) = view(), SCREENS[reader.screen]
    reader.page.set_viewport_size({"width": height + 200, "height": width + 100})
    reader.page.wait_for_function("() => board.width === Math.floor(board.clientWidth * devicePixelRatio)")
    assert view() == pytest.approx(before, abs=2)
    reader.keys("Escape")
    assert reader.top_row().inner_text() == top_row


def test_the_keyboard_alone(reader: Reader) -> None:
    reader.open_generated(DUEL, "--step=27")
    reader.find_board(40)

    def tab_to(name: str) -> None:
        for _ in range(60):
            reader.keys("Tab")
            if reader.page.evaluate("() => document.activeElement.id") == name:
                return
        raise AssertionError(f"Tab never reaches {name}")

    tab_to("board")
    reader.keys("Shift+ArrowRight", "Shift+ArrowUp")
    left, top, _, _ = reader.box_of("board")
    assert top > reader.top + 15 and (left < reader.left - 15 or left <= 36) and reader.step() == 27
    reader.keys("0", "Enter")
    reader.expect_text("#story-name", "knight 28")
    reader.keys("Escape")

    tab_to("forward")
    reader.keys("Space", "Enter")
    assert reader.step() == 29
    reader.expect_text("#play", "Play")

    tab_to("steps")
    reader.keys("ArrowDown", "ArrowUp", "ArrowUp", "ArrowUp", "Enter")
    reader.expect_text(PICKED_ROWS, FATAL_PUSH)
    reader.keys("p")
    assert reader.step() == 25
    reader.keys("n", "Escape")
    assert reader.step() == 27
    expect(reader.page.locator("#steps")).to_be_focused()


def test_the_list_obeys_during_play(reader: Reader) -> None:
    reader.open_generated(DUEL)
    page = reader.page

    def play_on(steps: int) -> None:
        page.wait_for_function("step => document.getElementById('slider').value >= step", arg=reader.step() + steps)

    reader.press("#play")
    reader.scroll(1700)
    place = reader.scrolled()
    play_on(2)
    assert reader.scrolled() == place

    # The press is held over a step.
    event = page.locator("#steps").get_by_text(FATAL_PUSH)
    event.hover()
    page.mouse.down()
    play_on(1)
    page.mouse.up()
    reader.expect_text(PICKED_ROWS, FATAL_PUSH)
    reader.expect_text("#play", "Play")
    assert reader.step() == 27

    reader.keys("Escape")
    reader.scroll(-1000)
    reader.keys("End")
    reader.press("#follow")
    assert reader.sees("#steps .now.step")


def test_the_heading_has_the_files_name_as_text(reader: Reader) -> None:
    name = "<img src=x onerror=alert(1)>&amp;<!-- game -->.in"
    shutil.copy(ROOT / "data/knights.in", name)
    reader.open(Path(name).resolve())
    reader.expect_text("#title", f"{name}, case 1: knights, 5x5")
    assert reader.page.title().startswith(name)
    expect(reader.page.locator("img")).to_have_count(0)


def test_a_page_says_which_steps_it_lacks(reader: Reader) -> None:
    rows = ("0 " * 300 + "\n") * 300
    knights = "".join(f"1 {col} 1 1 9\n" for col in range(1, 300))
    Path("chain.in").write_text(f"300 299 8000\n{rows}{knights}" + "1 1\n299 3\n" * 4000)
    reader.open("chain.in")
    expect(reader.page.locator("#notice")).to_contain_text("holds steps 0 to 3,356 of 8,000")
    assert reader.sees("#notice")
    reader.follow_link("#piece=1")
    reader.expect_text("#fate", "It stays to this page's last step. Its health stays at 9.")
    reader.open("chain.in", "--step=7500")
    expect(reader.page.locator("#notice")).to_contain_text("holds steps 7,499 to 8,000 of 8,000")
    reader.expect_text("#position", "7500 / 8000")
    reader.expect_text("#steps .now.step", "7500. knight 299 is told to step left")
    reader.screenshot("part")
    reader.follow_link("#piece=1")
    reader.expect_text("#fate", "It stays to the end. On this page its health stays at 9.")


@on_a_desktop
def test_a_page_says_which_events_it_lacks(reader: Reader) -> None:
    Path("lattice.in").write_text(("|-" * 600 + "\n" + "-|" * 600 + "\n") * 600)
    reader.open("lattice.in")
    reader.keys("End")
    note = re.fullmatch(r"and ([\d,]+) more events, left out", reader.page.inner_text("#steps .note"))
    assert note and int(note[1].replace(",", "")) >= 1200 * 1198 - 1_000_000
    expect(reader.page.locator("#notice")).to_contain_text(f"leaves out {note[1]}.")


@on_a_desktop
@pytest.mark.parametrize(
    "workload",
    ["killbots-dense", "killbots-swarm", "killbots-parade", "fenceposts-large", "fenceposts-lattice", "knights-huge"],
)
def test_a_full_size_game_fits_whole_and_ends_in_the_answer(reader: Reader, workload: str) -> None:
    reader.open_generated(f"{workload.split('-')[0]} --profile={workload} --side=1000 --seed=1")
    assert Path("replay.html").stat().st_size <= 5_000_000
    expect(reader.page.locator("#notice")).to_be_hidden()
    reader.keys("End")
    reader.expect_text("#score", run("gridbatch", "solve", "case.in").stdout.strip())
    reader.page.locator("#slider").fill(str(max(2, reader.step() // 10)))
    reader.screenshot(workload)
    reader.page.emulate_media(color_scheme="dark")
    reader.press(reader.page.locator("#steps .event").first)
    assert reader.box_of("picked")
    reader.screenshot(f"{workload}-close")


@on_a_desktop
def test_a_game_in_which_nothing_happens(reader: Reader) -> None:
    for case in ["@\n", "|\n", "1 0 0\n0\n"]:
        Path("case.in").write_text(case)
        reader.open("case.in")
        reader.keys("End", "n", "f")
        reader.find_board(1)
        reader.press_cell(1, 1)
        reader.expect_text("#story-place", "0 events")
        reader.expect_text("#score", "0")


@pytest.mark.parametrize("reader", ["phone"], indirect=True)
def test_quick_taps_on_two_buttons_both_count(reader: Reader) -> None:
    reader.open(ROOT / "data/killbots.in")
    start, boxes = reader.picture(), [reader.page.locator(name).bounding_box() for name in ["#zoom-in", "#fit"]]
    reader.tap_quickly([(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes if box])
    assert reader.picture() == start
