"""HTML and XML text → an element tree that is whole, and shallow enough to walk."""

import re
from html.entities import html5

from lxml import etree

from mathkb.errors import InputError
from mathkb.ingest.source import Source, declared_in_markup
from mathkb.support.text import decode

Element = etree._Element

MAX_DEPTH = 200
_TOO_DEEP = f"its elements are nested more than {MAX_DEPTH} deep; check that it is a paper and that its tags are closed"
_IS_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")
_OPENS_PAGE = re.compile(r"<(?:html|body|article)[\s>]", re.IGNORECASE)
_CLOSES_PAGE = re.compile(r"</(?:html|body|article)\s*>", re.IGNORECASE)
_MATH_PREFIX = re.compile(rb"<(?:m:|mml:)?math(?=[\s>/])")
_REST_OF_TAG = re.compile(rb"""[\s/>](?<![/>])(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>|/?>""")
# In `$(\ref{label})$` only the MathML says where the link goes.
_TEX = re.compile(rb"""alttext=(?<=\salttext=)(?!.\(?\\(?:eq)?ref\{)(?:"[^"]+"|'[^']+')""")
_END_OF_PAGE = 4000
_ENTITY_OR_CDATA = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&([A-Za-z][\w.]*;)", re.DOTALL)


def page_text(source: Source, path: str | None = None) -> str:
    """A page's text, with each `<math>` that states its TeX emptied. That MathML is most of a paper's bytes."""
    data = source.files[path or source.main]
    if b"\0" in data[:8]:  # UTF-16
        return _without_spare_mathml(source.text(path).encode()).decode()
    return decode(_without_spare_mathml(data), declared_in_markup(data))


def parse_html(text: str) -> Element:
    is_closed = _CLOSES_PAGE.search(text, max(0, len(text) - _END_OF_PAGE)) or _CLOSES_PAGE.search(text)
    if not is_closed and _OPENS_PAGE.search(text):
        raise InputError("the page is cut short, as it has no closing tag; download or save it again")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(text.encode(), parser)
    if root is None:
        raise InputError("the page is empty; download or save it again")
    _check_depth(root)
    # The HTML parser gives up silently on what it cannot recover from.
    if fatal := parser.error_log.filter_from_fatals():
        raise InputError(f"the page cannot be read past line {fatal[0].line}; download or save it again")
    return root


def parse_xml(text: str) -> Element:
    """Parse XML without loading any DTD or entity. Standard named characters such as `&alpha;` are still read."""
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(_ENTITY_OR_CDATA.sub(_numeric_reference, text.lstrip()).encode(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise InputError(_TOO_DEEP) from None
        if "amplification" in error.msg:
            raise InputError("its entities expand without bound; remove them from its DOCTYPE") from None
        cause = " ".join(error.msg.split())
        raise InputError(f"the XML is malformed or cut short ({cause}); mend it or download it again") from None
    _check_depth(root)
    return root


def local_name(element: Element) -> str:
    """The tag without its namespace or prefix."""
    tag = element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def text_before(element: Element) -> str:
    """The text between the element and its previous sibling, or its parent's start."""
    previous, parent = element.getprevious(), element.getparent()
    return (previous.tail if previous is not None else parent.text if parent is not None else "") or ""


def _check_depth(root: Element) -> None:
    if _IS_TOO_DEEP(root):
        raise InputError(_TOO_DEEP)


def _numeric_reference(match: re.Match[str]) -> str:
    characters = html5.get(match[1] or "")
    return "".join(f"&#{ord(character)};" for character in characters) if characters else match[0]


def _without_spare_mathml(data: bytes) -> bytes:
    first = _MATH_PREFIX.search(data)
    if first is None:
        return data
    closing = b"</" + first[0][1:]
    # Each part runs from inside one opening tag to the next.
    head, *parts = data.split(first[0])
    kept, depth = [head], 0
    for part in parts:
        tag = _REST_OF_TAG.match(part)
        is_open = tag is not None and not tag[0].endswith(b"/>")
        if depth:  # a formula in the text of a formula
            depth += is_open - part.count(closing)
            kept.append(b"" if depth > 0 else part[part.rfind(closing) :])
            depth = max(depth, 0)
        elif tag and is_open and (tex := _TEX.search(tag[0])):
            end = part.rfind(closing)
            attributes = tag[0] if b"block" in tag[0] else b" %b>" % tex[0]  # only a display's id is of use
            kept += (first[0], attributes, part[end:] if end >= 0 else b"")
            depth = end < 0
        else:
            kept += (first[0], part)
    if depth:
        raise InputError("the page is cut short inside a formula; download or save it again")
    return b"".join(kept)
