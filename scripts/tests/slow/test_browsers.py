"""A short visit to the replay page in Firefox and in WebKit. WebKit needs a display, such as `xvfb-run` gives."""

import shutil
from pathlib import Path

import pytest
from conftest import PUZZLES, ROOT, run
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

# This counts the board's pixels that have one of the theme's colours.
COUNT_PIXELS = """
  const board = document.getElementById("board"), hex = getComputedStyle(board).getPropertyValue(`--${arguments[0]}`);
  const wanted = hex.match(/\\w\\w/g).map(part => parseInt(part, 16));
  const { data } = board.getContext("2d").getImageData(0, 0, board.width, board.height);
  return data.filter((_, at) => at % 4 === 0 && wanted.every((part, index) => data[at + index] === part)).length;
"""


def program(name):
    """Selenium would download a driver that it is not given."""
    path = shutil.which(name)
    assert path, f"{name} is missing"
    return path


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(program("WebKitWebDriver")))


@pytest.fixture(scope="module", params=[firefox, webkit])
def browser(request):
    with request.param() as browser:
        browser.set_window_size(1260, 900)
        yield browser


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def expect_text(browser, selector, text):
    """WebKit's driver gives an empty `text` for an element that hides its overflow, so this reads the property."""
    wait = WebDriverWait(browser, 30, 0.1)
    wait.until(lambda _: find(browser, selector).get_property("innerText") == text, f"{selector} is not {text!r}")


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def open_page(browser, dump):
    run("gridbatch", "show", dump, "--html", "replay.html")
    browser.get(Path("replay.html").resolve().as_uri())
    expect_text(browser, "#caption", "the start")


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_sample_plays_to_its_answer(browser, puzzle):
    open_page(browser, ROOT / f"data/{puzzle}.in")
    assert browser.execute_script(COUNT_PIXELS, "board") > 10_000
    last = find(browser, "#slider").get_attribute("max")
    Select(find(browser, "#speed")).select_by_visible_text("fastest")
    find(browser, "#play").click()
    expect_text(browser, "#position", f"{last} / {last}")
    expect_text(browser, "#score", (ROOT / f"data/{puzzle}.ans").read_text().split()[0])


def test_a_click_on_the_board_opens_a_story(browser):
    Path("case.in").write_text("@.+.#\n")
    open_page(browser, "case.in")
    ActionChains(browser).click(find(browser, "#board")).perform()
    expect_text(browser, "#story-name", "robot that starts at C1")
    expect_text(browser, "#fate", "In step 3, the robot from B1 reaches the hero: destroyed and counted.")
    assert browser.execute_script(COUNT_PIXELS, "picked") > 100
    press(browser, "n")
    WebDriverWait(browser, 30, 0.1).until(lambda _: browser.current_url.endswith("#step=3&piece=1&event=1"))


def test_the_keys_work_while_the_speed_has_the_focus(browser):
    open_page(browser, ROOT / "data/killbots.in")
    browser.execute_script("document.getElementById('speed').focus()")
    press(browser, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    expect_text(browser, "#position", "1 / 5")
    assert find(browser, "#speed").get_property("value") == "1.6"
    press(browser, Keys.SPACE)
    expect_text(browser, "#position", "5 / 5")
    press(browser, Keys.HOME)
    expect_text(browser, "#position", "0 / 5")


def test_a_large_board_is_drawn_and_its_list_follows(browser):
    run("gridbatch", "gen", "killbots", "--side=1000", "--count=1", "-o", "case.in")
    open_page(browser, "case.in")
    press(browser, Keys.END)
    expect_text(browser, "#score", run("gridbatch", "solve", "case.in").stdout.strip())
    assert browser.execute_script(COUNT_PIXELS, "grey") > 100
    row, box = find(browser, "#steps .now.step").rect, find(browser, "#steps").rect
    assert box["y"] <= row["y"] < box["y"] + box["height"]
