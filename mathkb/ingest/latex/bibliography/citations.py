"""`\\cite` and its kin: their arguments, and how the paper prints them."""

import re
from collections.abc import Callable
from itertools import groupby

from mathkb.ingest.latex.events import BibItem, Cite, CiteForm, Event
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.reader import Handler, LatexReader
from mathkb.ingest.latex.tokens import Tokens, key_values
from mathkb.model import Citation

COMMANDS: HandlerTable[Handler] = HandlerTable()
SETTINGS: HandlerTable[Handler] = HandlerTable()

_COMMANDS_BY_FORM: dict[CiteForm, str] = {
    "plain": "cite Cite cites Cites shortcite supercite fullcite mcite",
    "p": "citep Citep parencite Parencite parencites autocite Autocite autocites footcite smartcite citeA",
    "t": "citet Citet textcite Textcite textcites citeN newcite citeasnoun ocite ocites fullocite",
    "alp": "citealp Citealp citeNP",
    "alt": "citealt Citealt",
    "author": "citeauthor Citeauthor citefullauthor",
    "year": "citeyear",
    "yearpar": "citeyearpar ycite ycites",
    "num": "citenum onlinecite citen citeonline",
    "talias": "citetalias",
    "palias": "citepalias",
}
_FORMS = {rf"\{name}": form for form, names in _COMMANDS_BY_FORM.items() for name in names.split()}
CITATIONS = frozenset(_FORMS)
# natbib's "Jones et al.(1990)Jones, Baker, and Williams", or apalike's "Jones et al., 1990".
_NAMES_AND_YEAR = re.compile(
    r"(?P<names>.*?) ?\((?P<year>\d{4}[^()]*|[a-zA-Z. ?]*)\).*|(?P<who>.+?),? (?P<when>\d{4}[a-z]?)"
)
_SHORTEST_RANGE = 3


@COMMANDS.on(" ".join(_FORMS))
def _cite(reader: LatexReader, token: str) -> None:
    reader.events += read_citations(reader, token)


def read_citations(reader: LatexReader, token: str) -> list[Cite]:
    """Take the arguments of one of the CITATIONS. biblatex's `\\cites[…]{a}[…]{b}` gives several."""
    tex = reader.tex
    tex.accept("*")
    citations: list[Cite] = []
    while not citations or (token.endswith("cites") and "biblatex" in tex.packages and tex.stack[-1] in "[{"):
        lead, first, second = tex.optional("<", ">"), tex.optional(), tex.optional()  # apacite's lead
        before, after = (lead, first) if second is None else (first, second)
        keys = _keys(reader)
        if tex.stack[-1] == "*" and tex.stack[-2] == "{":  # amsrefs: \cite{key}*{Theorem 2}
            tex.stack.pop()
            after = tex.argument()
        notes = _note(reader, before), _note(reader, after)
        citations.append(Cite(keys, _FORMS[token], *notes, len(reader.bibliography.lists)))
    return citations


def _note(reader: LatexReader, tokens: Tokens | None) -> list[Event] | None:
    return reader.capture(tokens) if tokens else None


def _keys(reader: LatexReader) -> tuple[str, ...]:
    # REVTeX lets a key carry notes of its own: \cite{[See ][, p. 3]key}.
    listed = reader.tex.string()
    listed = re.sub(r"(^|,)[ *{]*(?:\[[^\]]*\] *)+", r"\1", listed) if "[" in listed else listed
    keys = tuple(filter(None, (key.strip(" *{}") for key in listed.split(","))))
    reader.bibliography.cited.update(dict.fromkeys(keys))
    return keys


@SETTINGS.on(r"\nocite")
def _list_uncited(reader: LatexReader, token: str) -> None:
    if reader.tex.stack[-3:] == ["}", "*", "{"]:
        reader.bibliography.options["all"] = ""
    _keys(reader)


@SETTINGS.on(r"\defcitealias")
def _alias(reader: LatexReader, token: str) -> None:
    key = reader.tex.string()
    reader.bibliography.aliases[key] = reader.tex.argument()


@SETTINGS.on(r"\setcitestyle \biboptions \ExecuteBibliographyOptions")
def _set_style(reader: LatexReader, token: str) -> None:
    """Note options as natbib and biblatex name them. Of two that contradict each other, the later holds."""
    for key, value in key_values(reader.tex.expanded(reader.tex.argument())).items():
        if key in ("numbers", "super", "authoryear"):
            key, value = "mode", key
        elif key in ("round", "square"):
            key, value = "open", "(" if key == "round" else "["
        elif key in ("comma", "semicolon", "colon"):
            key, value = "citesep", "," if key == "comma" else ";"
        reader.bibliography.options[key] = value


