"""Small documents for the tests of the markup readers."""

from html import escape

from mathkb.ingest.source import Source


def source(text, name):
    return Source(name, {name: text.encode() if isinstance(text, str) else text}, name)


def equations(article):
    return [(equation.number, equation.latex) for equation in article.equations]


def sentences(article):
    return [article.quote(index) for index in range(len(article.sentences))]


def references(article):
    return [(found.text, found.anchors) for sentence in article.sentences for found in sentence.references]


def maths(article):
    return [latex for sentence in article.sentences for latex in sentence.maths]


def kinds(article):
    return [(paragraph.kind, paragraph.heading) for paragraph in article.paragraphs]


def statements(article):
    quoted = sentences(article)
    return [(one.kind, one.number, one.name, " ".join(quoted[slice(*one.sentences)])) for one in article.statements]


def proofs(article):
    quoted = sentences(article)
    return [[" ".join(quoted[slice(*extent)]) for extent in found.proofs] for found in article.statements]


def citations(article):
    return [(found.text, found.keys, found.locator) for sentence in article.sentences for found in sentence.citations]


def math(tex):
    return f'<math class="ltx_Math" alttext="{escape(tex)}"><mi>unread</mi></math>'


def row(*cells, number=None, rowspan=1, tag="equation"):
    """A row of a LaTeXML equation table."""
    printed = f'<td rowspan="{rowspan}"><span class="ltx_tag ltx_tag_{tag}">({number})</span></td>' if number else ""
    content = "".join(f"<td>{math(cell) if cell else ''}</td>" for cell in cells)
    return f'<tr class="ltx_equation ltx_eqn_row"><td></td>{content}{printed}</tr>'


def equation(anchor, tex, number=None):
    return f'<table id="{anchor}" class="ltx_equation">{row(tex, number=number)}</table>'


def group(anchor, *bodies):
    rows = "".join(f'<tbody id="{name}">{body}</tbody>' if name else body for name, body in bodies)
    return f'<table id="{anchor}" class="ltx_equationgroup">{rows}</table>'


def link(target, text):
    return f'<a class="ltx_ref" href="#{target}">{text}</a>'


def page(body, head="", before=""):
    article = f'<article class="ltx_document">{body}</article>'
    return f"<!DOCTYPE html><html><head>{head}</head><body>{before}{article}</body></html>"
