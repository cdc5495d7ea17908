"""The HTTP API and the WebSocket of a running `rmbot console --sim`, on loopback."""

import asyncio
import contextlib
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import aiohttp
import pytest
from phone_rig import BOARD_2, console, wait_for

from rm_cli.main import main
from rm_console.phone.auth import Allowance
from rm_console.phone.commands import COMMANDS
from rm_console.phone.connections import MOST_CONNECTIONS
from rm_console.phone.teleop_arbiter import LATE, OTHER_DRIVER

SOUND = {
    "layout": {"layout": list(range(16))},
    "castle": {"cell": 0, "colour": "red"},
    "mark": {"cell": 1},
    "unmark": {"cell": 1},
    "remove": {"cell": 24},
    "clock": {"action": "start"},
    "guard": {"on": False},
    "corner": {"corner": "green-red"},
    "arm": {"action": "pick"},
}
POSITION = {"castles": [{"cell": 27, "colours": ["red"]}], "roads": {"red": [19, 11]}}
QUESTION = {"position": POSITION, "side": "attackers"}
QUERIES = "plan", "score", "advise"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    with console(folder, "--sim", "--set", "console.link_timeout=1") as client:
        yield client


@pytest.fixture
def api(server):
    wait_for(lambda: server.request("/api/reset", {})[0] == 200)
    server.do("clear")
    server.do("layout", layout=BOARD_2)
    wait_for(lambda: server.robot()["stage"])  # the field has been set out
    return server


def lasting(state):
    robot = {key: state["robot"][key] for key in ("running", "guard", "stage", "driver")}
    return robot, [state[key] for key in ("castles", "laid", "clock_running")]


def talk(api, conversation):
    """Runs a coroutine that is handed a function for opening WebSockets."""

    async def run():
        async with aiohttp.ClientSession() as session:

            def connect(token=api.token, **options):
                protocols = ["rm-console", f"token.{token}"]
                url = f"{api.origin}/api/socket"
                return session.ws_connect(url, protocols=protocols, ssl=api.tls, **options)

            return await asyncio.wait_for(conversation(connect), 60)

    return asyncio.run(run())


async def until(socket, condition):
    while not condition(message := await socket.receive_json()):
        pass
    return message


def test_a_request_without_the_token_changes_nothing(api):
    before = lasting(api.state())
    for headers in ({}, {"Authorization": "Bearer " + "é" * 24}):
        for name in (*COMMANDS, *QUERIES):
            assert api.request(f"/api/{name}", SOUND.get(name, {}), headers)[0] == 401
        for path in ("state", "field", "camera.jpg", "invitation.svg", "socket"):
            assert api.request(f"/api/{path}", headers=headers)[0] == 401
    assert lasting(api.state()) == before
    status, page = api.request("/", headers={})
    assert status == 200
    assert api.token.encode() not in page


