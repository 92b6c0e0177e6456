"""Words and units that authors type in italic maths, where TeX sets them as a product of letters."""

import re

from mathkb.formula.commands import UNITS

_WORDS = """ReLU RELU relu GELU GeLU SiLU MLP LSTM GRU Conv LayerNorm Attention Concat Softmax SoftMax max min argmax
argmin sup inf lim det dim ker deg diag rank sgn sign erf Erf erfc supp Supp span dist diam vol Vol Var var Cov cov Det
Hess Ric Aut Hom End Ext Tor Gal Spec Sym Lip Arg Log Exp grad div curl std avg sum for all and the with when that such
some any each else odd even Loss loss erg ergs mol rad""".split()  # noqa: SIM905
_ONSET = r"[B-DF-HJ-NP-TV-Z]?[b-df-hj-np-tv-z]{0,3}"
_SYLLABLES = r"(?!d[a-z]d)(?=[A-Za-z][a-z]{4})" + _ONSET + r"(?:[aeiou]{1,2}[b-df-hl-np-tv-y]{1,3}){2,6}+e?"
_LONG_UNITS = [unit for unit in UNITS if len(unit) > 2 or unit == "Hz"]
# A lexeme: a known word, a unit that no product resembles, or five or more letters that can be pronounced.
WORD = rf"(?<![a-zA-Z_^])(?=[a-zA-Z]{{3}}|Hz)(?:{'|'.join(sorted([*_WORDS, *_LONG_UNITS]))}|{_SYLLABLES})(?![a-zA-Z])"

_SPACE = r"(?:\\[,;: ]|[~ ])"
_POWER = r"(?:\^(?:\d|\{-?\d\}))?"
_UNIT = (
    rf"(?:[kcmn]?m|[mnpf]?s|k?g|[km]?[JNWVAK]|[TGC]|k?pc|yr|{'|'.join(sorted(UNITS))}|ergs?|mol)(?![a-zA-Z]){_POWER}"
)
# "2 m" may be twice a mass, so the number must be a measured value, and the units must end the statement.
_MEASURE = re.compile(
    rf"((?:\d\.\d+|\d\d|10\^(?:\d|\{{-?\d+\}})){_SPACE}{{1,3}}|\d{_SPACE}{{0,3}}(?=eV|[kcn]m|kg|k?pc|yr))"
    rf"({_UNIT}(?:(?:{_SPACE}{{1,3}}|/|\\cdot ?){_UNIT}){{0,4}})(?={_SPACE}{{0,3}}(?:$|[,;.]|\\q?quad|\\\\))"
)
_UNIT_LETTERS = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]+")
_CONJUGATE = re.compile(r"([hHc])(?<![a-zA-Z].)\. ?(?:\\[, ])?[cC]\b\.?")
_DIGIT_THEN_LETTER = re.compile(r"\d\}?(?:\\[,;: ]|[~ ]){0,3}[a-zA-Z]")


def with_upright_units(tex: str) -> str:
    """Write the units of `9.8\\,m/s^2`, and the `h.c.` of a Hamiltonian, as text."""
    if "." in tex:
        tex = _CONJUGATE.sub(r"\\text{\1.c.}", tex)
    if not _DIGIT_THEN_LETTER.search(tex):
        return tex
    return _MEASURE.sub(lambda match: match[1] + _UNIT_LETTERS.sub(r"\\text{\g<0>}", match[2]), tex)
