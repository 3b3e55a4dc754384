"""A real server on loopback and a real browser, in which a request to anywhere else fails the test."""

import os
import re

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.driving import launch, running_server

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def server(own_cache):
    """The address of `streamlit run app.py`."""
    with running_server() as started:
        yield started.url


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium could not be started; install it with: python -m playwright install chromium")
        yield browser
        browser.close()


@pytest.fixture
def new_visitor(browser):
    """Gives a page in a session of its own on each call. Keywords go to `browser.new_context`."""
    contexts, outside, faults = [], [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def visitor(**options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), refuse)
        context.set_default_timeout(60_000)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        return page

    yield visitor
    tracebacks = [
        text
        for each in contexts
        for page in each.pages
        for text in page.get_by_test_id("stException").all_inner_texts()
    ]
    for context in contexts:
        context.close()
    assert (outside, faults, tracebacks) == ([], [], [])


@pytest.fixture
def page(new_visitor):
    return new_visitor()
