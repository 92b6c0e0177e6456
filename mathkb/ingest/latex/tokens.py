"""TeX text ↔ tokens. A token is a string: a command, a special character, or a whole run of ordinary characters."""

import re
from collections.abc import Iterable
from string import ascii_letters

Tokens = list[str]

# NUL is stripped from every file, so no text can forge these.
END = "\0end"  # of the tokens that were given to be read
FILE_END = "\0file"
BOUNDARIES = frozenset((END, FILE_END))

_VERBATIM = r"verbatim|[BL]?Verbatim|lstlisting|minted|comment|filecontents|CCSXML|alltt|spverbatim"
_COMMENT = r"%[^\n]*(?:\n[ \t]*+(?!\n))?"
_UNREAD = re.compile(
    rf"{_COMMENT}(?:{_COMMENT})*+"
    r"|\\(?:(?P<escaped>%|\\(?=[\\%a-zA-Z]))"
    rf"|begin ?\{{(?P<environment>(?:{_VERBATIM})\*?)\}}(?![ \t]*\}}).*?(?:\\end ?\{{(?P=environment)\}}|(?P<cut>\Z))"
    r"|(?:verb\*?|lstinline)(?P<fence>[^a-zA-Z\s{}\[\\*@])(?P<code>[^\n]{0,500}?)(?P=fence)"
    r"|(?P<link>url|href|Eprint|doi)\s{0,9}\{(?P<address>[^{}\s\\#]{1,1000}"
    r"|http(?:[^{}\\#%]|%[0-9A-F]{2}|#[a-zA-Z]){1,1000}+)\})",
    re.DOTALL,
)
_COMMENT_NAME = re.compile(r"(?<=\\begin\{)comment(?=\*?\})")
_KEPT = "KeptCommentEnvironment"
_BLANK_LINE = re.compile(r"\n(?:[ \t]*+\n)+[ \t]*")
# The spaces after a command's name are no token.
_TOKEN = re.compile(
    r"([^\\{}$&\[\]#]++|[{}$&\[\]]|\\(?:(?:begin|end)\{[a-zA-Z*]++\}|[a-zA-Z@]++|.)|#++[1-9]?)(?:(?<=[a-zA-Z@]) ++)?",
    re.DOTALL,
)
_LETTERS = frozenset(f"{ascii_letters}@")
_ESCAPES = str.maketrans({"\\": r"\textbackslash ", "~": r"\textasciitilde "} | {c: "\\" + c for c in "{}$&#%"})
_BRACE = re.compile(r"[{}]|\\[{}\\]")
_LIST_MARK = re.compile(r"[{},]|\\.")
_CONTROL_WORD = re.compile(r"\\[a-zA-Z@]+")


def tokenize(text: str, keep_comments: bool = False) -> Tokens:
    """Comments and verbatim blocks are dropped, and a blank line becomes `\\par`.

    `keep_comments` is for a paper that has an environment of its own with the name `comment`.
    """
    if keep_comments:
        return [token.replace(_KEPT, "comment") for token in tokenize(_COMMENT_NAME.sub(_KEPT, text))]
    text = _UNREAD.sub(_readable, text.replace("\0", ""))
    text = _BLANK_LINE.sub(r" \\par ", text).replace("\n", " ").replace("\t", " ")
    return _TOKEN.findall(text)


def untokenize(tokens: Iterable[str]) -> str:
    """TeX in which no command swallows the letter after it."""
    text = ""
    after_name = False
    for token in tokens:
        text += f" {token}" if after_name and token[0].isalnum() else token
        after_name = token[0] == "\\" and token[-1] in _LETTERS
    return text


def excerpt(tokens: Tokens) -> str:
    """The start of some tokens, to show a reader where they are."""
    return f"“{untokenize(tokens[:12]).partition(chr(0))[0].strip()[:40]}”"


def braced(tokens: Tokens) -> Tokens:
    return ["{", *tokens, "}"]


def groups(text: str) -> list[str]:
    """The insides of the groups in braces that stand one after the other at the start of the text."""
    found = []
    depth = start = 0
    for brace in _BRACE.finditer(text):
        if not depth and (brace[0] != "{" or text[start : brace.start()].strip()):
            break
        start = start if depth else brace.end()
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            found.append(text[start : brace.start()])
            start = brace.end()
    return found


def list_items(text: str) -> list[str]:
    """The parts between the commas that stand outside braces."""
    items = []
    depth = start = 0
    for mark in _LIST_MARK.finditer(text):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0] == "," and not depth:
            items.append(text[start : mark.start()].strip())
            start = mark.end()
    return list(filter(None, [*items, text[start:].strip()]))


def key_value_pairs(tokens: Tokens) -> list[tuple[str, str]]:
    """The options in `key=value, key={value}, key`, as TeX."""
    pairs = (map(str.strip, item.partition("=")) for item in list_items(untokenize(tokens)))
    return [(key, "".join(groups(value)[:1]) if _is_one_group(value) else value) for key, _, value in pairs]


def _is_one_group(text: str) -> bool:
    return text[:1] == "{" and groups(text)[:1] == [text[1:-1]]


def key_values(tokens: Tokens) -> dict[str, str]:
    return dict(key_value_pairs(tokens))


def token_set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def is_text(token: str) -> bool:
    return token[0] not in "\\{}$&[]#\0"


def _readable(match: re.Match[str]) -> str:
    if match.lastgroup is None:
        # A comment ends a command's name, which the next line must not lengthen.
        before = match.string[max(0, match.start() - 40) : match.start()]
        return " " if "\\" in before and _CONTROL_WORD.fullmatch(before, before.rindex("\\")) else ""
    if match["escaped"]:
        return match.group()
    if match["environment"]:
        return " " if match["cut"] is None else rf"\begin{{{match['environment']}}}"
    if match["link"]:
        return rf"\{match['link']}{{{match['address'].translate(_ESCAPES)}}}"
    return f"{{{match['code'].translate(_ESCAPES)}}}"