@pytest.mark.parametrize(
    ("options", "status"),
    [({"token": "x"}, 401), ({"origin": "https://example.org"}, 403), ({"origin": "null"}, 403)],
)
def test_a_socket_needs_the_token_and_our_own_origin(api, options, status):
    with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
        talk(api, lambda connect: connect(**options))
    assert refusal.value.status == status


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("castle", b"{", 400, "not valid JSON"),
        ("castle", b"[" * 4000, 400, "not valid JSON"),
        ("castle", [], 400, "must be a JSON object"),
        ("castle", {"cell": True, "colour": "red"}, 400, "cell must be"),
        ("castle", {"cell": 3, "colour": ["red"]}, 400, "colour must be one of"),
        ("mark", {"cell": 3, "color": "red"}, 400, "did you mean colour"),
        ("mark", {"cell": 24}, 409, "a castle stands on cell 24"),
        ("unmark", {"cell": 24}, 409, "a castle stands on cell 24"),
        ("layout", {"layout": BOARD_2[:15]}, 400, "needs 16 castles"),
        ("layout", b" " * 5000, 413, "at most 4096 bytes"),
        ("plan", {"layout": BOARD_2, "laid": [{"cell": 4, "colour": "red"}]}, 400, "cell 4"),
        ("score", POSITION | {"roads": {"red": [27]}}, 400, "cell 27 is given twice"),
        ("advise", {"side": "attackers"}, 400, "position is missing"),
        ("advise", {"position": POSITION}, 400, "side must be one of"),
        ("advise", QUESTION | {"seconds": 60}, 400, "from 0 to 5"),
        ("advise", QUESTION | {"attacker": 64}, 400, "attacker must be"),
        ("advise", QUESTION | {"load": ["red"] * 6}, 400, "carries 5 bricks"),
        ("fly", {}, 404, "not found"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_refused_with_its_cause(api, path, body, status, cause):
    before = lasting(api.state())
    answer = api.request(f"/api/{path}", body)
    assert (answer[0], cause in answer[1]["error"]) == (status, True), answer
    assert lasting(api.state()) == before


def test_planning_agrees_with_the_command_line_and_leaves_the_match_alone(api, capsys):
    main(["plan", "--board", "13", "--json"])
    plan = api.do("plan", layout="0 1 2 3 4 5 6 7\n56,57,58,59,60,61,62,63")
    assert json.loads(capsys.readouterr().out).items() <= plan.items()
    assert sum(plan["needed"].values()) == 48
    assert sorted(api.state()["layout"]) == sorted(BOARD_2)


def test_scores_and_advice_agree_with_the_command_line(server, capsys, tmp_path):
    worth = server.do("score", **POSITION)
    assert (worth["defenders"], [cell["value"] for cell in worth["cells"]]) == (24, [6, 8, 10])
    (path := tmp_path / "position.json").write_text(json.dumps(POSITION))
    options = "--side attackers --left 90 --attacker 9 --load blue --nodes 500 --json"
    main(["advise", str(path), *options.split()])
    advice = server.do("advise", **QUESTION, seconds_left=90, attacker=9, load=["blue"], nodes=500)
    assert advice == json.loads(capsys.readouterr().out)


def test_only_one_search_runs_at_a_time(server):
    def two_at_once():
        with ThreadPoolExecutor() as pool:
            answers = pool.map(
                server.request, ["/api/advise"] * 2, [QUESTION | {"seconds": 0.3}] * 2
            )
        return sorted(status for status, _ in answers) == [200, 429]

    assert wait_for(two_at_once)


def test_a_wrong_brick_replans_and_undo_brings_the_tiling_back(api):
    first = api.state()["plan"]["roads"]
    state = api.do("mark", cell=0, colour="red")
    assert {"cell": 0, "colour": "red"} in state["plan"]["spares"]
    assert (len(state["plan"]["roads"]), state["score"]) == (8, 43)  # two pairs of castles touch
    assert api.do("undo")["plan"]["roads"] == first


def test_a_castle_stays_guarded_while_the_layout_is_edited(api):
    assert api.do("remove", cell=24)["guarded_cells"] == sorted(BOARD_2)
    assert api.do("clear")["guarded_cells"] == []


def test_a_rematch_keeps_only_the_castles(api):
    api.do("mark", cell=0)
    assert api.do("clock", action="start")["clock_running"]
    state = api.do("rematch")
    assert (len(state["castles"]), state["laid"], state["seconds_left"]) == (16, [], 420)
    assert state["news"]["text"] == "marks cleared: 1. Undo brings them back"
    state = api.do("undo")
    assert (len(state["laid"]), state["clock_running"]) == (1, True)


def test_the_same_marks_give_the_same_plan_however_they_came_about(api):
    for cell in (27, 29, 53):
        plan = api.do("mark", cell=cell, colour="green")["plan"]
    api.do("mark", cell=0, colour="red")
    assert api.do("undo")["plan"] == plan
    api.do("rematch")
    for cell in (53, 27, 29):
        again = api.do("mark", cell=cell, colour="green")["plan"]
    assert (again["roads"], again["spares"]) == (plan["roads"], plan["spares"])


def test_idle_connections_are_capped_and_shut_out_no_operator(api):
    address = "127.0.0.1", int(api.origin.rpartition(":")[2])

    async def conversation(connect):
        phone = await connect()
        idle = [await asyncio.open_connection(*address) for _ in range(MOST_CONNECTIONS + 20)]
        ends = [await reader.read() for reader, _ in idle[:20]]
        score = (await asyncio.to_thread(api.state))["score"]
        await phone.send_json({"do": "undo", "id": 7})
        heard = await until(phone, lambda news: "received" in news)
        for _, writer in idle:
            writer.close()
        return ends, score, heard["received"]

    assert talk(api, conversation) == ([b""] * 20, api.do("layout", layout=BOARD_2)["score"], [7])


def test_one_phone_drives_and_any_may_stop(api):
    async def conversation(connect):
        driver, other = await connect(), await connect()

        async def keep_driving():
            async for message in driver:
                now = message.json()["live"]["time"]
                await driver.send_json({"do": "drive", "sent": now})
                await driver.send_json({"do": "drive", "sent": now, "forward": 0.1})

        driving = asyncio.create_task(keep_driving())
        await until(other, lambda news: news["live"]["robot"]["driver"] == "other")
        refusal = await asyncio.to_thread(api.request, "/api/guard", {"on": False})
        await other.send_json({"do": "stop"})
        stopped = await until(other, lambda news: not news["live"]["robot"]["running"])
        driving.cancel()
        await other.send_json({"do": "reset", "sent": stopped["live"]["time"] - 2})
        late = await until(other, lambda news: "error" in news)
        return refusal[1]["error"], stopped["live"]["robot"]["guard"], late["error"]

    assert talk(api, conversation) == (OTHER_DRIVER, True, LATE)
    wait_for(lambda: api.robot()["driver"] is None)
    api.do("corner", corner="blue-green")
    status, answer = api.request("/api/play", {})
    assert (status, answer["error"]) == (409, "the chassis stopped: emergency stop")
    assert answer["message"]["code"] == "part.stopped"


def test_a_socket_is_told_of_a_bad_message_and_closed_for_a_huge_one_or_a_flood(api):
    async def conversation(connect):
        socket = await connect()
        await socket.send_str('{"do": "drive", "sent": 1, "forward": NaN}')
        complaint = (await until(socket, lambda news: "error" in news))["error"]
        ends = []
        for messages in (["x" * 5000], ['{"do": "drive", "sent": 1}'] * 3000):
            socket = await connect()
            with contextlib.suppress(ConnectionError):
                for text in messages:
                    await socket.send_str(text)
            async for _ in socket:
                pass
            ends.append(socket.closed)
        return complaint, ends

    assert talk(api, conversation) == ("forward must be a number from -1 to 1, not nan", [True] * 2)
    assert api.robot()["running"]


def test_an_allowance_refuses_beyond_its_burst_and_refills_at_its_rate():
    allowance = Allowance(rate=10.0, burst=3.0)
    assert [allowance.spend(5.0) for _ in range(4)] == [True, True, True, False]
    assert [allowance.spend(5.15) for _ in range(2)] == [True, False]


def test_a_port_in_use_is_one_line(api, tmp_path, capsys):
    port = api.origin.rpartition(":")[2]
    assert main(["console", "--port", port, "--set", f"console.folder={tmp_path}"]) == 2
    assert capsys.readouterr().err.endswith(f"port {port}: address already in use\n")


def test_every_command_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "http-api.md").read_text()
    assert set(re.findall(r"^\| `POST /api/(\w+)`", page, re.MULTILINE)) == {*COMMANDS, *QUERIES}
