"""Failures that a user can act on. Each message is one line that names the cause and the remedy."""

from collections.abc import Iterable


class MathKBError(Exception):
    """The root of every error that mathkb raises on purpose."""


class InputError(MathKBError):
    """A file cannot be read as what it was given as, or is past a limit."""


class UsageError(MathKBError):
    """A call is wrong in itself: an unknown option value, or options that exclude each other."""


class NotFoundError(MathKBError):
    """No such article, equation, concept or query."""


class BusyError(MathKBError):
    """Too much is waiting already."""


class StoreError(MathKBError):
    """The graph server cannot be started, reached or used."""


class RequestError(StoreError):
    """The graph server failed on one request, and may well take the next."""


class QueryError(MathKBError):
    """A user's Cypher is malformed, refused or too slow."""


class ServiceError(MathKBError):
    """arXiv, Wikidata or a language model did not give a usable reply."""


def did_you_mean(wanted: str, choices: Iterable[str]) -> str:
    """A bracketed suggestion to put in a message, or nothing if no choice is near."""
    from difflib import get_close_matches

    spellings = {choice.casefold(): choice for choice in choices if choice}
    near = [spellings[match] for match in get_close_matches(wanted.casefold(), spellings, n=3)]
    return f" (did you mean {' or '.join(near)}?)" if near else ""
