"""The order and the labels that a bibliography style gives to its entries."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from string import ascii_lowercase
from typing import Literal

from mathkb.ingest.latex.bibliography.records import OTHERS, BibRecord, PersonName

Scheme = Literal["cited", "sorted", "alphabetic", "authoryear"]

# BibTeX's styles by name. Any other keeps the order of citation, as most in physics do, unless its file sorts.
_SCHEMES: dict[Scheme, re.Pattern[str]] = {
    "alphabetic": re.compile(r"alpha(?!betic)|alphabetic|amsxport-alpha"),
    "authoryear": re.compile(
        r"^(?:plain|abbrv)nat|^apa|harv|chicago|^named|^agsm|^mnras|^mn2e|^aa$|^aasj|^apj|natbib|^icml|^iclr|_conference"
        r"|^jfm|^jpp|author-?year|^spbasic|^econ|^aer$|^jmlr|^tmlr|nameyear|^acm-ref|^aaai|^ieeenat|^apsrmp|^authortitle"
    ),
    "sorted": re.compile(
        r"plain|abbrv|^acm|^siam|^splncs|^spmpsci|^ieee(?:_full|$|trans$)|^ams|^eptcs|^numeric|number$"
    ),
}
_LETTER = re.compile(r"\\(ss|ae|oe|aa|[oli])(?![a-zA-Z])", re.IGNORECASE)
# A letter, with its accent.
_CHARACTER = re.compile(r"\{\\(?:[^{}]|\{[^{}]*\})*\}|\\(?:\W|[a-zA-Z](?=[ {])) ?(?:\{[^{}]*\}|\w)|\w")
_COMMAND = re.compile(r"\\(?:[a-zA-Z]+ *|.)")
_ARTICLE = re.compile(r"^(?:a|an|the) ")


def scheme_of(options: Mapping[str, str], packages: set[str]) -> Scheme:
    style = (options.get("citestyle") or options.get("style") or "").lower().removesuffix(".bst").rpartition("/")[2]
    if "amsrefs" in packages:
        by_option: dict[str, Scheme] = {
            "alphabetic": "alphabetic",
            "author-year": "authoryear",
            "citation-order": "cited",
        }
        return next((scheme for option, scheme in by_option.items() if option in options), "sorted")
    default: Scheme = "sorted" if "sorts" in options or ("biblatex" in packages and not style) else "cited"
    scheme = next((scheme for scheme, names in _SCHEMES.items() if names.search(style)), default)
    return "cited" if scheme == "sorted" and options.get("sorting") == "none" else scheme


def sort(records: list[BibRecord], scheme: Scheme, title_first: bool) -> None:
    """Sort by authors, year and title, or with `title_first` as biblatex does, by authors, title and year."""

    def order(record: BibRecord) -> tuple[str, ...]:
        names = "   ".join("et al" if each == OTHERS else f"{each.surname}  {each.given}" for each in record.authors)
        year, title = record.year, _ARTICLE.sub("", _letters(record.field("title")).lower())
        label = _letters(_initials(record)).lower() + year[-2:] if scheme == "alphabetic" else ""
        by_title = title_first and scheme == "sorted"
        return label, _letters(names or record.field("key")).lower(), *((title, year) if by_title else (year, title))

    if scheme != "cited":
        records.sort(key=order)


def assign_labels(records: list[BibRecord], scheme: Scheme, has_natbib: bool) -> None:
    """Label each record that has no label of its own. Labels that would be equal get the letters a, b, c."""
    if scheme == "alphabetic":
        stems = [record.field("labelalpha", "label") or _initials(record) + record.year[-2:] for record in records]
    elif scheme == "authoryear" or has_natbib:
        stems = [f"{record.short_names()}({record.year}" for record in records]
    else:
        return
    total, seen = Counter(stems), Counter[str]()
    for record, stem in zip(records, stems, strict=True):
        letter = ascii_lowercase[seen[stem] % len(ascii_lowercase)] if total[stem] > 1 else ""
        seen[stem] += 1
        record.label = record.field("shorthand") or stem + letter + ("" if scheme == "alphabetic" else ")")


def _initials(record: BibRecord) -> str:
    """The letters of the `alpha` style: Knu for one author, GKP for up to four, and ABC+ for more."""
    authors = record.authors
    if not authors:
        return _letters(record.field("key") or record.key)[:3]
    if len(authors) == 1:
        initials = _name_initials(authors[0])
        return "".join(initials if len(initials) > 1 else _CHARACTER.findall(authors[0].family)[:3])
    shown = authors if len(authors) <= 4 else [*authors[:3], OTHERS]
    return "".join("+" if author == OTHERS else "".join(_name_initials(author)) for author in shown)


def _name_initials(name: PersonName) -> list[str]:
    parts = re.split(r"(?<!\\)[-~ ](?![^{]*\})", name.surname)
    return [first[0] for part in parts if (first := _CHARACTER.search(part))]


def _letters(tex: str) -> str:
    """TeX as the letters, digits and spaces that it is sorted by."""
    text = unicodedata.normalize("NFKD", _COMMAND.sub("", _LETTER.sub(r"\1", tex)))
    return re.sub(r"[^\w ]", "", text.replace("-", " ").replace("~", " "))
