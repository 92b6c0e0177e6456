"""arXiv categories and MSC codes, each under one spelling."""

import re

from mathkb.model import Category
from mathkb.model.ids import ARXIV_ARCHIVES

# arXiv's aliases, and the old archives that became categories.
_CURRENT_NAMES = {
    "cs.NA": "math.NA",
    "cs.SY": "eess.SY",
    "math.IT": "cs.IT",
    "math.MP": "math-ph",
    "q-fin.EC": "econ.GN",
    "stat.TH": "math.ST",
    "acc-phys": "physics.acc-ph",
    "adap-org": "nlin.AO",
    "alg-geom": "math.AG",
    "ao-sci": "physics.ao-ph",
    "atom-ph": "physics.atom-ph",
    "bayes-an": "physics.data-an",
    "chao-dyn": "nlin.CD",
    "chem-ph": "physics.chem-ph",
    "cmp-lg": "cs.CL",
    "comp-gas": "nlin.CG",
    "dg-ga": "math.DG",
    "funct-an": "math.FA",
    "mtrl-th": "cond-mat.mtrl-sci",
    "patt-sol": "nlin.PS",
    "plasm-ph": "physics.plasm-ph",
    "q-alg": "math.QA",
    "solv-int": "nlin.SI",
    "supr-con": "cond-mat.supr-con",
}
_ARCHIVES = frozenset([*ARXIV_ARCHIVES.split(), "econ", "eess", "q-fin", "stat"])
_WORD = re.compile(r"[\w-]+(?:\.[\w-]+)?")
_MSC = re.compile(
    r"(?<![^\W_])(?<!\d[.-])(\d\d)(?:-(\d\d|xx)|(?: (?=[a-z]\d\d))?([a-z])(?: ?(\d\d|xx))?)(?![^\W_]|-\d)",
    re.IGNORECASE,
)


def canonical_category(code: str) -> str | None:
    """The current name of an arXiv category (`MATH.mp` is `math-ph`), or None if it lies in no arXiv archive."""
    archive, dot, subject = code.strip().lower().partition(".")
    if archive not in _ARCHIVES:
        return None
    name = archive + dot + (subject.upper() if len(subject) == 2 else subject)
    return _CURRENT_NAMES.get(name, name)


def archive_of(category: str) -> str:
    """`math` for `math.AP`."""
    return category.partition(".")[0]


def broad_class(code: str) -> str:
    """The archive of an arXiv category, or the two digits of an MSC code."""
    return code[:2] if code[:2].isdigit() else archive_of(code)


def arxiv_categories(text: str) -> list[str]:
    """The arXiv categories in a list however it is punctuated, in order and without repeats."""
    # Where arXiv spells subjects out, as in "Mathematical Physics (math-ph)", only the brackets hold codes.
    words = re.findall(r"\(([a-z-]+(?:\.[\w-]+)?)\)", text)
    if not any(map(canonical_category, words)):
        words = _WORD.findall(text)
    return list(dict.fromkeys(filter(None, map(canonical_category, words))))


def msc_codes(text: str) -> list[str]:
    """The MSC codes in a text, in order, spelled `35Q55`, `14Jxx`, `14-02` or `14-XX`."""
    codes = (
        f"{field}{letter.upper()}{topic.lower() or 'xx'}" if letter else f"{field}-{kind.upper()}"
        for field, kind, letter, topic in _MSC.findall(text)
    )
    return list(dict.fromkeys(codes))


def stated_categories(arxiv: str, msc: str = "") -> tuple[Category, ...]:
    return (
        *(Category("arxiv", code) for code in arxiv_categories(arxiv)),
        *(Category("msc", code) for code in msc_codes(msc)),
    )
