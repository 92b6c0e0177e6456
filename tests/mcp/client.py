"""Talks to `mathkb mcp` as an assistant does: through the SDK's client, over standard input and output."""

import os
import re
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

_REPLY = re.compile(r".*?\n<(data-[0-9a-f]{12})>\n(.*)\n</\1>\n?(.*)", re.DOTALL)


def parts(reply):
    """The lines inside the marking, and the server's own words after it."""
    _, data, after = _REPLY.fullmatch(reply).groups()
    return data.split("\n"), after


def all_pages(page_at):
    """Each page of an answer, by following the offsets that it names."""
    pages = [page_at(0)]
    while more := re.search(r"offset=(\d+)", parts(pages[-1])[1]):
        pages.append(page_at(int(more[1])))
    return pages


def rows_of(pages):
    """The rows of all pages, with those that were parted joined again."""
    return "".join(f"\n{line}" for page in pages for line in parts(page)[0][1:]).replace("\n…", "").split("\n")[1:]


class Assistant:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools)

    def reply(self, tool, /, *, fails=False, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error == fails, content.text
        return content.text

    def pages(self, tool, /, **arguments):
        return all_pages(lambda offset: self.reply(tool, **arguments, offset=offset))

    def rows(self, tool, /, **arguments):
        return rows_of(self.pages(tool, **arguments))


@contextmanager
def connected(db, *options, **settings):
    arguments = ["-m", "mathkb", "mcp", "--db", db, *options]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **settings)) as client:
        yield Assistant(portal, client)
