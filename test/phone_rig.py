"""`rmbot console` on loopback, and a headless Chromium that stands for a phone."""

import json
import math
import re
import shutil
import ssl
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

UPRIGHT, SIDEWAYS = {"width": 390, "height": 760}, {"width": 800, "height": 360}
SMALL, LARGE = {"width": 320, "height": 568}, {"width": 412, "height": 860}
PATIENCE = 60.0  # s; only a failure waits this long
REST = 34  # degrees, the default
BOARD_2 = [24, 25, 19, 4, 49, 56, 28, 30, 50, 43, 36, 7, 11, 22, 57, 58]
COLOURS = ("blue", "green", "red", "yellow")
_SHOWS_WHOLE = """element => new Promise(resolve => new IntersectionObserver(([seen]) => resolve(
    seen.intersectionRatio > 0.99 && element.scrollHeight <= element.clientHeight + 1
        && element.scrollWidth <= element.clientWidth + 1)).observe(element))"""


def find_chromium():
    return (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )


def wait_for(condition, meanwhile=lambda: time.sleep(0.05)):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "still waiting"
        meanwhile()
    return result


class Client:
    """A script that trusts only the console's own certificate."""

    def __init__(self, link, folder):
        self.link, self.folder = link, Path(folder)
        self.origin, self.token = link.split("/#token=")
        self.tls = ssl.create_default_context(cafile=self.folder / "certificate.pem")
        direct = urllib.request.ProxyHandler({})
        self._opener = urllib.request.build_opener(
            direct, urllib.request.HTTPSHandler(context=self.tls)
        )

    def request(self, path, body=None, headers=None):
        """The status and the answer. A body makes it a POST."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        try:
            answer = self._opener.open(
                urllib.request.Request(self.origin + path, data, headers), timeout=PATIENCE
            )
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            is_json = answer.headers.get_content_type() == "application/json"
            return answer.status, json.load(answer) if is_json else answer.read()

    def do(self, command, **fields):
        status, answer = self.request(f"/api/{command}", fields)
        assert status == 200, answer
        return answer

    def state(self):
        status, answer = self.request("/api/state")
        assert status == 200, answer
        return answer

    def robot(self):
        return self.state()["robot"]


@contextmanager
def served(command, folder):
    """Runs a command that prints the console's link, and checks that it ends cleanly."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            links = (re.search(r"https://\S+", line) for line in process.stdout)
            yield Client(next(filter(None, links))[0], folder)
        finally:
            process.terminate()
            process.communicate(timeout=PATIENCE)
        assert process.returncode == 0


def console(folder, *arguments):
    main = "import sys; from rm_cli.main import main; sys.exit(main())"
    options = "--host", "127.0.0.1", "--port", "0", "--set", f"console.folder={folder}"
    return served([sys.executable, "-c", main, "console", *options, *map(str, arguments)], folder)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        yield browser
        browser.close()


class Phone:
    def __init__(self, browser, link, size=UPRIGHT, locale="en-GB", scale=1, script=""):
        self.context = browser.new_context(
            viewport=size,
            device_scale_factor=scale,
            is_mobile=True,
            has_touch=True,
            ignore_https_errors=True,
            locale=locale,
            permissions=[
                "clipboard-read",
                "clipboard-write",
                "accelerometer",
                "gyroscope",
                "magnetometer",
            ],
        )
        self.context.set_default_timeout(1000 * PATIENCE)
        self.page = self.context.new_page()
        self.errors, self.requested = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requested.append(request.url))
        self.devtools = self.context.new_cdp_session(self.page)
        self._fingers, self._tremor, self._date = [], 0, 0.0
        self.page.add_init_script(script)
        self.page.goto(link)

    def see(self, selector):
        self.page.wait_for_selector(selector)

    def tap(self, selector):
        """As a tap of its own, however soon after the last."""
        self.page.locator(selector).scroll_into_view_if_needed()
        self.see(f"{selector}:not(:disabled)")
        self.tap_quickly(selector, times=1)

    def tap_quickly(self, selector, times=2, apart=0.15):
        """All on the same spot, whatever has come to lie there."""
        point = self._point(selector)
        # Dated events, so that neither a busy nor a quick computer changes what is a double tap.
        self._date = max(self._date + 1.0, time.time())
        for tap in range(times):
            self._date += apart * bool(tap)
            for kind, points, after in (("touchStart", [point], 0.0), ("touchEnd", [], 0.03)):
                event = {"type": kind, "touchPoints": points, "timestamp": self._date + after}
                self.devtools.send("Input.dispatchTouchEvent", event)
            self.page.wait_for_timeout(1000 * apart * (tap + 1 < times))

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.focus("#layout")
        self.page.keyboard.press("Control+v")

    def shows_whole(self, selector):
        """Whether all of it is on the screen, with nothing scrolled out of sight or cut off."""
        return self.page.eval_on_selector(selector, _SHOWS_WHOLE)

    def show(self, view):
        self.see("body:not(.offline)")
        self.tap(f"[data-view={view}]")

    def tap_cell(self, cell, times=1):
        self.page.locator(selector := f"[data-cell='{cell}']").scroll_into_view_if_needed()
        self.tap_quickly(selector, times)

    def enter(self, cells):
        self.see("body:not(.offline)")
        for index, cell in enumerate(cells):
            if index % 4 == 0:
                self.tap(f"#palette .{COLOURS[index // 4]}")
            self.tap_cell(cell)

    def press(self, selector, right=0.0, up=0.0):
        """Puts one more finger down, off the element's centre by these shares of its half width."""
        self._fingers.append({**self._point(selector, right, up), "id": len(self._fingers)})
        touch = {"type": "touchStart", "touchPoints": self._fingers}
        self.devtools.send("Input.dispatchTouchEvent", touch)

    def lift(self):
        self._fingers = []
        self.devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def hold_at(self, degrees, sideways=False):
        """One reading of the emulated sensor, with a hand's tremor. Call it again and again."""
        self._tremor += 1
        angle = degrees + math.sin(self._tremor)
        angles = {"beta": 0, "gamma": -angle} if sideways else {"beta": angle, "gamma": 0}
        self.devtools.send("DeviceOrientation.setDeviceOrientationOverride", {"alpha": 0, **angles})
        self.page.wait_for_timeout(30)

    def switch_to_tilt(self, sideways=False):
        self.hold_at(REST, sideways)
        self.tap("#tilt")
        shown = self.page.locator("#lean-straight").is_visible
        wait_for(shown, lambda: self.hold_at(REST, sideways))

    def _point(self, selector, right=0.0, up=0.0):
        box = self.page.locator(selector).bounding_box()
        half = box["width"] / 2
        return {"x": box["x"] + half * (1 + right), "y": box["y"] + box["height"] / 2 - half * up}
