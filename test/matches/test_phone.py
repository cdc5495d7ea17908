"""The page in a headless Chromium at phone size. Times are checked in test_helm.py instead."""

import json
import re

import pytest
from phone_rig import BOARD_2, REST, SIDEWAYS, UPRIGHT, console, wait_for

# A busy computer must not pass for a lost link or a frozen sensor.
TOLERANT = "--set", "console.link_timeout=1", "--set", "console.tilt.freeze_time=1"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with console(tmp_path_factory.mktemp("console"), "--sim", *TOLERANT) as client:
        yield client


@pytest.fixture
def robot(server):
    """Ready in its corner, with nobody driving."""
    wait_for(lambda: server.robot()["driver"] is None)
    for command, fields in (("reset", {}), ("corner", {"corner": "yellow-blue"})):
        server.do(command, **fields)
    return server


def driver(open_phone, robot, **options):
    phone = open_phone(robot.link, **options)
    phone.show("drive")
    return phone


def moving(robot):
    return lambda: robot.robot()["speed"] > 0.15


def resting(robot):
    return lambda: robot.robot()["speed"] < 0.03  # five times the noise on one reading


def still_in_the_open(robot):
    """So it was not the guard that stopped it: the far corner is 8.9 m along each axis."""
    return max(robot.robot()["pose"][:2]) < 7.5


def test_board_2_is_tapped_in_solved_marked_and_kept(open_phone, tmp_path):
    with console(tmp_path) as client:
        phone, other = open_phone(client.link), open_phone(client.link, size=SIDEWAYS)
        phone.enter(BOARD_2[:15])
        phone.see("#palette .yellow:has-text('3 / 4')")
        phone.tap_cell(22, times=2)
        phone.see("#palette .yellow:has-text('2 / 4')")
        phone.tap("#undo")
        phone.see("[data-cell='22'] .castle.yellow")
        assert phone.page.locator("#roads polyline").count() == 0
        phone.tap_cell(58)
        phone.see("#summary:has-text('Full tiling: 454')")
        assert phone.page.locator("#roads polyline").count() == 8
        assert phone.page.locator("#load li").count() == 5
        phone.see("#palette .blue:has-text('18 left')")

        phone.tap_cell(48)  # joins two green castles, and two other pairs touch
        other.see("[data-cell='48'] .laid.green")
        other.see("#score:text-is('63')")
        other.tap("#palette .red")
        other.tap_cell(0)
        phone.see("#reason:has-text('the laid bricks are in the way')")
        phone.tap("#copy")
        copied = phone.page.evaluate("navigator.clipboard.readText()")
        assert sorted(map(int, copied.split())) == sorted(BOARD_2)
        phone.page.reload()
        phone.see("[data-cell='0'] .laid.red")
    phone.see("#link:has-text('No link')")

    port = client.origin.rpartition(":")[2]
    with console(tmp_path, "--port", port) as client:
        client.do("mark", cell=63)
        phone.see("[data-cell='63'] .laid")
        assert phone.page.locator(".laid").count() == 3
        phone.page.fill("#layout", "<img src=x> 1")
        phone.page.keyboard.press("Enter")
        phone.see("#refusal:has-text('No board found')")
        phone.page.fill("#layout", "1 2 <img> 3 4")
        phone.page.keyboard.press("Enter")
        phone.see("#refusal:has-text('<img>')")
        phone.page.fill("#layout", "0 18 20 45 1 8 30 61 34 36 47 56 7 13 50 63")
        phone.page.keyboard.press("Enter")
        phone.see("#reason:has-text('No full tiling')")
        assert client.state()["laid"] == []
        stranger = open_phone(client.origin)
        stranger.see("#link:has-text('Scan the QR code')")
        assert stranger.page.locator(".castle").count() == 0


def test_touch_and_keys_drive_until_they_are_let_go_or_the_page_is_hidden(open_phone, robot):
    phone = driver(open_phone, robot)
    phone.press("#move", up=0.8)
    wait_for(lambda: robot.robot()["pose"][0] > 0.6)
    phone.lift()
    wait_for(resting(robot))
    phone.page.keyboard.down("w")
    wait_for(moving(robot))
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    wait_for(resting(robot))
    assert still_in_the_open(robot)
    phone.page.wait_for_function("() => document.getElementById('camera').naturalWidth > 0")
    assert len(phone.page.get_attribute(".trail", "points").split()) > 1


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
def test_leaning_drives_and_a_frozen_sensor_stops(open_phone, robot, size):
    phone, sideways = driver(open_phone, robot, size=size), size == SIDEWAYS

    def hold(degrees, until):
        wait_for(until, lambda: phone.hold_at(degrees, sideways))

    phone.switch_to_tilt(sideways)
    phone.press("#lean-straight")
    hold(REST - 25, lambda: robot.robot()["pose"][0] > 0.7)
    hold(REST, resting(robot))
    furthest = robot.robot()["pose"][0]
    hold(REST + 20, lambda: robot.robot()["pose"][0] < furthest - 0.03)
    hold(REST - 25, lambda: robot.robot()["pose"][0] > furthest + 0.03)
    phone.see("#messages:has-text('The tilt sensor has frozen')")
    wait_for(resting(robot))
    phone.lift()
    hold(REST, lambda: "frozen" not in phone.page.inner_text("#messages"))
    heading = robot.robot()["pose"][2]
    phone.press("#lean-left")
    hold(REST, lambda: robot.robot()["pose"][2] > heading + 0.05)


