"""Equation numbers that Word or a PDF converter left inside a formula. Each becomes a `\\tag`."""

import re
from collections.abc import Sequence
from itertools import accumulate

from mathkb.ingest.building.displays import layout_body, split_alignment
from mathkb.ingest.building.references import NUMBER
from mathkb.ingest.markdown.pieces import Maths

PRINTED = rf"(?:\d{{1,2}}-\d{{1,3}}|{NUMBER})"
_FONT = r"\\(?:text(?:rm|bf|up)?|math(?:rm|bf|it)|mbox|hbox|rm)"
_INSIDE = rf"(?:[\w.'′ {{}}-]|\\ |{_FONT}){{1,40}}"
_BRACKETED = (
    rf"(?:(?:{_FONT}\s*)?\{{\s*)*(?:Eqn?\.?[ ~]?)?"
    rf"(?:\\left\s*)?[(（](?P<number>{_INSIDE})(?:\\right\s*)?[)）](?:\s*\}})*"
)
_GAP = r"(?:\\q?quad|\\hfill|\\l?eqno|\\[lc]?dots|\\[ ;#]|\\hspace\*?\s*\{[^{}]*\}|[~&#\u2003\t]|(?<!\\)[,.])"
_AT_END = re.compile(rf"(?P<gap>(?:{_GAP}\s*)*)(?<![\w}}^_)\]]){_BRACKETED}[\s.,]*$")
_AFTER_HASH = re.compile(rf"(?P<gap>\\?#\s*)(?:{_BRACKETED}|(?P<bare>{PRINTED}))[\s.,]*$")
_GLUED = re.compile(rf"(?P<gap>\\(?:q?quad|l?eqno|hfill)){_BRACKETED}[\s.,]*$")
# docling goes on after a number, with spaces or with a word from the next line.
_SPACE_AT_END = re.compile(r"(?:\\[\\ ,;]|\\q?quad|[\s~&]|(?<=\\quad )\\text ?\{[A-Za-z ]*\}(?= *\\\\))++\\?$|\\$")
_NEXT_COLUMN = re.compile(r"(& *& *\( \d[\d .]{0,12}(?:[a-z] )?\)) *(?:&|\\text).*", re.DOTALL)
_FILLER = re.compile(r"\\(?: |q?quad)(?: *\\(?: |q?quad(?![a-zA-Z]))){7,}+")
_AT_START = re.compile(rf"\s*(?:&\s*)*{_BRACKETED}\s*(?P<gap>(?:{_GAP}\s*)*)")
_ONLY_A_NUMBER = re.compile(rf"(?:\s|{_GAP})*(?:{_BRACKETED}|\\tag\s*\{{(?P<tag>[^{{}}]+)\}})[\s.,]*")
_REFERENCES = re.compile(rf"(?:Eqs?\.)?\({NUMBER}\)(?:[,-]\({NUMBER}\))*[.,]?")
_TAG = re.compile(r"(\\tag\*?\s*\{)([^{}]*)\}")
_HAS_NUMBER = re.compile(r"\\(?:tag|l?eqno)(?![a-zA-Z])")
_WORDS_ARRAY = re.compile(r"\\begin\s*\{matrix\}(.*)\\end\s*\{matrix\}([\s.,]*)", re.DOTALL)
_NUMBER_CELL = re.compile(rf"&\s*\({PRINTED}\)\s*\\(?:\\|end)")
_ROWS = re.compile(
    r"\\begin\s*\{(?P<name>array|(?:align|gather|eqnarray)\*?)\}(?:(?<=\{array\})\s*\{[^{}]*\})?(?P<rows>.*)"
    r"\\end\s*\{(?P=name)\}",
    re.DOTALL,
)
_TAKES_AN_ARGUMENT = re.compile(r"(?:(?<![a-zA-Z])[OUo]|S ?[OULp]|\\(?:zeta|Gamma|ln|log|exp|times|cdot)|[-+=/])\s*$")
_GOES_ON = re.compile(r"[-+=/^_<>,)]|\(\s*\d|\\(?:times|cdot|to|right|Rightarrow|i(?:mplies|ff)|[lg]eq?)\b|$")
_TAIL_LENGTH = 120


