"""A browser tab, which fails its test on a console error or a request."""

from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def tab(browser):
    """One for all the tests, since a new one takes longer than most of them."""
    page = browser.new_page()
    page.set_default_timeout(10_000)
    return page


@pytest.fixture
def opened(tab, tmp_path):
    faults, paths = [], []
    listeners = {
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(error),
        "request": lambda sent: sent.url in map(Path.as_uri, paths) or faults.append(sent.url),
    }

    def opened(content, width=1280, color_scheme="light"):
        paths.append(path := tmp_path / f"{len(paths)}.html")
        path.write_text(content, "utf-8") if isinstance(content, str) else content.save(path)
        tab.set_viewport_size({"width": width, "height": 720})
        tab.emulate_media(media="null", color_scheme=color_scheme)
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
