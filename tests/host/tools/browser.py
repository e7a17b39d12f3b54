# SPDX-License-Identifier: Apache-2.0
"""A real Chromium, for the live page."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from scripts.env import debian

PATIENCE_MS = 120_000


@contextmanager
def chromium():
    debian.require("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])
        try:
            page = browser.new_page(viewport={"width": 1200, "height": 800})
            page.set_default_timeout(PATIENCE_MS)
            yield page
        finally:
            browser.close()
