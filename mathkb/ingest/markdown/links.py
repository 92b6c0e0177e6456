"""Links, labels and citations, as LaTeX, pandoc, Quarto, bookdown, MyST and Obsidian spell them."""

import re
from html import unescape
from urllib.parse import unquote

from mathkb.ingest.markdown.pieces import Anchor, CitedKey, Keys, MarkdownLink, Maths, Pieces, Verbatim

_KEY = r"(?:\w(?:[\w:.#/+-]*\w)?|\{[^{}\s]+\})"
ATTRIBUTES = r"""\{(?:\s*(?:[#.][^\s{}]+|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s{}]+)|-))++\s*\}"""
_TEXT = r"(?:[^\[\]\\$]|\\.|\[[^\[\]]{0,80}\]){0,200}+"
LINKS = (
    r"(?P<tex_link>\\(?P<command>(?:eq|c|C|auto|v|labelc)?ref)\*?\{(?P<names>[^{}]++)\})"
    r"|(?P<hyperref>\\hyperref\[(?P<hyper_name>[^\[\]]+)\]\{(?P<hyper_text>(?:[^{}]|\{[^{}]*\})*+)\})"
    r"|\\@ref\((?P<bookdown_link>[^\s()]+)\)"
    r"|(?P<tex_citation>\\(?:(?:paren|text|auto)?cite|[cC]ite(?:p|t|alp|alt))\*?(?P<notes>(?:\[[^\[\]]*+\]){0,2})"
    r"\{(?P<tex_keys>[^{}]*)\})"
    r"|(?P<role>\{(?P<role_name>[a-z][\w:-]*)(?: [^{}\n]*)?\}(?P<role_ticks>`++)(?P<role_text>[^`]++)(?P=role_ticks))"
    r"|(?P<wiki_link>!?\[\[(?P<wiki_note>[^\[\]\n#|$]*)(?:#\^?(?P<wiki_name>[^\[\]\n|]+))?"
    r"(?:\|(?P<wiki_text>[^\[\]\n]*))?\]\](?!\())"
    rf"|(?P<link>\[(?P<link_text>{_TEXT})\]\((?:#|(?<=\[\]\()|(?<=%s\]\())(?P<link_name>[^()]{{0,100}})\)"
    rf"(?P<link_kind>{ATTRIBUTES})?)"
    r"""|(?P<html_link><a\s+href=["']#(?P<html_name>[^"'<>]+)["'](?P<html_kind>[^<>]*)>(?P<html_text>[^<>$]{0,200})</a>)"""
    r"|<(?:project:)?#(?P<autolink>[^\s<>]+)>"
    rf"|\[(?P<keys>(?:[^\[\]@]{{0,80}}?[\s;])?-?@{_KEY}[^\[\]]*+)\](?!\()"
    rf"|\{{[+*!]?@(?P<braced_key>{_KEY})\}}|(?P<example>\(@(?P<example_name>[\w-]*)\))"
    rf"|(?P<key>(?<![\w/.])@(?P<key_name>{_KEY})(?: \[(?P<key_locator>[^\[\]@]{{1,60}})\](?![(\[{{]))?)"
    r"|^\((?P<myst_target>[^\s()]+)\)=[ \t]*$|(?<!\S)\^(?P<block_id>[A-Za-z0-9-]+)[ \t]*$|\\label\{(?P<label>[^{}]+)\}"
    r"|\[\]\{#(?P<span_id>[^\s{}]+)[^{}]*\}"
    r"""|<(?:a|span)\s+(?:id|name)=["'](?P<html_id>[^"'<>]+)["'][^<>]*>\s*(?:</(?:a|span)>|(?=\$\$))"""
)
_CITED = re.compile(rf"(?P<before>[^@]*?)(?P<bare>-)?@(?P<key>{_KEY})(?P<after>.*)", re.DOTALL)
_TITLED = re.compile(r"(?s)(.*?)\s*<([^<>]+)>")
_LINK_ROLES = frozenset({"eq", "ref", "numref", "math:numref", "prf:ref", "proof:ref", "any"})
_RAISED_NUMBERS = re.compile(r"((?:[a-z]?\.|[a-z],?)?)([,–]?\d{1,3}(?:[,–]\d{1,3})*)")
_BEFORE_RAISED = re.compile(r"(?:[a-z]{3}|[a-z]{4}[.,]|\d{4}|[^\d]\)[.,]?|-\d+\))$")
_ESCAPED = re.compile(r"\\([^\w\s])")
_NAMES_EQUATION = re.compile(r"(?i)eqn?[:_-]")


