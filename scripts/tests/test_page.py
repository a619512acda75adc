"""The replay page in headless Chromium. SCREENSHOTS names a folder that gets pictures of it."""

import os
import shutil
import time
from pathlib import Path

import pytest
from conftest import ROOT, run
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 1200, "height": 700}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or faults.append(request))
    yield page
    page.close()
    assert not faults


def open_replay(page, dump):
    run("gridbatch", "show", dump, "--html", "replay.html")
    started = time.monotonic()
    page.goto(Path("replay.html").resolve().as_uri())
    page.wait_for_function("() => document.getElementById('position').value", polling=20, timeout=60_000)
    print(f"{dump}: {Path('replay.html').stat().st_size} bytes, open after {time.monotonic() - started:.2f} s")


def picture(page):
    return page.evaluate("() => document.getElementById('board').toDataURL()")


def screenshot(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


@pytest.mark.parametrize("puzzle", ["killbots", "fenceposts", "knights"])
def test_every_step_says_what_the_text_says(page, puzzle):
    dump = ROOT / f"data/{puzzle}.in"
    open_replay(page, dump)
    for frame in run("gridbatch", "show", dump).stdout.split("\n\n")[1:-1]:
        heading, *lines = frame.splitlines()
        expect(page.locator("#caption")).to_have_text(heading.split(": ", 1)[1])
        expect(page.locator("#score")).to_have_text(lines[-1].split()[-1])
        expect(page.locator("#events .now p")).to_have_text([line[2:] for line in lines if line.startswith("- ")])
        if gauges := [line.removeprefix("health  ") for line in lines if line.startswith("health")]:
            expect(page.locator("#gauges li")).to_have_text(gauges[0].split(", "))
        page.click("#forward")
    page.keyboard.press("End")
    screenshot(page, puzzle)


def test_the_controls(page):
    open_replay(page, ROOT / "data/killbots.in")
    position, start = page.locator("#position"), picture(page)
    page.locator("#slider").fill("3")
    expect(position).to_have_text("3 / 5")
    assert picture(page) != start
    for key, step in [("ArrowLeft", 2), ("ArrowRight", 3), ("End", 5), ("Home", 0)]:
        page.keyboard.press(key)
        expect(position).to_have_text(f"{step} / 5")
    assert picture(page) == start

    page.click("#play")
    expect(position).to_have_text("1 / 5")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    page.select_option("#speed", label="fast")
    page.click("#play")
    expect(position).to_have_text("5 / 5")
    page.get_by_text("0. the start").click()
    expect(position).to_have_text("0 / 5")

    def drag():
        page.mouse.move(400, 300)
        page.mouse.down()
        page.mouse.move(450, 330)
        page.mouse.up()

    for change in [lambda: page.click("#zoom-in"), drag]:
        change()
        assert picture(page) != start
        page.click("#fit")
        assert picture(page) == start
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_class("dark")
    assert picture(page) != start


def test_a_file_name_stays_text(page):
    name = "<img src=x onerror=alert(1)>&amp;<!-- game -->.in"
    shutil.copy(ROOT / "data/knights.in", name)
    open_replay(page, name)
    assert page.locator("#title").inner_text().startswith(name)
    assert page.title().startswith(name)
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize(
    "workload",
    ["killbots-dense", "killbots-swarm", "killbots-parade", "fenceposts-large", "fenceposts-lattice", "knights-huge"],
)
def test_a_full_size_game_fits_and_ends_in_the_answer(page, workload):
    run("gridbatch", "gen", workload.split("-")[0], "--profile", workload, "--side=1000", "--count=1", "-o", workload)
    open_replay(page, workload)
    assert Path("replay.html").stat().st_size <= 5_000_000
    page.keyboard.press("End")
    expect(page.locator("#score")).to_have_text(run("gridbatch", "solve", workload).stdout.strip())
    page.locator("#slider").fill(str(max(2, int(page.get_attribute("#slider", "max")) // 10)))
    screenshot(page, workload)
    page.emulate_media(color_scheme="dark")
    page.locator("#events p").first.click()
    screenshot(page, f"{workload}-close")