def test_a_second_finger_stops_and_a_held_stick_does_not_drive_after_the_reset(open_phone, robot):
    phone = driver(open_phone, robot)
    phone.press("#move", up=0.8)
    wait_for(moving(robot))
    phone.press("#stop")
    phone.see("#messages:has-text('Emergency stop')")
    wait_for(resting(robot))
    wait_for(lambda: robot.robot()["driver"] is None)
    robot.do("reset")
    phone.see("#stop:not(.latched)")
    phone.see("#messages:has-text('Let go of the controls first')")
    assert resting(robot)()


def test_a_connection_that_goes_silent_in_motion_stops_the_robot(open_phone, robot):
    phone = driver(open_phone, robot)
    phone.press("#move", up=0.8)
    wait_for(moving(robot))
    # As when the Wi-Fi goes: nothing arrives any more, and nothing says so.
    phone.page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    wait_for(resting(robot))
    assert phone.page.locator("#move.held").count() == 1
    assert still_in_the_open(robot)
    phone.press("#stop")  # it has a way of its own
    wait_for(lambda: not robot.robot()["running"])


def test_a_position_is_entered_scored_advised_on_and_kept(open_phone, server):
    phone = open_phone(server.link)

    def use(tool, *cells):
        phone.tap(f"[data-tool={tool}]")
        for cell in cells:
            phone.tap(f"[data-square='{cell}']")

    phone.show("raid")
    use("layer")
    phone.tap("#bricks .red")
    use("layer", 27, 27)
    use("brick", 19, 11, 3, 3)
    use("remove", 3)
    phone.see("#standing:text-is('Now: defenders 28, attackers 0.')")
    use("studs")
    phone.page.fill("#studs", "20")
    use("studs", 27)
    phone.see("[data-square='3'] small:text-is('6')")
    use("attacker", 11)
    phone.tap("[data-side=attackers]")
    phone.page.fill("#left", "3")
    phone.tap("#advise")
    phone.see("#advised:text-is('Attackers: take 1 red from cell 19')")
    phone.see("[data-square='19'].advised")
    phone.see("#expected:text-is('Expected: defenders 12, attackers 0.')")
    phone.tap("#done")
    phone.see("#standing:has-text('defenders 12,')")
    phone.see("#carrying:text-is('Carrying: R')")
    assert phone.page.is_hidden("#advice")
    phone.tap("#raid-undo")
    phone.page.reload()
    phone.see("#standing:has-text('defenders 36,')")


def test_phones_share_the_position_and_one_from_release_0_1_0_opens(open_phone, browser, tmp_path):
    piles = {"27": ["red"] * 4, "19": ["red"]}
    old = {"piles": piles, "studs": {"27": 20}, "defender": 3, "attacker": None, "load": ["blue"]}
    old |= {"home": 2, "astray": 1}
    script = f"localStorage.raid ??= {json.dumps(json.dumps(old))}"
    with console(tmp_path) as api:
        open_phone(api.link, script=script)
        other = open_phone(api.link)
        other.show("raid")
        other.see("#standing:text-is('Now: defenders 22, attackers 2.')")
        api.do("raid", piles={"11": ["red"]})
        other.tap("[data-square='19']")
        other.see("#standing:has-text('defenders 12,')")
        other.tap("#raid-undo")
        other.see("#standing:has-text('defenders 30,')")
        assert api.request("/api/raid", {"piles": {"64": []}})[0] == 400
    with console(tmp_path) as api:
        kept = api.state()["raid"]
        assert {name: kept[name] for name in old} == old | {"piles": piles | {"11": ["red"]}}


@pytest.fixture
def board_2(browser, tmp_path):
    with console(tmp_path, "--sim", "--board", 2) as client:
        yield client


def test_the_page_fits_and_is_chinese_throughout_on_a_chinese_phone(open_phone, board_2):
    phone = open_phone(board_2.link, locale="zh-CN")
    phone.see("#load li")
    phone.show("raid")
    for button in ("#from-plan", "[data-tool=attacker]", "#advise"):
        phone.tap(button)
    phone.see("#later li")
    for size in ({"width": 320, "height": 560}, SIDEWAYS):
        phone.page.set_viewport_size(size)
        for view in ("plan", "drive", "raid", "more"):
            phone.show(view)
            words = set(re.findall("[A-Za-z]{2,}", phone.page.inner_text("body")))
            assert words <= {"Language", "English", "Esc"}
            stop = phone.page.locator("#stop").bounding_box()
            assert stop["y"] >= 0
            assert stop["x"] + stop["width"] <= size["width"]
            assert phone.page.eval_on_selector(f"#{view}", "e => e.scrollWidth <= e.clientWidth")