def only_number(tex: str) -> str | None:
    """The number, if the formula is nothing else."""
    found = _ONLY_A_NUMBER.fullmatch(tex) if len(tex) < _TAIL_LENGTH else None
    return _number(found["number"] or found["tag"].strip("() ")) if found else None


def as_reference(tex: str) -> str | None:
    """The text of an inline formula that only names equations, such as MinerU's `\\mathrm { E q . ~ ( 2 . 3 ) }`."""
    if "(" not in tex or len(tex) > _TAIL_LENGTH:
        return None
    text = re.sub(rf"{_FONT}|\\left|\\right|\\ |[\s{{}}~]", "", tex)
    return text.replace(".(", ". (").replace(",(", ", (") if _REFERENCES.fullmatch(text) else None


def has_number(maths: Maths) -> bool:
    return bool(maths.number or _HAS_NUMBER.search(maths.tex))


def numbers_of(maths: Maths) -> list[str]:
    return [maths.number] if maths.number else [tag.strip("() ") for _, tag in _TAG.findall(maths.tex)]


def rows_of(tex: str) -> list[str]:
    """The lines of a display, with their alignment marks."""
    lines = split_alignment(_inside_layout(tex) or tex)
    return ["&".join(map(_without_braces, cells)) for cells in lines if "".join(cells).strip()]


def aligned(rows: Sequence[str]) -> str:
    return "\\begin{aligned}" + "\\\\ ".join(rows) + "\\end{aligned}"


def tag_set_off_numbers(maths: Maths) -> None:
    """Tag each number that a gap, a cell of its own or Word's `#` sets off from its row."""
    tex = _TAG.sub(lambda tag: tag[1] + (_number(tag[2].strip("\\()$ ")) or tag[2]) + "}", maths.tex.strip())
    tex = _FILLER.sub(r"\\quad ", tex)
    array = _WORDS_ARRAY.fullmatch(tex)
    if array and ("#" in tex or ("=" in tex and _NUMBER_CELL.search(tex))):
        tex = aligned([array[1]]) + array[2]
    if "\\label" not in tex and not _HAS_NUMBER.search(tex.replace("\\eqno", "")):
        rows = rows_of(tex) if "\\\\" in tex or "\\begin" in tex else []
        tagged = list(map(_with_tag, rows))
        is_layout = tagged != rows and (len(rows) > 1 or _inside_layout(tex) is not None)
        tex = aligned(tagged) if is_layout else tex if maths.form == "environment" else _with_tag(tex)
    maths.tex = tex


def tag_numbers_in_sequence(displays: Sequence[Maths], prose: str) -> None:
    """Tag a number that only a space parts from its formula, if the paper counts on through it or refers to it.

    Nothing else tells `v = g t (3)` from `y = f (3)`.
    """
    candidates = [None if has_number(maths) or maths.form != "display" else _loose(maths.tex) for maths in displays]
    taken = {number for maths in displays for number in numbers_of(maths)}
    row = [[found[0]] if found else numbers_of(maths) for maths, found in zip(displays, candidates, strict=True)]
    numbered = [at for at, numbers in enumerate(row) if numbers]
    mentioned = set(re.findall(rf"(?<![\w)])\(({PRINTED})\)", prose)) if any(candidates) else set()
    for place, at in enumerate(numbered):
        if (found := candidates[at]) is None or found[0] in taken:
            continue
        follows = place > 0 and _is_next(row[numbered[place - 1]][-1], found[0])
        precedes = place + 1 < len(numbered) and _is_next(found[0], row[numbered[place + 1]][0])
        if follows or precedes or found[0] in mentioned:
            displays[at].number, displays[at].tex = found
            taken.add(found[0])


