"""Accents, symbols and ligatures as Unicode."""

import re
import unicodedata

from mathkb.ingest.latex.events import words
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.reader import Handler, LatexReader

COMMANDS: HandlerTable[Handler] = HandlerTable()

_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331\u0361"
_ACCENTS = dict(zip("`'^~=u.\"rHvdckbt", _COMBINING, strict=True))
_NAMED = r"""ss ß ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i ı j ȷ dj đ DJ Đ S § P ¶ dag † ddag ‡ pounds £ euro €
    copyright © textcopyright © textregistered ® texttrademark ™ textdegree ° texttimes × textpm ± ldots …
    dots … textellipsis … textendash – textemdash — textbullet • textperiodcentered · textless < textgreater > textbar |
    textbackslash \ textasciitilde ∼ texttildelow ∼ textunderscore _ textquoteleft ‘ textquoteright ’ lq ‘ rq ’ slash /
    textquotedblleft “ textquotedblright ” textquotesingle ' guillemotleft « guillemotright » textdagger † checkmark ✓
    qed ∎ qedsymbol ∎ QED ∎ IEEEQED ∎ endproof ∎
    vdots … cdots … ddots … degree ° textonehalf ½ textonequarter ¼ textnumero № textsection § textcelsius ℃ texteuro €
    textsterling £ textdollar $ textbraceleft { textbraceright } textasteriskcentered * textasciicircum ^ textohm Ω
    textexclamdown ¡ textquestiondown ¿ textrightarrow → textleftarrow ← textdaggerdbl ‡ textdiv ÷ textquotedbl "
    guillemetleft « guillemetright » quotedblbase „ th þ TH Þ dh ð DH Ð ng ŋ NG Ŋ BibTeX BibTeX LaTeXe LaTeX2e
    textminus − textperthousand ‰ TeX TeX LaTeX LaTeX % % & & $ $ # # _ _ { { } }"""
_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau
    upsilon phi chi psi omega""".split()  # noqa: SIM905
_SYMBOLS = {
    **{rf"\{name}": character for name, character in re.findall(r"(\S+) (\S+)", _NAMED)},
    **{rf"\{name}": " " for name in (" ", ",", ";", ":", "quad", "qquad", "enspace", "thinspace", "hfill", "newline")},
    **{rf"\{name}": "" for name in ("!", "big", "Big", "bigg", "Bigg", "underbar", "negthinspace", "textcircled")},
    **{rf"\text{name}": chr(ord("α") + place) for place, name in enumerate(_GREEK)},
    **{rf"\text{name.capitalize()}": chr(ord("Α") + place) for place, name in enumerate(_GREEK) if name != "varsigma"},
    r"\textmu": "µ",
}


def typeset(text: str) -> str:
    """The text with TeX's dashes, quotation marks and ties as they print."""
    if "--" in text:
        text = text.replace("---", "—").replace("--", "–")
    if "'" in text or "`" in text:
        text = text.replace("``", "“").replace("''", "”").replace("`", "‘").replace("'", "’")
    return text.replace("~", " ")


def _symbol(reader: LatexReader, token: str) -> None:
    reader.events.append(_SYMBOLS[token])


COMMANDS.update(dict.fromkeys(_SYMBOLS, _symbol))


@COMMANDS.on(" ".join(rf"\{accent}" for accent in _ACCENTS))
def _accent(reader: LatexReader, token: str) -> None:
    letters = words(reader.capture(reader.tex.argument())).strip()
    if letters:
        letter = {"ı": "i", "ȷ": "j"}.get(letters[0], letters[0])
        reader.events.append(unicodedata.normalize("NFC", letter + _ACCENTS[token[1]]) + letters[1:])


@COMMANDS.on(r"\phantom \hphantom \vphantom \noalign")
def _phantom(reader: LatexReader, token: str) -> None:
    reader.tex.argument()
