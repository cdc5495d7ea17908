"""Times the console end to end, in a headless Chromium on loopback."""

import argparse
import statistics
import tempfile

from phone_rig import BOARD_2, Phone, chromium, console, wait_for

# From the finger's lifting until the frame with the roads has been painted.
_STOPWATCH = """() => { window.took = new Promise((resolve) => {
  let tapped;
  addEventListener("pointerup", (event) => (tapped = event.timeStamp), { once: true });
  const painted = () => resolve(performance.now() - tapped);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(painted)))
    .observe(document.getElementById("roads"), { childList: true });
}); }"""


def report(name: str, milliseconds: list[float]) -> None:
    median, worst = statistics.median(milliseconds), max(milliseconds)
    print(
        f"{name}: median {median:.0f} ms, worst {worst:.0f} ms of {len(milliseconds)}", flush=True
    )


def sixteenth_taps(browser: object, runs: int, *options: str) -> list[float]:
    times = []
    with tempfile.TemporaryDirectory() as folder, console(folder, *options) as client:
        phone = Phone(browser, client.link)
        for _ in range(runs):
            client.do("clear")
            phone.enter(BOARD_2[:15])
            phone.see("#palette .yellow:has-text('3 / 4')")
            phone.page.evaluate(_STOPWATCH)
            phone.page.wait_for_timeout(300)
            phone.tap_cell(BOARD_2[15])
            times.append(phone.page.evaluate("window.took"))
            wait_for(lambda: client.state()["plan"])
        phone.context.close()
    return times


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=20)


def run(options: argparse.Namespace) -> None:
    runs = options.runs
    with chromium() as browser:
        report("sixteenth tap, planner alone", sixteenth_taps(browser, runs))
        report("sixteenth tap, with the simulator", sixteenth_taps(browser, runs, "--sim"))
