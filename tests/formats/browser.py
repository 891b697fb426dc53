"""Drives the HTML report with a real mouse in headless Chromium, over its DevTools pipe."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import harness

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe --window-size=1000,900"""
SKIPPED = 77
NAME = "<img src=x onerror=alert(1)>"


class Browser:
    def __init__(self, folder):
        flags = FLAGS.split() + [f"--user-data-dir={folder}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads commands on descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM]
        self.process = subprocess.Popen(
            command + flags, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.session, self.requests = {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            text = bytearray()
            while (byte := self.process.stdout.read(1)) != b"\0":
                assert byte, "Chromium ended"
                text += byte
            answer = json.loads(text)
            if answer.get("method") == "Network.requestWillBeSent":
                self.requests.append(answer["params"]["request"]["url"])
            if "id" in answer:
                return answer["result"]

    def value(self, code):
        return self.call("Runtime.evaluate", expression=code)["result"].get("value")

    def wait_for(self, code):
        deadline = time.monotonic() + 60
        while not self.value(code):
            assert time.monotonic() < deadline, f"never true: {code}"
            time.sleep(0.05)

    def mouse(self, selector, *events):
        box = f"document.querySelector({selector!r}).getBoundingClientRect()"
        x, y = self.value(f"{box}.x + {box}.width / 2"), self.value(f"{box}.y + {box}.height / 2")
        for event in events:
            self.call("Input.dispatchMouseEvent", type=event, x=x, y=y, button="left", clickCount=1)

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()


class Report(unittest.TestCase):
    def test_views_switch_and_values_show_on_hover(self):
        folder = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, folder, ignore_errors=True)
        page, script = Path(folder, "page.html"), f'output 2d6 named "{NAME}"'
        self.assertEqual(harness.run(script, "-o", page).returncode, 0)
        browser = Browser(Path(folder, "profile"))
        self.addCleanup(browser.close)
        browser.call("Network.enable")
        browser.call("Page.navigate", url=page.as_uri())
        browser.wait_for("document.readyState == 'complete' && !!document.querySelector('#hint')")
        self.assertNotIn("97.22%", browser.value("document.body.innerText"))
        self.assertIn(script, browser.value("document.querySelector('pre').innerText"))

        browser.mouse(".normal [data-hint]", "mouseMoved")
        browser.wait_for("!document.querySelector('#hint').hidden")
        hint = browser.value("document.querySelector('#hint').innerText")
        self.assertEqual(hint, f"{NAME} · 2: 2.78%")

        browser.mouse("[for=at-least]", "mousePressed", "mouseReleased")
        browser.wait_for("document.body.innerText.includes('97.22%')")
        self.assertEqual(browser.value("document.images.length"), 0)
        fetched = [url for url in browser.requests if not url.startswith("data:")]
        self.assertEqual(fetched, [page.as_uri()])


if __name__ == "__main__":
    if not CHROMIUM:
        print("Chromium is not on the PATH", file=sys.stderr)
        sys.exit(1 if os.environ.get("CI") else SKIPPED)
    unittest.main()
