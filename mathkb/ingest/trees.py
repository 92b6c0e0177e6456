"""HTML and XML text → an element tree that is whole, and shallow enough to walk."""

import re
from html.entities import html5

from lxml import etree

from mathkb.errors import InputError

Element = etree._Element

MAX_DEPTH = 200
_TOO_DEEP = f"its elements are nested more than {MAX_DEPTH} deep; check that it is a paper and that its tags are closed"
_IS_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")
_OPENS_PAGE = re.compile(r"<(?:html|body|article)[\s>]", re.IGNORECASE)
_CLOSES_PAGE = re.compile(r"</(?:html|body|article)\s*>", re.IGNORECASE)
_MATH_TAG = re.compile(r"""<(/?)(?:m:|mml:)?math(?=[\s>/])((?:[^<>"']++|"[^"]*+"|'[^']*+')*+)>""")
# In `$(\ref{label})$` only the MathML says where the link goes.
_HAS_TEX = re.compile(r"""\salttext=(?!""|''|.\(?\\(?:eq)?ref\{)""")
_ENTITY_OR_CDATA = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&([A-Za-z][\w.]*;)", re.DOTALL)


def parse_html(text: str) -> Element:
    """Parse a page. A `<math>` that states its TeX comes out empty: its MathML is most of a paper's bytes."""
    text = _without_spare_mathml(text)
    if _OPENS_PAGE.search(text) and not _CLOSES_PAGE.search(text):
        raise InputError("the page is cut short, as it has no closing tag; download or save it again")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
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


def _without_spare_mathml(text: str) -> str:
    kept = []
    start = depth = 0
    for tag in _MATH_TAG.finditer(text):
        if tag[2].endswith("/"):
            continue
        if depth:
            depth += -1 if tag[1] else 1
            start = tag.start()
        elif not tag[1] and _HAS_TEX.search(tag[2]):
            kept.append(text[start : tag.end()])
            start, depth = tag.end(), 1
    if depth:
        raise InputError("the page is cut short inside a formula; download or save it again")
    return "".join([*kept, text[start:]])
