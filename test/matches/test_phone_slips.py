"""A slip of the finger, or of the link, must not cost the match."""

import pytest
from phone_rig import BOARD_2, console, wait_for

IMPOSSIBLE = "0 18 20 45 1 8 30 61 34 36 47 56 7 13 50 63"
MUTE = "() => { WebSocket.prototype.send = () => {}; }"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with console(tmp_path_factory.mktemp("console")) as client:
        yield client


@pytest.fixture
def api(server):
    server.do("clear")
    server.do("layout", layout=BOARD_2)
    return server


@pytest.fixture
def phone(open_phone, api, size):
    phone = open_phone(api.link, size=size)
    phone.see("#mark-bricks[aria-pressed=true]")
    return phone


def marks(api):
    return {piece["cell"]: piece["colour"] for piece in api.state()["laid"]}


def test_double_taps_and_a_second_phone_count_once(open_phone, phone, api):
    phone.tap_cell(24, times=2)
    phone.tap_cell(48, times=2)
    phone.tap_quickly("#clock")
    other = open_phone(api.link)
    other.see("[data-cell='48'] .laid")
    other.tap_cell(48)
    other.see("#toast:has-text('marked already')")
    state = api.state()
    assert (len(state["castles"]), marks(api), state["clock_running"]) == (16, {48: "green"}, True)

    phone.tap("#palette .red")
    phone.tap_cell(0)
    phone.tap_cell(40)
    phone.see("[data-cell='40'] .laid:not(.red)")
    phone.tap("#unmark")
    phone.tap_cell(48, times=2)
    phone.tap_cell(1)
    phone.see("[data-cell='1'] .laid")
    assert marks(api).keys() == {0, 1, 40}
    phone.tap_quickly("#undo")
    phone.tap_cell(2)
    phone.see("[data-cell='2'] .laid")
    assert marks(api).keys() == {0, 2, 40}

    phone.tap("#set-castles")
    phone.tap_cell(0)
    phone.see("#toast:has-text('A brick is marked on cell 0')")
    phone.tap_cell(3)
    phone.see("#toast:has-text('There are four blue castles')")
    assert len(api.state()["castles"]) == 16


def test_a_further_brick_in_a_cell_scores_and_is_added_once(phone, api):
    score = api.do("mark", cell=48)["score"]
    phone.tap("#another")
    phone.tap_cell(48, times=2)
    phone.see("[data-cell='48'] .laid:has-text('2')")
    assert api.state()["score"] == score + 1 + 2
    assert all(map(phone.shows_whole, ("#set-castles", "#mark-bricks", "#another", "#unmark")))
    assert api.do("mark", cell=48, colour="red", another=True)["score"] == score + 2 * 3 - 20
    assert api.do("unmark", cell=48)["piles"] == [{"cell": 48, "colours": ["green", "green"]}]


def test_wiping_the_marks_is_announced_and_undo_brings_them_and_the_clock_back(phone, api):
    api.do("mark", cell=0)
    api.do("clock", action="start")
    phone.show("more")
    phone.tap("[data-command=rematch]")
    phone.see("#toast:has-text('Marks cleared: 1')")
    phone.show("plan")
    phone.tap("#undo")
    phone.see("[data-cell='0'] .laid")
    assert api.do("mark", cell=1)["clock_running"]

    phone.paste(IMPOSSIBLE)
    phone.see("#toast:has-text('Marks cleared: 2')")
    phone.see("#reason:has-text('No full tiling')")
    phone.tap_cell(2)
    phone.see("[data-cell='2'] .laid")
    assert len(api.state()["castles"]) == 16


def test_a_refused_layout_stays_in_the_box_and_a_labelled_one_is_taken(phone, api):
    api.do("clear")
    text = "Here you are:\nred: 50 43 36 7\nblue: 24 25 19 4\nY 11 22 57 58 / 绿 49、56、28"
    phone.paste(text)
    phone.see("#refusal:has-text('needs 16 castles, but this has 15')")
    phone.page.evaluate("document.activeElement.blur()")
    api.do("castle", cell=0, colour="red")
    phone.see("[data-cell='0'] .castle")
    assert phone.page.input_value("#layout") == text
    assert phone.shows_whole("#refusal")
    assert "blue, green, red, yellow" in phone.page.inner_text("#order")
    phone.paste(f"{text}、30。")
    phone.see("#summary:has-text('Full tiling')")
    assert phone.page.is_hidden("#refusal")
    assert api.state()["plan"]["roads"] == api.do("plan", layout=BOARD_2)["roads"]


def test_a_lost_tap_is_reported_and_a_wrong_token_does_not_replace_a_good_one(phone, api):
    phone.page.evaluate(MUTE)
    phone.tap_cell(0)
    phone.see("#toast:has-text('has not confirmed a tap')")
    phone.page.goto(f"{api.origin}/#token=wrong")
    phone.see("#toast:has-text('keeps its own')")
    assert phone.page.evaluate("localStorage.token") == api.token
    phone.tap_cell(1)
    assert wait_for(lambda: marks(api)).keys() == {1}


def test_the_raid_keeps_its_time_says_when_to_wait_and_keeps_the_board_in_view(phone):
    phone.show("raid")
    phone.tap("#from-plan")
    phone.tap("[data-side=attackers]")
    phone.page.fill("#left", "300")
    phone.tap("#advise")
    phone.see("#advised:has-text('Attackers: wait until 240 s are left, then take')")
    assert phone.page.is_hidden("#done")
    assert all(map(phone.shows_whole, ("#squares", ".advised", "#advised")))
    sizes = """cell => [getComputedStyle(cell, "::before"), ...[...cell.children].map(
        part => getComputedStyle(part))].map(style => parseFloat(style.fontSize))"""
    assert min(phone.page.eval_on_selector(".advised", sizes)) >= 10
    phone.page.fill("#left", "200")
    assert phone.page.is_hidden("#advice")
    phone.page.reload()
    phone.see("#standing:has-text('Now')")
    assert phone.page.input_value("#left") == "200"

    phone.tap("[data-side=defenders]")
    phone.tap("#advise")
    phone.see("#done")
    phone.tap_quickly("#done")
    assert phone.page.evaluate("localStorage.side") == "defenders"
    assert phone.page.is_hidden("#advice")

    phone.tap("#countdown")
    phone.page.reload()
    phone.see("#countdown[aria-pressed=true]")
    phone.tap("#advise")
    phone.see(".advised")
    phone.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 100000; }")
    phone.see("#stale")
    assert phone.page.locator(".advised").count() == 0


def test_unloading_on_the_wrong_strip_shows_its_cost(phone):
    phone.show("raid")
    move = {"action": "unload", "strip": "red", "bricks": ["red", "blue", "blue"]}
    words = phone.page.evaluate(
        "async move => (await import('./raid-words.js')).describe(move)", move
    )
    assert words == "unload 1 red + 2 blue on the red strip (the wrong colour costs 4 points)"
