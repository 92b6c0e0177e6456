"""Packages that print a theorem twice or move its proof: thm-restate, apxproof and proof-at-the-end.

A theorem is read once, where it gets its number. A copy only says which theorem the next proof is of.
"""

from mathkb.ingest.latex.events import LabelTarget
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.macros import TRUE, Macro, Parameter
from mathkb.ingest.latex.reader import Handler, LatexReader
from mathkb.ingest.latex.tokens import Tokens, braced, key_values

COMMANDS: HandlerTable[Handler] = HandlerTable()
SETTINGS: HandlerTable[Handler] = HandlerTable()

AT_END = "@end"  # the place of text that is printed when the document ends


def _label(command: str) -> str:
    """The label by which a theorem's copies find it. No paper can type this one."""
    return f"%{command}"


@COMMANDS.on(r"\begin{restatable} \begin{restatable*}")
def _restatable(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    note, name, command = tex.optional(), tex.string(), tex.string()
    body = tex.until(token.replace("begin", "end"), token) or []
    opening = [rf"\begin{{{name}}}", *(["[", *braced(note), "]"] if note else [])]
    reader.deferred[_label(command)] = [*opening, r"\@restatedby", *braced([command or " "]), *body, rf"\end{{{name}}}"]
    _define_copy(reader, command)
    tex.push([rf"\{command}", *(["*"] if token.endswith("*}") else []), r"\relax"])


def _define_copy(reader: LatexReader, command: str) -> None:
    macro = Macro([r"\@restate", "#1", *braced([command or " "])], (Parameter("flag", ("*",)),))
    reader.tex.assign(rf"\{command}", macro, globally=True)


@COMMANDS.on(r"\@restatedby")
def _restated_by(reader: LatexReader, token: str) -> None:
    """Note which command prints the open theorem again."""
    command = reader.tex.string()
    if reader.blocks and (start := reader.blocks[-1].start):
        reader.labels[_label(command)] = LabelTarget(reader.blocks[-1].name, start.number or "", block=start)
        _define_copy(reader, command)


@COMMANDS.on(r"\@restate")
def _restate(reader: LatexReader, token: str) -> None:
    is_copy, label = reader.tex.token() == TRUE, _label(reader.tex.string())
    if is_copy or label not in reader.deferred:
        reader.paragraph()
        reader.restated = label
    else:
        reader.tex.push(reader.deferred.pop(label))


@SETTINGS.on(r"\@defer")
def _defer(reader: LatexReader, token: str) -> None:
    """`\\@defer{place}{text}` keeps text for `\\@deferred{place}`."""
    place = reader.tex.string()
    reader.deferred.setdefault(place, []).extend(reader.tex.argument())


@COMMANDS.on(r"\@deferred")
def _deferred(reader: LatexReader, token: str) -> None:
    reader.tex.put_back(reader.deferred.pop(reader.tex.string(), []))


def leftovers(reader: LatexReader) -> Tokens:
    """What is still to be printed when the document ends: also a theorem or proof whose place never came."""
    places = sorted(reader.deferred, key=lambda place: place != AT_END)
    return [token for place in places for token in reader.deferred.pop(place)]


@COMMANDS.on(r"\@theoremend")
def _theorem_with_moved_proof(reader: LatexReader, token: str) -> None:
    """`\\@theoremend{options}{theorem}` of proof-at-the-end. `\\@proofend{options}{text}` follows it."""
    tex = reader.tex
    options, theorem = tex.argument(), tex.argument()
    tex.assign(r"\@lastoptions", Macro(options), globally=True)
    settings = key_values(tex.expanded([r"\@endoptions", ",", *options]))
    if "all end" in settings:
        reader.last_statement = None
        tex.push([r"\@defer", *braced(_category(settings)), *braced(theorem)])
    elif "restated before" not in settings:
        tex.push(theorem)


@COMMANDS.on(r"\@proofend")
def _moved_proof(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    settings = key_values(tex.expanded([r"\@endoptions", ",", r"\@lastoptions", ",", *tex.argument()]))
    proof = [r"\begin{proof}", r"\relax", *tex.argument(), r"\end{proof}"]
    places = [key for key in settings if key in ("normal", "proof here", "debug", "end", "proof at the end", "all end")]
    if not places or places[-1].endswith("end"):
        proof = [r"\@defer", *braced(_category(settings)), *braced([*_copy_of_last(reader), *proof])]
    tex.push(proof)


@COMMANDS.on(r"\@appendixproof")
def _appendix_proof(reader: LatexReader, token: str) -> None:
    """`\\@appendixproof{proof}` of apxproof."""
    reader.tex.push([r"\@toappendix", *braced([*_copy_of_last(reader), *reader.tex.argument()])])


def _copy_of_last(reader: LatexReader) -> Tokens:
    """Tokens that stand for a copy of the statement which has just ended."""
    start = reader.last_statement
    if start is None or start.anchor is None:
        return []
    reader.labels[_label(start.anchor)] = LabelTarget("", start.number or "", block=start)
    return [r"\@restate", TRUE, *braced([start.anchor])]


def _category(settings: dict[str, str]) -> Tokens:
    return [settings.get("category") or "defaultcategory"]
