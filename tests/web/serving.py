"""The reader on a real socket, in a thread."""

import threading
import time
from contextlib import contextmanager

import httpx2

from mathkb.web.server import address_of, listen, server_for
from mathkb.web.settings import Settings


@contextmanager
def serving(kb, **settings):
    """A client for it. It listens on loopback, whatever `host` its checks are set up for."""
    server = server_for(kb, Settings(**settings))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx2.Client(base_url=address_of(listener), trust_env=False, timeout=120) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def finished(client, reply):
    """The job that a reply began, once it is over."""
    assert reply.status_code == 202, reply.text
    while (job := client.get(f"/api/jobs/{reply.json()['id']}").json())["state"] in ("waiting", "running"):
        time.sleep(0.05)
    return job
