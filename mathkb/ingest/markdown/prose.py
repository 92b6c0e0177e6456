"""The dialects' markup for prose, as CommonMark: LaTeX's commands, as Mathpix writes them, and pandoc's additions.

It works on text whose maths and code are lifted out.
"""

import re

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.dates import stated_date
from mathkb.ingest.markdown.links import ATTRIBUTES
from mathkb.ingest.markdown.pieces import PLACEHOLDER
from mathkb.ingest.markdown.tables import with_html_tabulars
from mathkb.ingest.markup.tex_display import braced
from mathkb.ingest.names import people_in

_FORMS = {
    "title": "\n\n# {}\n\n",
    "chapter": "\n\n## {}\n\n",
    "section": "\n\n## {}\n\n",
    "subsection": "\n\n### {}\n\n",
    "subsubsection": "\n\n#### {}\n\n",
    "paragraph": "\n\n**{}** ",
    "caption": "\n\n<figcaption>{}</figcaption>\n\n",
    "footnote": "<aside>{}</aside>",
    "footnotetext": "<aside>{}</aside>",
    **dict.fromkeys(("textbf", "textsc"), "<strong>{}</strong>"),
    **dict.fromkeys(("emph", "textit"), "<em>{}</em>"),
    **dict.fromkeys(("text", "textrm", "texttt", "textsf", "underline", "mbox", "url"), "{}"),
    **dict.fromkeys(("author", "date", "thanks", "includegraphics", "captionsetup", "usepackage", "vspace"), ""),
    **dict.fromkeys(("hspace", "theoremstyle", "pagestyle", "index", "bibliographystyle", "documentclass"), ""),
}
_COMMAND = re.compile(rf"\\({'|'.join(_FORMS)})\*?(?:\[[^\[\]]*\])?\{{({braced(4)})\}}", re.DOTALL)
_LAYOUT = re.compile(
    r"\\(?:(?:begin|end)\{(?:table|figure|center|itemize|enumerate|description|quote|document)\*?\}(?:\[[^\[\]\n]*\])?"
    r"|end\{thebibliography\})"
)
_REWRITES = [
    (_LAYOUT, "\n\n"),
    (re.compile(r"</sup><sup>"), ""),
    (re.compile(r"\.:(?:(?<=[*_)]\.:)|(?<=Proof\.:))"), "."),  # after Nougat's headings
    (re.compile(r"[◻□](?=\s*\n\n\ue010)"), "∎"),  # pandoc's sign at the end of a proof
    (re.compile(r"\\(?:maketitle|tableofcontents|centering|noindent|(?:new|clear)page|pagebreak|appendix)\b"), ""),
    (re.compile(r"\\href\{[^{}]*\}\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\\qed(?:here)?\b"), "∎"),
    (re.compile(r"\\item\b\s*(?:\[([^\[\]]*)\])?\s*"), r"\n- \1 "),
    (re.compile(r"\\begin\{thebibliography\}(?:\{[^{}]*\})?"), "\n\n## References\n\n"),
    (re.compile(r"\\bibitem(?:\[([^\[\]\"<>]*)\])?\{([^{}\"<>]+)\}\s*"), r'\n\n<cite key="\2" label="\1"></cite>'),
    (re.compile(r"\\(?:newblock\b|newline\b|\\(?=\s))"), ""),
    (re.compile(r"\\l?dots\b"), "…"),
    # To pandoc, an image alone in its paragraph is a figure.
    (
        re.compile(r"!(?<=\n\n!)\[([^\[\]\ue010]*+\ue010[^\[\]]*+)\]\([^()\n]*\)"),
        r"<figcaption>\n\n\1\n\n</figcaption>",
    ),
    (re.compile(r"\^\[((?:[^\[\]]|\[[^\[\]]*\])*+)\](?!\()"), r"<aside>\1</aside>"),
    (re.compile(rf"\[((?:[^\[\]]|\[[^\[\]]*\])*+)\]{ATTRIBUTES}"), r"\1"),
    (re.compile(r"\{(?<![\w\\]\{)" + ATTRIBUTES.removeprefix(r"\{")), ""),
    (re.compile(r"~(?<=[*_]~)([^\s~]{1,12})~"), r"<sub>\1</sub>"),
    (re.compile(r"\^(?<![\[\\]\^)([^\s^{}]{1,12})\^"), r"<sup>\1</sup>"),
    (re.compile(r"\n\n?[:~] {3}(?=\S)"), ": "),  # a definition list
]


def as_commonmark(text: str, builder: ArticleBuilder) -> str:
    """The text in CommonMark and HTML. What `\\author` and `\\date` say goes to the builder."""

    def command(found: re.Match[str]) -> str:
        inside = " ".join(_COMMAND.sub(command, found[2]).split())
        if found[1] == "author":
            # Under each name stands an address.
            lines = (person.partition("\\\\")[0] for person in re.split(r"\\(?:and|And|AND)\b", inside))
            names = (name for line in lines for name in people_in(PLACEHOLDER.sub("", line).replace("*", "")))
            builder.authors = builder.authors or list(names)
        elif found[1] == "date":
            builder.date = builder.date or stated_date(inside)
        return _FORMS[found[1]].format(inside)

    text = with_html_tabulars(_COMMAND.sub(command, text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
