"""The small modules that several parts share."""

import stat
from email.utils import formatdate
from pathlib import Path

import pytest

from mathkb.support.files import replacing
from mathkb.support.rate_limit import seconds_asked, taking_turn


@pytest.mark.parametrize(
    ("before", "private", "mode"), [(0o600, False, 0o600), (0o664, False, 0o664), (0o664, True, 0o600)]
)
def test_a_replaced_file_is_never_more_open_than_it_was(tmp_path, before, private, mode):
    path = tmp_path / "backup"
    path.write_text("old")
    path.chmod(before)
    with replacing(path, private=private) as scratch:
        scratch.write_text("new")
        assert stat.S_IMODE(scratch.stat().st_mode) == 0o600
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "model").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(Path("~/model")) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model": "old"}


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (" 7 ", 7),
        ("0.5", 0.5),
        (formatdate(0, usegmt=True), 0),
        ("9" * 400, 86_400),
        *((unusable, None) for unusable in (None, "", "soon", "-1", "inf", "nan")),
    ],
)
def test_retry_after(header, seconds):
    assert seconds_asked(header) == seconds


def test_a_damaged_record_of_turns_stops_no_request(tmp_path):
    (file := tmp_path / "turn").write_bytes(b"\0\0")
    with taking_turn(file, "the service", pause=0, longest_wait=1):
        pass
    assert float(file.read_text()) > 0
