"""A headless Chromium that stands for a player at a desk."""

from phone_rig import PATIENCE, wait_for

_COUNTING = """
    window.drawn = 0;
    const draw = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...given) {
        window.drawn++;
        return draw.apply(this, given);
    };"""
_READINGS = "import('./state.js').then(({ state }) => state.live.readings)"


class Player:
    def __init__(self, browser, link, locale="en-GB", script=""):
        size = {"width": 800, "height": 502}
        self.context = browser.new_context(viewport=size, ignore_https_errors=True, locale=locale)
        self.context.set_default_timeout(1000 * PATIENCE)
        self.page, self.errors = self.context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.add_init_script(_COUNTING + script)
        self.page.goto(link)

    def choose(self, action, robot):
        self.page.click(f"[data-do={action}][data-robot='{robot}']")
        self.page.wait_for_selector("#arm" if action == "seat" else "#scores li")
        return self

    def start(self):
        self.page.click("#menu")
        self.page.click("#start")
        self.page.wait_for_selector("#time:has-text(':')")
        self.page.wait_for_selector("#banner:has-text('disarmed')")

    def arm(self):
        self.page.keyboard.press("g")
        self.page.wait_for_selector("#arm[aria-pressed=true]")

    def capture_mouse(self):
        self.page.mouse.click(400, 400)
        wait_for(lambda: self.page.evaluate("Boolean(document.pointerLockElement)"))

    def move_mouse(self, right, down=0):
        """A captured mouse has no place, and so only its movement is sent."""
        event = f"new MouseEvent('mousemove', {{movementX: {right}, movementY: {down}}})"
        self.page.evaluate(f"dispatchEvent({event})")

    def readings(self):
        return self.page.evaluate(_READINGS)

    def health_of(self, robot):
        return int(self.page.inner_text(f"#scores [data-robot='{robot}'] b"))

    def pictures(self):
        return self.page.evaluate("drawn")
