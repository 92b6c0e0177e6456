"""The environments that hold no prose: pictures, code and biographies."""

from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.reader import Handler, LatexReader, begins, environment_name
from mathkb.ingest.latex.stream import UnclosedError
from mathkb.ingest.latex.tokens import BOUNDARIES, END, Tokens

COMMANDS: HandlerTable[Handler] = HandlerTable()

_PICTURES = begins(
    "tikzpicture tikzcd picture pspicture pgfpicture circuitikz quantikz forest xy fmffile fmfgraph feynman axopicture"
    " overpic feynhand asy"
)
PICTURES = frozenset(_PICTURES.split())
_SHORT_MACRO = 20  # tokens


@COMMANDS.on(_PICTURES)
@COMMANDS.on(
    begins("verbatim Verbatim lstlisting minted comment filecontents alltt IEEEbiography IEEEbiographynophoto")
)
@COMMANDS.on(begins("acronym graphicalabstract highlights aug"))
def _skip(reader: LatexReader, token: str) -> None:
    skip_environment(reader, token)


@COMMANDS.on(r"\@skip")
def _skip_named(reader: LatexReader, token: str) -> None:
    skip_environment(reader, rf"\begin{{{reader.tex.string()}}}")


def skip_environment(reader: LatexReader, opener: str) -> None:
    tokens, is_closed = take_environment(reader, opener)
    if not is_closed and reader.tex.stack[-1] != END:
        raise UnclosedError(f"its {environment_name(opener)} environment")
    if opener in PICTURES and r"\eqref" in tokens:  # under showonlyrefs, a legend's reference gives a number too
        reader.used_labels.update(tokens[at + 2] for at, token in enumerate(tokens[:-2]) if token == r"\eqref")


def take_environment(reader: LatexReader, opener: str) -> tuple[Tokens, bool]:
    """Take all up to the environment's end, unread, and say whether that end came. It may lie in a macro."""
    tex, stack = reader.tex, reader.tex.stack
    closer = rf"\end{{{environment_name(opener)}}}"
    stops = {opener, closer, r"\end", r"\end{document}", *BOUNDARIES}
    taken: Tokens = []
    depth = 1
    while True:
        token = stack.pop()
        if token not in stops and token not in tex.meanings:
            taken.append(token)
            continue
        if token in BOUNDARIES or token == r"\end{document}":
            stack.append(token)
            return taken, False
        meaning = tex.meanings.get(token)
        if token == r"\end":
            token = rf"\end{{{''.join(tex.argument())}}}"
        elif isinstance(meaning, Macro) and closer in (start := meaning.body[:_SHORT_MACRO]) and opener not in start:
            tex.push(meaning.body)
            continue
        depth += (token == opener) - (token == closer)
        if not depth:
            return taken, True
        taken.append(token)
