"""People play a duel in their browsers."""

import pytest
from duel_rig import Player
from phone_rig import SMALL, console, wait_for

FACING = "infantry: [{x: -2.0, y: 0.6}]\n"  # blue is 0.29 rad to red's right
NOTING_HITS = """new MutationObserver(() => (window.shown = true))
    .observe(document.getElementById("hits"), { childList: true })"""
PAD = """
    const buttons = Array.from({ length: 17 }, () => ({}));
    window.pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [null, pad];"""


@pytest.fixture
def client(tmp_path):
    (arena := tmp_path / "arena.yaml").write_text(FACING)
    with console(tmp_path, "--sim", "--robot", "infantry", "--arena", arena) as served:
        yield served


@pytest.fixture
def join(browser, client):
    players = []

    def join_one(action, robot, **options):
        players.append(Player(browser, client.link, **options))
        return players[-1].choose(action, robot)

    yield join_one
    for player in players:
        player.context.close()
        assert player.errors == []


def play_for(client, seconds):
    end = client.state()["simulated_time"] + seconds
    wait_for(lambda: client.state()["simulated_time"] > end)


def test_one_drives_aims_and_fires_and_the_other_and_a_watcher_see_its_health_fall(client, join):
    red, blue = join("seat", "red.infantry"), join("seat", "blue.infantry", locale="zh-CN")
    watcher = join("watch", "blue.infantry")
    watcher.page.click("#menu")
    watcher.page.wait_for_selector("[data-do=seat][data-robot='red.infantry']:disabled")
    assert blue.page.inner_text("#gauges dt") == "血量"

    red.capture_mouse()
    red.move_mouse(-700)
    wait_for(lambda: not red.readings()["tracking"])
    red.move_mouse(880)
    red.page.wait_for_selector("#crosshair.tracking", state="attached")

    def fire():  # anew, since a page that stalls on a busy computer loses its grip
        if not red.readings()["armed"]:
            red.page.keyboard.press("g")
        for button in ("right", "left"):
            red.page.mouse.down(button=button)
        play_for(client, 1.5)
        for button in ("right", "left"):
            red.page.mouse.up(button=button)
        play_for(client, 0.3)

    blue.page.evaluate(NOTING_HITS)
    wait_for(lambda: red.health_of("blue.infantry") < 250, fire)
    wait_for(lambda: int(watcher.page.inner_text("#health-figure")) < 250)
    wait_for(lambda: blue.page.evaluate("window.shown"), fire)
    wait_for(lambda: client.state()["winner"], fire)
    red.page.wait_for_selector("#banner:has-text('Red wins')")
    blue.page.wait_for_selector("#banner:has-text('红方获胜')")

    def dash():
        for action in (red.page.keyboard.down, red.page.keyboard.up):
            action("Shift"), action("s")
            play_for(client, 0.6)

    wait_for(lambda: red.readings()["capacitor"] < 1.0, dash)
    assert min(player.pictures() for player in (red, blue, watcher)) > 10


def test_anyone_can_stop_it_and_a_reset_does_not_arm(client, join):
    red = join("seat", "red.infantry", script=PAD)
    red.page.evaluate("pad.buttons[3].pressed = true")
    red.page.wait_for_selector("#arm[aria-pressed=true]")
    red.page.evaluate("pad.buttons[7].pressed = true")
    wait_for(lambda: red.readings()["heat"] > 0)
    assert client.request("/api/stop", {}, headers={})[0] == 401
    assert client.do("stop")["stopped"]
    red.page.wait_for_selector("#banner:has-text('Emergency stop')")
    red.page.click("#reset")
    red.page.wait_for_selector("#banner:has-text('disarmed')")
    red.page.keyboard.press("Space")
    red.page.wait_for_selector("#stop.latched")


def test_a_phone_plays_by_touch_and_the_opponent_takes_the_empty_seat(client, open_phone):
    phone = open_phone(client.link, size=SMALL)
    phone.tap("[data-do=seat][data-robot='blue.infantry']")
    phone.see("#drive-stick")
    for part in ("#stop", "#arm", "#drive-stick", "#aim-stick", "[data-hold=fire]", "#gauges"):
        assert phone.shows_whole(part), part
    phone.tap("#arm")
    phone.see("#arm[aria-pressed=true]")
    play_for(client, 1.0)
    phone.press("[data-hold=fire]")
    wait_for(lambda: int(phone.page.inner_text("#heat-figure")) > 0)
    phone.lift()
    phone.tap("#menu")
    phone.tap("#start")
    wait_for(lambda: client.state()["robots"][1]["health"] < 250)


def test_a_drone_fires_from_the_page_and_shows_no_health(browser, tmp_path):
    with console(tmp_path, "--sim", "--robot", "drone") as client:
        pilot = Player(browser, client.link).choose("seat", "red.drone")
        pilot.page.wait_for_selector("#heat-figure:has-text('0')")
        assert pilot.page.is_hidden("#health")
        pilot.capture_mouse()

        def fire():
            if not pilot.readings()["armed"]:
                pilot.page.keyboard.press("g")
            pilot.page.mouse.down()
            play_for(client, 1.0)
            pilot.page.mouse.up()

        rounds = pilot.readings()["rounds"]
        wait_for(lambda: pilot.readings()["rounds"] < rounds, fire)
        pilot.context.close()
    assert pilot.errors == []
