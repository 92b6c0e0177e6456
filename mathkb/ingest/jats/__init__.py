"""JATS XML, as PubMed Central, PLOS, eLife and physics journals publish it."""

import re
from html import escape

from lxml import etree
from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.jats.bibliography import join_citations, write_entries
from mathkb.ingest.jats.body import JatsWalker
from mathkb.ingest.jats.front import journal_reference, read_front
from mathkb.ingest.markup.trees import Element, local_name, parse_xml
from mathkb.ingest.source import Source
from mathkb.model import Article

# IOP Publishing puts a formula's TeX in a processing instruction.
_TEX_INSTRUCTION = re.compile(r"<\?CDATA\s((?:[^?<]|\?(?!>)|<(?!\?))*+)\?>")
_ARTICLE_TAG = re.compile(r"<article(?=[\s>])([^<>]*)")
_NAMESPACES = {"mml": "http://www.w3.org/1998/Math/MathML", "xlink": "http://www.w3.org/1999/xlink"}


def read(source: Source) -> Article:
    builder = ArticleBuilder(source)
    text = _TEX_INSTRUCTION.sub(lambda tex: escape(tex[1], quote=False), source.text())
    root = parse_xml(_ARTICLE_TAG.sub(_with_namespaces, text, count=1))
    for entity in root.iter(etree.Entity):
        builder.warn(f"the entity {entity.text} on line {entity.sourceline} is not expanded", located=False)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    article = _the_article(root)
    walker = JatsWalker(builder)
    join_citations(article, write_entries(article, walker), walker)
    read_front(article, walker)
    if article.find("body") is None:
        builder.warn(
            "the file has no <body>, so only its abstract is read; the publisher may withhold it", located=False
        )
    for part in article.iterchildren("body", "back", "floats-group", "floats-wrap"):
        walker.read(part)
    return replace(builder.build(), published=journal_reference(article))


def _with_namespaces(tag: re.Match[str]) -> str:
    """A file may leave these to its DTD, which is never loaded."""
    missing = (f' xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items() if f"xmlns:{prefix}" not in tag[1])
    return f"<article{''.join(missing)}{tag[1]}"


def _the_article(root: Element) -> Element:
    if root.tag != local_name(root):  # as in PubMed Central's OAI-PMH replies
        for element in root.iter():
            element.tag = local_name(element)
    articles = list(root.iter("article"))
    if not articles:
        raise InputError("this XML holds no JATS <article>; give the paper's full-text XML")
    if len(articles) > 1:
        raise InputError(f"this XML holds {len(articles)} articles; save each in a file of its own")
    return articles[0]
