"""The match's record, its file, and the credentials beside it."""

import asyncio
import datetime
import time

import pytest
from cryptography import x509

from rm_cli.main import main
from rm_common.dimensions import Dimensions
from rm_common.errors import InputError
from rm_common.field import Colour, cell_centre
from rm_common.runtime.lockstep import Lockstep
from rm_console.phone import credentials, invitation
from rm_console.phone.commands import Commands
from rm_console.phone.console import Console
from rm_console.phone.link import PlannerLink
from rm_console.phone.match_state import Change, MatchClock, MatchState, Piece
from rm_console.phone.settings import ConsoleSettings
from rm_console.phone.storage import encode_match, read_match, write_private
from rm_planner.fields import Fields

CASTLE, BRICK = Piece(Colour.RED, castle=True), Piece(Colour.BLUE, castle=False)
NOW = datetime.datetime(2026, 1, 1, tzinfo=datetime.timezone.utc)


def test_undo_takes_back_a_persons_edit_but_not_the_robots_brick():
    match = MatchState({}, MatchClock())
    match.edit(Change({1: (CASTLE,)}))
    match.edit(Change({1: (CASTLE,)}))  # changes nothing, so it is no step to undo
    match.put(2, BRICK)
    match.undo()
    assert (match.pieces, match.last_undo) == ({2: (BRICK,)}, None)


def test_a_pick_takes_the_nearest_brick_of_a_cell_or_a_stray():
    x, y = cell_centre(2)
    red, green = Piece(Colour.RED, False, (x - 0.2, y)), Piece(Colour.GREEN, False, (x + 0.1, y))
    match = MatchState({2: (red, green)}, MatchClock(), [(x + 0.42, y)])
    assert (match.take((x + 0.41, y)), match.strays, match.laid) == (None, (), {2: Colour.GREEN})
    assert (match.take((x + 0.11, y)), match.pieces) == (2, {2: (red,)})


def test_the_sheet_and_its_running_clock_survive_the_file(tmp_path):
    clock = MatchClock().started(100.0).paused(130.0).started(200.0)
    pieces = {1: (CASTLE,), 2: (BRICK,), 3: (Piece(Colour.RED, False, (4.1, 7.9)), BRICK)}
    before = MatchState(pieces, clock, [(1.0, 2.0)])
    before.counted = {2**62 + 1}
    write_private(tmp_path / "match.json", encode_match(before))
    match = read_match(tmp_path / "match.json")
    assert (match.pieces, match.clock.elapsed(215.0)) == (pieces, 45.0)
    assert (match.strays, match.counted) == (before.strays, before.counted)
    assert [path.name for path in tmp_path.iterdir()] == ["match.json"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("match.json", b'{"format": 1, "cast', "not valid JSON"),
        ("match.json", b"\xff\x00\x01", "not valid JSON"),
        ("match.json", b'{"format": 2}', "not of format 1"),
        ("match.json", b'{"format": 1, "castles": [{"cell": 64}]}', "cell must be"),
        ("token", b"", "damaged"),
        ("key.pem", b"key", "damaged"),
        ("certificate.pem", b"certificate", "damaged"),
    ],
)
def test_a_damaged_file_stops_the_start_and_is_kept(tmp_path, capsys, name, content, cause):
    write_private(tmp_path / name, content)
    assert main(["console", "--port", "0", "--set", f"console.folder={tmp_path}"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line
    assert cause in line
    assert (tmp_path / name).read_bytes() == content


def test_credentials_are_made_once_and_kept_private(tmp_path):
    folder = tmp_path / "new"
    token = credentials.load_token(folder)
    credentials.load_tls(folder, ["127.0.0.1"], NOW)
    assert credentials.load_token(folder) == token != credentials.load_token(tmp_path)
    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())] == [0] * 4
    (folder / "token").chmod(0o644)
    with pytest.raises(InputError, match="other users have access"):
        credentials.load_token(folder)


def test_the_certificate_is_renewed_only_for_a_new_address_or_when_it_runs_out(tmp_path):
    def certificate(addresses, days):
        credentials.load_tls(tmp_path, addresses, NOW + datetime.timedelta(days))
        return (tmp_path / "certificate.pem").read_bytes()

    first = certificate(["127.0.0.1"], 0)
    assert certificate(["127.0.0.1"], 700) == first
    assert (renewed := certificate(["127.0.0.1"], 900)) != first
    assert certificate(["127.0.0.2"], 900) != renewed


def test_the_authority_that_a_phone_installs_vouches_for_the_console_and_keeps_no_key(tmp_path):
    credentials.load_tls(tmp_path, ["127.0.0.1"], NOW)
    authority = x509.load_der_x509_certificate(credentials.authority(tmp_path))
    own = x509.load_pem_x509_certificate((tmp_path / "certificate.pem").read_bytes())
    own.verify_directly_issued_by(authority)
    assert authority.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    assert not own.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    assert authority.public_key() != own.public_key()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["certificate.pem", "key.pem"]


def test_the_qr_code_in_the_terminal_holds_the_link():
    import cv2
    import numpy as np

    halves = {" ": (0, 0), "▀": (255, 0), "▄": (0, 255), "█": (255, 255)}
    lines = invitation.announcement(["127.0.0.1"], 8443, "t" * 24).splitlines()
    drawn = [[halves[mark] for mark in line] for line in lines if set(line) <= set(halves)]
    modules = np.concatenate(np.array(drawn, np.uint8).transpose(0, 2, 1))[:-1]
    picture = np.pad(modules, 2, constant_values=255).repeat(6, axis=0).repeat(6, axis=1)
    assert f"Open {cv2.QRCodeDetector().detectAndDecode(picture)[0]}" == lines[0]


@pytest.mark.parametrize("step", [-3600.0, 3600.0])
def test_the_match_clock_outlasts_a_step_of_the_wall_clock_and_then_a_restart(
    tmp_path, monkeypatch, step
):
    def new_console():
        planner = PlannerLink(Lockstep([], None).connect())
        return Console(
            ConsoleSettings(folder=str(tmp_path)), Dimensions(), planner, None, simulated=False
        )

    async def play(console):
        await Commands(console).run("clock", Fields.parse(b'{"action": "start"}', "it"))
        true_time = time.time
        monkeypatch.setattr(time, "time", lambda: true_time() + step)
        saving = asyncio.create_task(console.keep_saved())
        await asyncio.sleep(0.2)
        saving.cancel()
        await asyncio.wait([saving])
        return console.live()["seconds_left"]

    assert 360 < asyncio.run(play(new_console())) < 420
    assert 360 < new_console().live()["seconds_left"] < 420
