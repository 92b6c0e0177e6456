"""Wikipedia's HTML, from the site, its API or the NTCIR-12 collection, and other plain pages with MathML."""

import re

from mathkb.errors import InputError
from mathkb.formula.from_mathml import from_mathml, stated_tex
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.building.displays import Row
from mathkb.ingest.building.references import NUMBER
from mathkb.ingest.html import HtmlWalker
from mathkb.ingest.latexml.equations import without_line_breaks
from mathkb.ingest.markup.trees import Element, classes, local_name, page_text, parse_html, text_of
from mathkb.ingest.markup.typeset import with_scripts
from mathkb.ingest.source import Source
from mathkb.model import Article

_FURNITURE = re.compile(
    r"mw-editsection|mw-jump-link|mw-references-wrap|mw-cite-backlink|mw-empty-elt|references|reflist|refbegin|toc"
    r"|navbox|vertical-navbox|sidebar|infobox|hatnote|noprint|metadata|ambox|printfooter|catlinks|shortdescription"
    r"|sistersitebox|footnotes|footnoteRef"
)
_CONTENT = "//*[@id='mw-content-text'] | //*[contains(@class, 'mw-parser-output')]"
_SITE = re.compile(r" [-–—] Wikip[eé]dia.*")
_STYLED = re.compile(r"\{\\(?:display|text|script)style\b(.*)\}", re.DOTALL)
_BRACED_ALIGNMENT = re.compile(r"^\{(\\begin\{aligned\}.*?\\end\{aligned\})\}", re.DOTALL)
_PRINTED_NUMBER = re.compile(rf"\(?\s*(?:Eq\.?\s*)?({NUMBER})\s*\)?")


def read(source: Source) -> Article:
    builder = ArticleBuilder(source)
    page = parse_html(page_text(source))
    content = next(iter(page.xpath(_CONTENT)), None)
    if content is None and page.xpath("boolean(//*[name()='math' or name()='m:math' or @typeof])"):
        content = page.find("body")
    if content is None or page.xpath("boolean(//*[contains(@class, 'noarticletext')])"):
        raise InputError("this page holds no article; save the article's own page")
    walker = _WikipediaWalker(builder)
    builder.title = walker.plain(page.find(".//h1")) or _SITE.sub("", text_of(page.find("head/title")))
    for address in page.xpath("head/link[@rel='license']/@href"):
        builder.licence = f"https:{address}" if address.startswith("//") else str(address)
    walker.read(content)
    return builder.build()


class _WikipediaWalker(HtmlWalker):
    def visit(self, element: Element) -> None:
        names = classes(element)
        if any(map(_FURNITURE.fullmatch, names)) or (element.tag == "h1" and self.plain(element) == self.builder.title):
            pass
        elif _is_formula(element):
            self._formula(element)
        elif "texhtml" in names and element.find(".//math") is None:
            self.builder.math(with_scripts(element))
        elif "reference" in names:
            self.builder.citation(text_of(element))
        elif "thumbcaption" in names:
            self.block(element, "caption")
        elif element.tag == "tr" and (row := _numbered_block(element)):
            self.builder.display([row])
        elif element.tag == "a" and element.get("href", "").startswith("#math_"):
            self.builder.reference(element.attrib["href"][1:], text_of(element))
        else:
            super().visit(element)

    def plain_form(self, element: Element) -> str | None:
        if any(map(_FURNITURE.fullmatch, classes(element))):
            return ""
        return f"${_tex(element)}$" if _is_formula(element) else super().plain_form(element)

    def holds_display(self, element: Element) -> bool:
        return any(_is_formula(part) and _is_display(part) for part in element.iter())

    def _formula(self, element: Element) -> None:
        tex = _tex(element)
        if not tex:
            self.builder.warn("a formula has neither TeX nor MathML and is skipped")
        elif _is_display(element):
            self.builder.display([Row(tex)])
        else:
            self.builder.math(tex)


def _is_formula(element: Element) -> bool:
    names = classes(element)
    return local_name(element) == "math" or "mwe-math-element" in names or (element.tag == "img" and "tex" in names)


def _tex(formula: Element) -> str:
    math = next((part for part in formula.iter() if local_name(part) == "math"), None)
    if math is not None:
        tex = without_line_breaks(stated_tex(math) or "") or from_mathml(math)
    else:
        tex = next((image.get("alt", "") for image in formula.iter("img")), "")
    tex = _STYLED.sub(r"\1", tex.strip()).strip()
    # MediaWiki puts braces around an environment, which hide that it is the whole formula.
    return _BRACED_ALIGNMENT.sub(r"\1", tex)


def _is_display(formula: Element) -> bool:
    """Editors show a formula on its own line by asking for that, or by putting it alone in an indented line."""
    if formula.xpath("boolean(descendant-or-self::*[@display='block' or contains(@class, 'image-display')])"):
        return True
    line = formula.getparent()
    if line is None or line.tag not in ("dd", "p", "center"):
        return False
    opens_line = formula.getprevious() is None and not (line.text or "").strip()
    return opens_line and (line.tag == "dd" or len(line) == 1) and len((formula.tail or "").split()) < 2


def _numbered_block(row: Element) -> Row | None:
    """The template {{NumBlk}} is a table row with a formula first and its number last."""
    number = _PRINTED_NUMBER.fullmatch(text_of(row[-1])) if len(row) > 1 else None
    anchor = next((name for name in row.xpath(".//@id") if name.startswith("math_")), None)
    formula = next(filter(_is_formula, row[0].iter()), None) if number else None
    if number is None or formula is None or not (anchor or number[0].startswith("(")):
        return None
    return Row(_tex(formula), anchor and str(anchor), number[1])
