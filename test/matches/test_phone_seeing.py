"""The page shows what the simulated robot does, also without a socket and on a small screen."""

import pytest
from phone_rig import console, wait_for

from rm_common.field import Colour
from rm_common.supply import BRICK_SPACING, supply_pose
from rm_console.phone import storage
from rm_console.phone.match_state import MatchClock, MatchState, Piece
from rm_planner.board import builtin_board

SIM = "--sim", "--board", 2, "--set", "console.link_timeout=1"
# As iOS is reported to do after a certificate warning.
NO_SOCKET = (
    "window.WebSocket = class { constructor() { setTimeout(() => this.onclose()); } close() {} };"
)
CUT_OFF = "() => { window.fetch = () => Promise.reject(); socket.onclose(); }"
KEEP_SOCKET = f"""const Real = WebSocket;
    window.WebSocket = class extends Real {{ constructor(...given) {{
        super(...given); window.socket = this; {NO_SOCKET} }} }};"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with console(tmp_path_factory.mktemp("console"), *SIM) as client:
        yield client


@pytest.fixture
def robot(server):
    wait_for(lambda: server.request("/api/reset", {})[0] == 200)
    server.request("/api/pause", {})
    server.do("rematch")
    return server


def test_play_starts_on_a_double_tap_and_pauses_at_a_touch_of_a_sticks_centre(
    open_phone, robot, size
):
    phone = open_phone(robot.link, size=size)
    phone.show("drive")
    phone.see("#messages:has-text('Arm: idle')")
    phone.tap_quickly("#play", apart=0.35)
    phone.see("#messages:has-text('Autonomous play: picking')")
    phone.press("#move")
    phone.see("#messages:has-text('a person took over')")
    assert robot.robot()["stage"] == "paused"


def test_without_a_socket_the_state_the_marks_and_the_stop_still_work(open_phone, robot, size):
    phone = open_phone(robot.link, size=size, script=NO_SOCKET)
    assert phone.shows_whole("#stop")
    phone.see("#summary:has-text('Full tiling')")
    phone.tap_cell(0)
    phone.see("[data-cell='0'] .laid")
    phone.show("drive")
    phone.see("#messages:has-text('The sticks need a live link')")
    phone.tap("#guard")
    phone.tap("#stop")
    phone.see("#messages:has-text('Emergency stop')")
    phone.see("#messages:has-text('The guard is off')")
    parts = "#messages", "#reset", "#move", "#turn", "#play", "#score", "#clock", "nav"
    assert [part for part in parts if not phone.shows_whole(part)] == []
    gaps = """tabs => tabs.map(tab => { const text = new Range(); text.selectNodeContents(tab);
        return tab.offsetWidth - text.getBoundingClientRect().width; })"""
    assert min(phone.page.eval_on_selector_all("nav button", gaps)) >= 8
    phone.tap("#guard")
    phone.tap("#reset")
    wait_for(lambda: phone.page.locator("#messages .fault").count() == 1)


def test_a_phone_without_a_link_shows_no_speed_and_says_that_taps_are_lost(open_phone, robot, size):
    phone = open_phone(robot.link, size=size, script=KEEP_SOCKET)
    phone.show("drive")
    phone.see("#speed:has-text('0.0')")
    phone.page.evaluate(CUT_OFF)
    phone.see("#speed:text-is('\N{EN DASH} m/s')")
    assert (phone.page.inner_text("#messages"), phone.shows_whole("#stop")) == ("", True)
    phone.tap("#play")
    phone.see("#toast:has-text('that tap did nothing')")
    phone.tap("#stop")
    phone.see("#toast:has-text('The stop did not reach the robot')")


def test_align_shows_its_course_at_the_speed_limit_and_play_ends_at_the_whistle(
    open_phone, tmp_path
):
    castles = {cell: (Piece(colour, True),) for cell, colour in builtin_board(2).castles.items()}
    late = MatchState(castles, MatchClock(banked=418.0))
    storage.write_private(tmp_path / "simulated-match.json", storage.encode_match(late))
    start = supply_pose(Colour.BLUE, BRICK_SPACING / 2, 1.5)
    place = f"sim.start_pose={start.x} {start.y} {start.yaw}"
    with console(tmp_path, *SIM, "--set", place, "--set", "console.speed=0.2") as robot:
        phone, speeds = open_phone(robot.link), []
        phone.show("drive")
        phone.see("#messages:has-text('Arm: idle')")
        phone.tap("#align")
        phone.see("#messages:has-text('Lining up on the brick')")
        wait_for(
            lambda: "Lined up" in phone.page.inner_text("#messages"),
            lambda: speeds.append(robot.robot()["speed"]) or phone.page.wait_for_timeout(50),
        )
        assert 0.1 < max(speeds) < 0.24

        phone.tap("#play")
        phone.see("#toast:has-text('Time is up')")
        wait_for(lambda: robot.robot()["stage"] == "paused")
        phone.tap("#play")
        phone.see("#toast:has-text('reset the clock')")
        assert phone.page.inner_text("#time") == "0:00"
