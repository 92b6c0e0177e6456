"""Puts the commands together, and reads a source with them."""

from functools import cache
from pathlib import PurePosixPath

from mathkb.errors import InputError
from mathkb.ingest.latex import (
    boxes,
    characters,
    conditionals,
    counters,
    crossrefs,
    definitions,
    environments,
    equations,
    files,
    fonts,
    front,
    hooks,
    inline,
    loops,
    restating,
    skipping,
    structure,
    theorems,
    typesetting,
)
from mathkb.ingest.latex.bibliography import citations, items, loading
from mathkb.ingest.latex.expander import Expander, Meaning
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.reader import CommandTables, LatexReader
from mathkb.ingest.latex.stream import UnclosedError
from mathkb.ingest.latex.tokens import END, token_set
from mathkb.ingest.latex.transcript import Transcript
from mathkb.ingest.source import Source
from mathkb.model import Article

_PREAMBLE = {
    **files.COMMANDS,
    **front.COMMANDS,
    **crossrefs.NAMING,
    **citations.SETTINGS,
    **loading.SETTINGS,
    **restating.SETTINGS,
    "{": structure.COMMANDS["{"],
    "}": structure.COMMANDS["}"],
}
_BODY = {
    **_PREAMBLE,
    **front.BODY_COMMANDS,
    **boxes.COMMANDS,
    **characters.COMMANDS,
    **citations.COMMANDS,
    **crossrefs.COMMANDS,
    **equations.COMMANDS,
    **fonts.COMMANDS,
    **items.COMMANDS,
    **inline.COMMANDS,
    **restating.COMMANDS,
    **skipping.COMMANDS,
    **structure.COMMANDS,
    **theorems.COMMANDS,
}
_IN_LIST = {token: handler for token, handler in _BODY.items() if token not in front.COMMANDS}
_IN_LIST |= items.FALLBACKS | items.IN_LIST
_TABLES = CommandTables(_PREAMBLE, {**_BODY, **equations.GUESSES}, _IN_LIST, theorems.guess_environment)
_WITH_PRIMITIVES = (definitions, environments, conditionals, counters, hooks, loops, theorems, typesetting)
_BUILT_IN = frozenset(_BODY)
_PROTECTED = frozenset(
    [
        *(token for token in _BODY if token.startswith(r"\begin{") and "comment" not in token),
        *token_set(
            r"""\begin \end \def \let \par \\ \input \include \usepackage \label \ref \cite \tag \nonumber \notag \item
            \chapter \section \subsection \subsubsection \paragraph \subparagraph \caption \footnote \title \author
            \date \abstract \maketitle \thanks \keywords \subjclass \newtheorem \newcommand \renewcommand \bibitem
            \newenvironment \left \right \frac \sqrt \Large \LARGE \huge \Huge \@startsection \refstepcounter
            \stepcounter \setcounter \tableofcontents \equation \endequation \eqnarray \endeqnarray \subequations
            \endsubequations \qed \thebibliography \endthebibliography \bibliography \bibliographystyle"""
        ),
    ]
)


def read(source: Source) -> Article:
    reader = _read(source, first=None)
    if equations.ONLY_REFERENCED in reader.tex.meanings or 1 in reader.numbered_if_several.values():
        reader = _read(source, reader)
    loading.load(reader)
    return Transcript(reader).write()


def _read(source: Source, first: LatexReader | None) -> LatexReader:
    tex = Expander(dict(_latex_meanings()))
    tex.built_in, tex.protected = _BUILT_IN, _PROTECTED
    reader = LatexReader(source, tex, _TABLES, first)
    tex.assign(r"\jobname", Macro([PurePosixPath(source.main).stem or " "]))
    files.open_file(reader, source.main)
    if r"\begin{document}" in tex.stack:
        reader.commands = _PREAMBLE
    elif r"\documentclass" not in tex.stack:
        tex.packages.add("amsmath")  # a fragment
        tex.has_begun = True
    tex.push(files.built_in_style("@counters"))
    reader.run()
    tex.stack.append(END)
    _check_whole(reader)
    return reader


@cache
def _latex_meanings() -> dict[str, Meaning]:
    tex = Expander({name: meaning for module in _WITH_PRIMITIVES for name, meaning in module.PRIMITIVES.items()})
    tex.expanded(files.built_in_style("@latex"))
    return tex.meanings


def _check_whole(reader: LatexReader) -> None:
    unclosed = [environment.name.lstrip("@") for environment in reader.environments if environment.name != "@abstract"]
    if reader.finished:
        statements = {block.name for block in reader.blocks}
        theorems.end_unclosed(reader)
        for name in (name for name in unclosed if name not in statements):
            reader.warn(f"its {name} environment is never closed, so part of the paper may be missing")
    elif reader.in_preamble or reader.open_documents:
        missing = r"\begin{document}" if reader.in_preamble else r"\end{document}"
        raise InputError(f"it has no {missing}, so it is cut short; get the whole file")
    elif unclosed or reader.tex.open_groups > len(reader.environments):
        raise UnclosedError(f"its {unclosed[-1]} environment" if unclosed else "a pair of braces")
