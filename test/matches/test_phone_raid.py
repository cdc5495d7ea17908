"""Stage two from a phone, with the simulated robot behind the console."""

from phone_rig import SMALL, console, wait_for


def test_an_advised_move_is_sent_and_the_robots_change_comes_back(open_phone, tmp_path):
    options = "--sim", "--stage", 2, "--board", 2, "--set", "sim.camera_rate=15"
    with console(tmp_path, *options) as api:
        phone = open_phone(api.link, size=SMALL)
        phone.show("raid")
        phone.see("#robot-doing:has-text('waiting for the driver')")
        before = wait_for(lambda: api.state()["raid"]["piles"])
        assert len(before) == 64
        phone.tap("[data-side=attackers]")
        phone.page.fill("#left", "5")
        api.do("raid", attacker=56)
        phone.see("[data-square='56'] .attacker")
        phone.tap("#advise")
        phone.see("#advised:has-text('take 1')")
        cell = phone.page.get_attribute(".advised", "data-square")
        assert all(map(phone.shows_whole, ("#squares", "#send")))
        phone.tap_quickly("#send")
        phone.see("#robot-doing:has-text('take 1')")
        wait_for(lambda: api.state()["copilot"]["order"] != "running")
        state = api.state()
        assert (state["copilot"]["order"], state["robot"]["bricks"]) == (
            "succeeded",
            before[cell][-1:],
        )
        assert state["raid"]["piles"].get(cell, []) == before[cell][:-1]
        assert state["laid"] == []

        status, answer = api.request(
            "/api/order", {"action": "unload", "strip": "red", "bricks": []}
        )
        assert (status, answer["error"]) == (409, "the move names no brick")
        phone.tap("#countdown")
        phone.see("#countdown:disabled")
        assert 340 < api.state()["seconds_left"] <= 360
