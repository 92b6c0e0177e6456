"""Markdown with maths: as people type it, in MyST, Quarto and the other dialects, and as converters write it.

Conditional content is read for the file's first `format`, or else the first that it asks about. Between `$$`, an align
is one unnumbered equation, unless it has tags or the file numbers environments there. Displays with nothing between
them are rows of one alignment. Of a notebook, text cells and LaTeX or Markdown outputs are read.
"""

import re
from functools import cache

from lxml import etree
from markdown_it import MarkdownIt

from mathkb.errors import InputError
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.html import HEADINGS
from mathkb.ingest.markdown.bibliography import take_reference_lists
from mathkb.ingest.markdown.blocks import MAX_NESTING
from mathkb.ingest.markdown.body import MarkdownWalker
from mathkb.ingest.markdown.citations import cited_entries
from mathkb.ingest.markdown.detached_numbers import with_numbers_attached
from mathkb.ingest.markdown.files import locate, read_markdown, settings_in
from mathkb.ingest.markdown.front import note_front_matter, split_front_matter
from mathkb.ingest.markdown.labels import attach_statement_labels
from mathkb.ingest.markdown.lexer import Lexer
from mathkb.ingest.markdown.pieces import PLACEHOLDER, Keys, MarkdownLink, Maths
from mathkb.ingest.markdown.places import numbered_places
from mathkb.ingest.markdown.prose import as_commonmark
from mathkb.ingest.markdown.title import take_title
from mathkb.ingest.markup.tex_macros import with_macros_expanded
from mathkb.ingest.markup.trees import Element, parse_html
from mathkb.ingest.source import Source
from mathkb.ingest.stamp import STAMP, note_stamp
from mathkb.model import Article

# A code span inside an HTML block is not escaped, and these tags would swallow the text after them or pose as ours.
_STRAY_TAG = re.compile(r"<(?=piece|script|style|title|textarea|plaintext|xmp|iframe|no|!)", re.IGNORECASE)
_FIRST_PAGE = 6000
_STAMP_LINE = re.compile(rf"^#* *{STAMP.pattern} *$", re.MULTILINE)


def read(source: Source) -> Article:
    builder = ArticleBuilder(source)
    fields, text = split_front_matter(read_markdown(source.files, source.main))
    if fields is None:
        builder.warn("the front matter is not valid YAML or TOML, and is skipped")
    if abstract := note_front_matter(fields or {}, builder):
        text = f"###### Abstract\n\n{abstract}\n\n***\n\n{text}"
    if stamp := _STAMP_LINE.search(text, 0, _FIRST_PAGE):
        note_stamp(stamp, builder)
        text = text[: stamp.start()] + text[stamp.end() :]
    lexer = Lexer(source.files, source.main, settings_in(source.files, source.main, fields or {}))
    text = _lifted(text, lexer, builder)
    places = {}
    if any(isinstance(piece, MarkdownLink | Keys) for piece in lexer.pieces):
        by_chapter = lexer.settings.statements_by_chapter
        places = numbered_places(text, lexer.pieces, by_chapter=by_chapter, has_title=bool(builder.title))
    root = _tree(as_commonmark(text, builder), lexer)
    walker = MarkdownWalker(builder, lexer, places)
    if len(root) == 1 and root[0].tag in HEADINGS:
        root[0].tag = "p"  # a heading alone is the whole text
    entries = take_reference_lists(root, walker, {block for block in root if walker.holds_display(block)})
    entries += cited_entries(lexer.settings, lexer.pieces, builder)
    etree.strip_tags(root, "a")
    if not builder.title and (title := take_title(root, walker)):
        builder.title, authors = title
        builder.authors = builder.authors or authors
    walker.add_bibliography(entries, root)
    walker.read(root)
    builder.missing_files += lexer.missing_files
    return builder.build()


def _lifted(text: str, lexer: Lexer, builder: ArticleBuilder) -> str:
    """The text with placeholders, whose formulas have their macros expanded."""
    source = builder.source
    for preamble in lexer.settings.preambles:
        lexer.read_preamble(preamble)
    for name in lexer.settings.preamble_files:
        if path := locate(source.files, name, source.main):
            lexer.read_preamble(source.text(path))
        elif name.endswith((".tex", ".sty")):
            builder.warn(f"{name} may define macros, but no such file is in the paper's folder", located=False)
    text = lexer.lift_file(text)
    lexer.settle_double_dollars()
    formulas = [piece for piece in lexer.pieces if isinstance(piece, Maths)]
    for formula, tex in zip(formulas, with_macros_expanded([formula.tex for formula in formulas]), strict=True):
        formula.tex = tex
    return text


@cache
def _parser() -> MarkdownIt:
    # Code is gone by now.
    return MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable(["code", "fence"])


def _tree(text: str, lexer: Lexer) -> Element:
    """The text as HTML, with a `<piece>` for each placeholder."""
    text = with_numbers_attached(text, lexer.pieces)
    attach_statement_labels(text, lexer.pieces)
    parser = _parser()
    tokens = parser.parse(text)
    # Past its limit the parser drops text without a word.
    if any(token.level >= MAX_NESTING - 1 for token in tokens):
        raise InputError(f"its lists or quotations are nested more than {MAX_NESTING // 2 - 2} deep; flatten them")
    page = _STRAY_TAG.sub("&lt;", parser.renderer.render(tokens, parser.options, {}))
    page = re.sub(r"</?(?:html|body)\b[^<>]*>", "", page)  # MinerU wraps each table in a page of its own
    root = parse_html("<body>" + PLACEHOLDER.sub(r"<piece n=\1></piece>", page) + "</body>").find("body")
    assert root is not None
    etree.strip_tags(root, "span")
    return root
