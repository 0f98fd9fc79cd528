"""The report's page in a real browser."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from selenium import webdriver
from selenium.webdriver.common.by import By

from made_up_results import class_of_sixty, eight_toolchains, result, script, student_run, write
from polybench_lab.report.palette import FIXED_LOOKS
from test_report import ODD_NAMES

BROWSER, DRIVER = Path("/usr/bin/chromium"), Path("/usr/bin/chromedriver")
MARKUP = [*ODD_NAMES, "'><img src=x onerror=alert(1)>", '"</script><b>&amp;']
RUNS = {
    "student": student_run,
    "class": class_of_sixty,
    "toolchains": eight_toolchains,
    "markup": lambda: [result(name, reason=name, notes={"disturbed": name}) for name in MARKUP],
}


@pytest.fixture(scope="module")
def browser():
    if not (BROWSER.exists() and DRIVER.exists()):
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = str(BROWSER)
    # Containers allow no sandbox and have little shared memory.
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1200,1000"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(str(DRIVER))) as driver:
        yield driver


@pytest.fixture(scope="module")
def visit(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")

    def open_page(name):
        if not (page := folder / f"{name}.html").exists():
            file = write(folder / f"{name}.json", RUNS[name]())
            assert script("report", file, "-o", page, "--figures", "none", "--tables", "none") == 0
        browser.get(page.as_uri())
        return browser

    return open_page


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def head(page, table, title):
    return page.find_element(By.XPATH, f"//table[@id='table-{table}']//th[.='{title}']")


def shown(page, table, title):
    return page.execute_script(
        """const [head] = arguments;
        return [...head.closest("table").tBodies[0].rows]
            .filter(row => row.checkVisibility())
            .map(row => row.cells[head.cellIndex].innerText)""",
        head(page, table, title),
    )


def tip_at(page, image, x, y):
    """`x` and `y` are pixels from the image's top left corner."""
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", image)
    page.execute_async_script("requestAnimationFrame(arguments[0])")
    offset = round(x - image.rect["width"] / 2), round(y - image.rect["height"] / 2)
    webdriver.ActionChains(page, duration=0).move_to_element_with_offset(image, *offset).perform()
    return find(page, "#tip").text


def pixels_of(page, image, variant):
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", image)
    picture = imread(io.BytesIO(image.screenshot_as_png))[:, :, :3]
    return np.argwhere(abs(picture - to_rgb(FIXED_LOOKS[variant].colour)).max(axis=2) < 0.01)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("student", "the GPU pays on 1 of 3"),
        ("class", "submissions/student-60/atax.cpp is fastest: 16.5×"),
        ("toolchains", "over 28 of 32 kernels"),
    ],
)
def test_the_answer_is_on_the_first_screen_and_nothing_is_loaded(visit, name, answer):
    page = visit(name)
    summary = find(page, "#summary")
    assert answer in summary.text and summary.rect["y"] + summary.rect["height"] < 500
    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    assert page.execute_script("return [...document.images].every(image => image.naturalWidth)")
    assert page.execute_script(
        "return [...document.links].every(a => document.querySelector(a.hash))"
    )
    for width in (500, 1200):
        page.set_window_size(width, 1000)
        assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert page.get_log("browser") == []


def test_a_column_sorts_by_value_across_units(visit):
    page = visit("student")
    head(page, "results", "time").click()
    rising = shown(page, "results", "time")
    assert (rising[0], rising[-1]) == ("660 ns", "900 ms")
    head(page, "results", "time").click()
    assert shown(page, "results", "time") == rising[::-1]
    head(page, "results", "size").click()
    assert shown(page, "results", "size")[0] == "MEDIUM"


def test_results_without_a_value_sort_last_both_ways(visit):
    page = visit("class")
    for first in ("0.530×", "16.5×"):
        head(page, "speedup-means", "speed-up").click()
        cells = shown(page, "speedup-means", "speed-up")
        assert cells[0] == first and set(cells[-10:]) == {"wrong", "failed"}


def test_a_filter_keeps_the_rows_with_all_its_words(visit):
    page = visit("class")
    find(page, "#results input").send_keys("WRONG student-1")
    assert shown(page, "results", "variant") == ["submissions/student-18/atax.cpp (4 threads)"]
    assert find(page, "#results output").text == "1 of 62 rows"


def test_a_long_message_folds(visit):
    message = find(visit("class"), "#faults .fold")
    folded = message.rect["height"]
    find(message, "summary").click()
    assert folded < 70 and message.rect["height"] > 500 and "atax.cpp:39" in message.text


def test_the_tallest_bar_shows_its_own_value(visit):
    page = visit("student")
    image = find(page, "#speedup img")
    pixels = pixels_of(page, image, "cuda")
    y, x = pixels[pixels[:, 0] > 40][0]  # the first below the legend
    name, case, speedup, time = tip_at(page, image, x + 5, y + 5).splitlines()
    assert (name, case, time) == ("cuda", "gemm, LARGE", "1.01 ms, 5.01 ms with copies")
    assert speedup.startswith("891× over seq")
    assert tip_at(page, image, 3, 3) == ""


def test_every_figure_shows_values(visit):
    page = visit("student")
    for image in page.find_elements(By.TAG_NAME, "img"):
        left, top, right, bottom, text = json.loads(image.get_attribute("data-tips"))[-1]
        x, y = (left + right) / 2 * image.rect["width"], (top + bottom) / 2 * image.rect["height"]
        assert tip_at(page, image, x, y) == text
    image = find(page, "#copies img")
    y, x = pixels_of(page, image, "cuda")[-1]
    assert "jacobi-2d, LARGE\ncopy in: 3.00 ms" in tip_at(page, image, x, y - 3)


def test_names_stay_text(visit):
    page = visit("markup")
    assert shown(page, "results", "variant") == shown(page, "notes", "reason") == MARKUP
    image = find(page, "img")
    *_, top, _, bottom, _ = json.loads(image.get_attribute("data-tips"))[4]
    y = (top + bottom) / 2 * image.rect["height"]
    assert tip_at(page, image, 0.9 * image.rect["width"], y).splitlines()[0] == MARKUP[4]
    assert [len(page.find_elements(By.TAG_NAME, tag)) for tag in ("img", "script", "b")] == [
        1,
        1,
        0,
    ]
    assert page.get_log("browser") == []
