import subprocess
import sys
import time

import pytest

from mathkb.errors import ServiceError, StoreError
from mathkb.support.retry import Backoff, TemporaryError, retry


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def failing(*errors):
    left = list(errors)

    def call():
        if left:
            raise left.pop(0)
        return "done"

    return call


def busy(asked_wait=None, message="busy"):
    return TemporaryError(ServiceError(message), Backoff(10, attempts=5, longest_wait=60), asked_wait)


def test_waits_double_up_to_the_longest_and_are_never_shorter_than_asked(waits):
    assert retry(failing(busy(35), busy(1), busy(), busy())) == "done"
    assert waits[0] == 35 and 20 <= waits[1] <= 30 and 40 <= waits[2] <= 50 and waits[3] == 60


def test_the_last_failure_is_what_the_user_is_told(waits):
    with pytest.raises(ServiceError, match="fifth"):
        retry(failing(*[busy()] * 4, busy(message="fifth"), busy()))
    assert len(waits) == 4


@pytest.mark.parametrize(("error", "kind"), [(busy(3600), ServiceError), (StoreError("lasting"), StoreError)])
def test_a_lasting_failure_or_too_long_a_wait_is_not_retried(waits, error, kind):
    with pytest.raises(kind):
        retry(failing(error))
    assert waits == []


def test_a_time_limit_can_stand_in_for_a_number_of_attempts():
    conflict = TemporaryError(StoreError("conflict"), Backoff(0.005, attempts=None, timeout=0.05))
    with pytest.raises(StoreError):
        retry(failing(*[conflict] * 1000))


def test_a_retry_prints_nothing_where_structlog_is_installed(tmp_path):
    (tmp_path / "structlog.py").write_text("print('stamina has turned to structlog')")
    script = f"""
import sys
sys.path.append({str(tmp_path)!r})
from mathkb.support.retry import Backoff, TemporaryError, retry
errors = [TemporaryError(Exception(), Backoff(0.001))]
def call():
    if errors:
        raise errors.pop()
retry(call)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr, done.returncode) == ("", "", 0)
