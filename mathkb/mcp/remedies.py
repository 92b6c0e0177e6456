"""Says an error's remedy in terms of the tools. The knowledge base words it for the command line."""

import re

from mathkb.errors import MathKBError, StoreError

EMPTY_LIBRARY = "The library is empty: ask the user to add papers."
TOO_SLOW = "Ask for less: a smaller depth, or in Cypher a LIMIT and bounded paths such as *1..5."

_COMMAND_LINE = re.compile(r"`mathkb |\s--\w")
# by the beginning of the message; the first that fits
_REMEDIES = {
    r"there is no article .*the store is empty": EMPTY_LIBRARY,
    r"there is no article ": "Call search with words of its title, or with no query to list the library.",
    r"no concept is called |.* is neither in the store ": "Call search with a word of its name.",
    r"there is no word in ": "Give words, or TeX with by='formula'.",
    r"the query timed out ": TOO_SLOW,
    r"queries are read-only": "No tool changes the library. The user can correct it in mathkb's reader.",
    r"the query failed: ": "Correct the Cypher, and write values into it. Call cypher with no query for the schema.",
    r"LOAD CSV is refused|the query is over |.* is refused: a query may call ": "Read the graph with a plain MATCH.",
    r"the server stopped twice ": TOO_SLOW,
    r".* has no section ": "Call outline for the article's sections.",
    r".* (has no equation|has been edited)": "Call outline for the article's results, or section for its text.",
}


def cause_and_remedy(error: MathKBError) -> tuple[str, str]:
    """The remedy is empty where the message's own suits an assistant."""
    message = str(error)
    cause = message.rpartition("; ")[0] or message
    if isinstance(error, StoreError):
        return message, "No tool can mend this: tell the user."
    for pattern, remedy in _REMEDIES.items():
        if re.match(pattern, message, re.DOTALL):
            return cause, remedy
    return cause if _COMMAND_LINE.search(message, len(cause)) else message, ""