class CitationPrinter:
    """Prints citations by number, by label, or by author and year, as the paper's packages and entries say."""

    def __init__(self, reader: LatexReader, plain: Callable[[list[Event]], str]) -> None:
        self._reader = reader
        self._plain = plain
        self._options = options = reader.bibliography.options
        self._items = {item.key: item for item in reversed(reader.bibliography.items)}
        self._names: dict[str, tuple[str, str]] = {}
        self._labels: dict[str, str] = {}
        self._by_first_use: dict[str, str] = {}
        # A work that several chapters list has a number in each.
        self._repeated = {
            (item.list_index, item.key): str(item.number)
            for item in reader.bibliography.items
            if item.list_index != self._items[item.key].list_index
        }
        for key, item in self._items.items():
            self._read_label(key, item)
        is_numeric = options.get("mode") in ("numbers", "super")
        self._by_author = not is_numeric and 2 * len(self._names) > len(self._items)

    def _read_label(self, key: str, item: BibItem) -> None:
        label = " ".join(self._plain([event for event in item.label or [] if not isinstance(event, Cite)]).split())
        if parts := _NAMES_AND_YEAR.fullmatch(label):
            self._names[key] = (parts["names"] or parts["who"] or "", parts["year"] or parts["when"] or "")
            label = ""
        self._labels[key] = re.sub(r"\$\^\{?\+\}?\$", "+", label).strip("[]") or str(item.number)

    def label(self, key: str) -> str:
        """What an entry is cited as, without brackets. With no bibliography, that is its place among the citations."""
        if self._by_author and key in self._names:
            return " ".join(self._names[key]).strip()
        if self._items:
            return self._labels.get(key, "?")
        return self._by_first_use.setdefault(key, str(len(self._by_first_use) + 1))

    def printed(self, cite: Cite) -> Citation:
        before, after = (" ".join(self._plain(note).split()) if note else "" for note in (cite.before, cite.after))
        form, keys = cite.form, cite.keys
        if form.endswith("alias") and keys and (alias := self._reader.bibliography.aliases.get(keys[0])):
            text = self._plain([event for event in self._reader.capture(alias) if not isinstance(event, Cite)])
            text = f"({_noted(before, text, after)})" if form == "palias" else text
        elif form in ("author", "year") and all(key in self._names for key in keys):
            text = ", ".join(self._names[key][form == "year"] for key in keys)
        elif self._by_author:
            text = self._with_authors(cite, before, after)
        else:
            text = self._with_labels(cite, before, after)
        return Citation(text, keys, after or (before if any(map(str.isdigit, before)) else None))

    def _with_labels(self, cite: Cite, before: str, after: str) -> str:
        labels = [
            self._repeated.get((cite.list_index, key), label) if (label := self.label(key)).isdecimal() else label
            for key in cite.keys
        ]
        if len(labels) > 1 and all(map(str.isdecimal, labels)):
            if "sort" in self._options or "sort&compress" in self._options:
                labels.sort(key=lambda label: (len(label), label))
            if "compress" in self._options or "sort&compress" in self._options:
                labels = _ranges(labels)
        text = _noted(before, ", ".join(labels), after)
        if cite.form in ("num", "alp"):
            return text
        names = dict.fromkeys(self._names[key][0] for key in cite.keys if key in self._names)
        return f"{', '.join(names)} [{text}]".lstrip() if cite.form in ("t", "alt") else f"[{text}]"

    def _with_authors(self, cite: Cite, before: str, after: str) -> str:
        options, form = self._options, cite.form
        opener, closer = "[]" if options.get("open") == "[" else "()"
        if form == "plain":
            has_natbib = "natbib" in self._reader.tex.packages
            form = "alt" if "biblatex" in self._reader.tex.packages else "t" if has_natbib and not after else "p"
        pairs = [self._names.get(key, (self.label(key), "")) for key in cite.keys]
        works = [(who, ", ".join(year for _, year in run)) for who, run in groupby(pairs, lambda pair: pair[0])]
        separator = f"{options.get('citesep', ';')} "
        if form == "t":
            last = len(works) - 1
            return separator.join(
                f"{who} {opener}{_noted('' if at else before, years, after if at == last else '')}{closer}"
                for at, (who, years) in enumerate(works)
            )
        between = " " if form == "alt" else f"{options.get('aysep', ',')} "
        listed = (years if form == "yearpar" else between.join(filter(None, (who, years))) for who, years in works)
        text = _noted(before, separator.join(listed), after)
        return text if form in ("alt", "alp", "num") else f"{opener}{text}{closer}"


def _noted(before: str, text: str, after: str) -> str:
    return f"{before} {text}".lstrip() + (f", {after}" if after else "")


def _ranges(numbers: list[str]) -> list[str]:
    """1, 2, 3, 5 as 1–3, 5."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: int(at[1][:9]) - at[0]))
    return [each for run in runs for each in ([f"{run[0]}–{run[-1]}"] if len(run) >= _SHORTEST_RANGE else run)]