def lift_link(token: re.Match[str], pieces: Pieces, own_name: str) -> str | None:
    """What replaces a token of `LINKS`, or None for any other. `own_name` is the file's, without its suffix."""

    def links(names: str, text: str, to_equation: bool = False) -> str:
        targets = [name.strip() for name in names.split(",")]
        text = text.replace("{number}", "%s") if len(targets) == 1 or text == "%s" else ""
        found = (MarkdownLink(target, text, to_equation or bool(_NAMES_EQUATION.match(target))) for target in targets)
        return ", ".join(map(pieces.hold, found))

    match token.lastgroup:
        case "tex_link":
            prints_kind = token["command"] in ("cref", "Cref", "autoref")
            return links(token["names"], "" if prints_kind else "%s", token["command"] == "eqref")
        case "hyperref":
            return links(token["hyper_name"], re.sub(r"\\\w*ref\*?\{[^{}]*\}", "%s", token["hyper_text"]))
        case "bookdown_link":
            return links(token["bookdown_link"], "%s")
        case "autolink":
            return links(token["autolink"], "")
        case "link" | "html_link":
            name = " ".join(unquote(token["link_name"] or token["html_name"] or "").split()).lstrip("^")
            text = unescape(_ESCAPED.sub(r"\1", token["link_text"] or token["html_text"] or ""))
            if name.startswith("page-"):  # Marker's links name a place on a page, so only their text tells
                return _page_link(token, text, pieces)
            # pandoc prints the label itself where it knows no number.
            kind = token["link_kind"] or token["html_kind"] or ""
            text = "%s" if " ".join(text.split()) == f"[{name}]" else "" if "ref+" in kind else text.replace("*", "")
            return links(name, text, "eqref" in kind)
        case "wiki_link":
            note, name, text = token["wiki_note"].strip(), token["wiki_name"], token["wiki_text"]
            if name and note.rpartition("/")[2].removesuffix(".md") in ("", own_name):
                return links(name, text or ("" if "#^" in token[0] else name))
            return (text or note) if note[:1].isalpha() else None
        case "role":
            name, content = token["role_name"], token["role_text"]
            titled = _TITLED.fullmatch(content)
            if name in _LINK_ROLES:
                return links(titled[2] if titled else content, titled[1] if titled else "", name == "eq")
            return _role(name, titled[1] if titled and name != "math" else content, pieces)
    return _lift_citation(token, pieces) or _lift_anchor(token, pieces)


def _page_link(token: re.Match[str], text: str, pieces: Pieces) -> str:
    """Marker flattens a raised citation into its link, often with the character before it."""
    raised = _RAISED_NUMBERS.fullmatch(text)
    before = token.string[max(0, token.start() - 12) : token.start()] + (raised[1] if raised else "")
    if raised and _BEFORE_RAISED.search(before):
        return f"{raised[1]}<sup>{raised[2]}</sup>"
    return token["link_text"] or text if "<" in text or "*" in text else pieces.hold(Verbatim(text))


def _role(name: str, content: str, pieces: Pieces) -> str:
    if name in ("math", "m"):
        return pieces.hold(Maths(content, "inline"))
    if name.startswith(("cite", "footcite")):
        listed = re.findall(r"(?:\{([^{}]*)\})?([^\s{},;]+)(?:\{([^{}]*)\})?", content)
        keys = [CitedKey(key, before, after) for before, key, after in listed]
        return pieces.hold(Keys(keys, "in_text" if ":t" in name else "bracketed"))
    held = pieces.hold(Verbatim(content))
    return f"<{name[:3]}>{content}</{name[:3]}>" if name in ("sub", "subscript", "sup", "superscript") else held


def _lift_citation(token: re.Match[str], pieces: Pieces) -> str | None:
    match token.lastgroup:
        case "tex_citation":
            keys = [CitedKey(key.strip()) for key in token["tex_keys"].split(",")]
            *before, keys[-1].locator = re.findall(r"\[([^\[\]]*)\]", token["notes"].replace("~", " ")) or [""]
            keys[0].before = "".join(before)
            return pieces.hold(Keys(keys, "in_text" if re.match(r"\\(?:textcite|.itet)", token[0]) else "bracketed"))
        case "keys":
            listed = list(filter(None, map(_CITED.fullmatch, re.split(r";|,(?=\s*-?@)", token["keys"]))))
            keys = [
                CitedKey(one["key"].strip("{}"), one["before"].strip(), one["after"].strip(", {}")) for one in listed
            ]
            is_bare = any(one["bare"] or one["before"].strip() for one in listed)
            return pieces.hold(Keys(keys, "number_only" if is_bare else "bracketed"))
        case "key" | "braced_key":
            key = CitedKey((token["key_name"] or token["braced_key"]).strip("{}"), "", token["key_locator"] or "")
            return pieces.hold(Keys([key], "in_text"))
        case "example":
            # At the start of a line pandoc's `(@name)` numbers what follows; elsewhere it refers to that.
            if re.compile(r"[ \t]+(?:\$|\\\[)").match(token.string, token.end()) and _opens_line(token):
                return pieces.hold(Anchor(f"@{token['example_name']}", "after"))
            return (
                f"({pieces.hold(Keys([CitedKey(token['example_name'])], 'in_text'))})" if token["example_name"] else ""
            )
    return None


def _lift_anchor(token: re.Match[str], pieces: Pieces) -> str | None:
    match token.lastgroup:
        case "myst_target":
            return pieces.hold(Anchor(token["myst_target"], "after")) + "\n"
        case "block_id":
            return pieces.hold(Anchor(token["block_id"], "before"))
        case "label":
            return pieces.hold(Anchor(token["label"], "around"))
        case "span_id" | "html_id":
            name = token[token.lastgroup]
            return (
                ""
                if name.startswith("page-")
                else pieces.hold(
                    Anchor(name, "either" if token[0].rstrip().endswith(("</a>", "</span>", "}")) else "after")
                )
            )
    return None


def _opens_line(token: re.Match[str]) -> bool:
    return token.start() == 0 or token.string[token.start() - 1] == "\n"
