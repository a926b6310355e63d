"""Opens a page in a real Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
needs_browser = pytest.mark.skipif(not BROWSER, reason="needs chromium on PATH")


def browse(page, *more):
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={page.parent / 'browser'}", *more]
    command = [BROWSER, *flags, page.as_uri()]
    return subprocess.run(command, check=True, capture_output=True, timeout=300).stdout.decode()


def evaluate(page, expression, width=1100):
    """The value of a JavaScript expression, in a copy of the page that may run scripts."""
    text = re.sub(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", page.read_text("utf-8"))
    probe = page.with_name("probe.html")
    script = f"document.documentElement.dataset.found = JSON.stringify({expression})"
    probe.write_text(f"{text}<script>{script}</script>", encoding="utf-8")
    dom = browse(probe, "--dump-dom", f"--window-size={width},900")
    return json.loads(html.unescape(re.search(r'data-found="([^"]*)"', dom)[1]))