def _inside_layout(tex: str) -> str | None:
    tex = tex.rstrip("., \n")
    found = _ROWS.fullmatch(tex)
    ends = re.findall(rf"\\(begin|end)\s*\{{{re.escape(found['name'])}\}}", found["rows"]) if found else []
    is_one = min(accumulate(1 if end == "begin" else -1 for end in ends), default=0) >= 0
    return layout_body(aligned([found["rows"]]) if found and is_one else tex)


def _number(typed: str) -> str | None:
    """`2.11` for docling's `2 . 1 1`."""
    number = re.sub(rf"{_FONT}|\\ |[\s{{}}]|Eq(?:uation|n)?\.?", "", typed)
    return number if re.fullmatch(PRINTED, number) and not re.match(r"0(?!\.[1-9]\d?$)", number) else None


def _split_end(tex: str) -> tuple[str, str, str] | None:
    """The formula, the gap and the number at its end."""
    start = max(0, len(tex) - _TAIL_LENGTH)
    if not re.search(r"[)）#]", tex[start:]):
        return None
    end = space.start() if (space := _SPACE_AT_END.search(tex, start)) else len(tex)
    matches = (pattern.search(tex, start, end) for pattern in (_AFTER_HASH, _AT_END, _GLUED))
    found = next((one for one in matches if one and one[0].count("{") == one[0].count("}")), None)
    if found is None or not tex[: found.start()].strip(" &"):
        return None
    number = _number(found["number"] or found["bare"])
    return (tex[: found.start()], found["gap"], number) if number else None


def _split_start(tex: str) -> tuple[str, str, str] | None:
    found = _AT_START.match(tex)
    if found is None or found[0].count("{") != found[0].count("}") or "," in found["gap"]:
        return None
    number, rest = _number(found["number"]), tex[found.end() :]
    return (rest, found["gap"], number) if number and not _GOES_ON.match(rest) else None


def _with_tag(tex: str) -> str:
    tex = _NEXT_COLUMN.sub(r"\1", tex)
    for split in (_split_end(tex), _split_start(tex)):
        if (
            split
            and split[1].strip()
            and not (split[1].strip() == "," and split[0].rstrip().endswith(")") and _is_list(tex))
        ):
            if "#" not in split[1] and _TAKES_AN_ARGUMENT.search(split[0][-20:]) and split[0].rstrip()[-1] in "-+=/":
                continue
            stop = re.search(r"(?<!\\)[,.]", split[1])
            return f"{split[0].rstrip()}{stop[0] if stop else ''} \\tag{{{split[2]}}}"
    return tex


def _is_list(tex: str) -> bool:
    """`(12), (34)` is two cycles."""
    return bool(re.search(r"(?<![\w}])\([\d ]+\)\s*,\s*\([\d ]+\)\W*$", tex[-_TAIL_LENGTH:]))


def _loose(tex: str) -> tuple[str, str] | None:
    """The number and the formula, were the bracket at either end a number."""
    if (end := _split_end(tex)) and not _TAKES_AN_ARGUMENT.search(end[0][-20:]):
        return end[2], end[0]
    start = _split_start(tex)
    return (start[2], start[0]) if start else None


def _is_next(number: str, following: str) -> bool:
    before, after = (re.fullmatch(r"(.*?)(\d+)\D*", text) for text in (number, following))
    return bool(before and after and before[1] == after[1] and int(after[2]) - int(before[2]) == 1)


def _without_braces(cell: str) -> str:
    """docling puts braces around each cell of an array."""
    inner = cell.strip()[1:-1]
    if not (cell.strip().startswith("{") and cell.strip().endswith("}")):
        return cell
    depth = 0
    for brace in re.findall(r"\\.|[{}]", inner):
        depth += (brace == "{") - (brace == "}")
        if depth < 0:
            return cell
    return inner
