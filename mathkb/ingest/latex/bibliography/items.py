"""A list of `\\bibitem`s, or of amsrefs' `\\bib`s. Whatever is wrong with it costs the paper nothing else."""

import re

from mathkb.errors import InputError
from mathkb.ingest.latex.bibliography import labels
from mathkb.ingest.latex.bibliography.records import BibRecord, as_item, split_names
from mathkb.ingest.latex.events import BibItem, Event, EventSpan, Skipped, SpanEnd
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.fonts import span_argument
from mathkb.ingest.latex.reader import Handler, LatexReader, begins
from mathkb.ingest.latex.skipping import take_environment
from mathkb.ingest.latex.tokens import END, FILE_END, Tokens, braced, key_value_pairs, token_set, tokenize, untokenize

COMMANDS: HandlerTable[Handler] = HandlerTable()
IN_LIST: HandlerTable[Handler] = (
    HandlerTable()
)  # these hold within a list, whatever the list or the paper defines them as

LINK = "@link"  # the name of a span that holds an address which is not printed

_LISTS = begins("thebibliography references mcitethebibliography biblist")
_LIST = "the list"  # it is read like a file, so that nothing in it runs on past its end
_STARTS = token_set(r"\bibitem \bib \harvarditem")
_BODY_AGAIN = re.compile(
    r"\\(?:appendix|chapter|(?:sub)?section|\[|begin\{(?:appendi|eq|align|gather|multline|figure))"
)
_YEAR = re.compile(r"\d{4}")
_YEAR_END = re.compile(r"(?:^|\d{4}[a-z]?)\)")
_MOST_FAILURES = 20
# Journals that the classes of the American Astronomical Society and the American Physical Society have commands for.
_JOURNALS = """aj=AJ apj=ApJ apjl=ApJL apjs=ApJS araa=ARA&A aap=A&A aapr=A&A_Rev. aaps=A&AS apss=Ap&SS mnras=MNRAS
    pasp=PASP pasj=PASJ pasa=PASA nat=Nature jcap=JCAP ssr=Space_Sci._Rev. solphys=Sol._Phys. physrep=Phys._Rep.
    procspie=Proc._SPIE baas=BAAS actaa=Acta_Astron. na=New_Astron. nar=New_Astron._Rev. planss=Planet._Space_Sci.
    jgr=J._Geophys._Res. grl=Geophys._Res._Lett. jcp=J._Chem._Phys. ao=Appl._Opt. nphysa=Nucl._Phys._A
    pra=Phys._Rev._A prb=Phys._Rev._B prc=Phys._Rev._C prd=Phys._Rev._D pre=Phys._Rev._E prl=Phys._Rev._Lett.
    rmp=Rev._Mod._Phys. apl=Appl._Phys._Lett. ol=Opt._Lett. icarus=Icarus"""
_WORDS = {rf"\{name}": text.replace("_", " ") for name, text in re.findall(r"(\w+)=(\S+)", _JOURNALS)}
_WORDS |= {r"\ndash": "–", r"\mdash": "—", r"\bibrangedash": "–", r"\doibase": "https://doi.org/", r"\BIBand": "and"}
FALLBACKS: dict[str, Handler] = dict.fromkeys(_WORDS, lambda reader, token: reader.events.append(_WORDS[token]))


@COMMANDS.on(_LISTS)
def _list(reader: LatexReader, token: str) -> None:
    tokens, is_closed = take_environment(reader, token)
    if not is_closed:
        reader.warn("the bibliography is never closed, so its last entry may be wrong")
        first = next((at for at, each in enumerate(tokens) if each in _STARTS), 0)
        end = next((at for at in range(first, len(tokens)) if _BODY_AGAIN.match(tokens[at])), len(tokens))
        reader.tex.put_back(tokens[end:])
        del tokens[end:]
    read_list(reader, tokens)


def read_list(reader: LatexReader, tokens: Tokens) -> None:
    """Add the entries among these tokens to the bibliography. After one that cannot be read, go on with the next."""
    tex = reader.tex
    start = len(reader.bibliography.items)
    tex.counters["enumiv"].value = 0
    tex.counters["NAT@ctr"] = tex.counters["enumiv"]
    messages: list[Event] = []
    for _ in range(_MOST_FAILURES):
        with reader.contained(reader.tables.bibliography):
            height, reader.events = len(tex.stack), messages
            tex.protected |= IN_LIST.keys()
            tex.begin_group()
            for name in IN_LIST.keys() & tex.meanings.keys():
                tex.assign(name, name)
            reader.bibliography.list_depth = tex.open_groups
            reader.open_files[_LIST] = tex.open_groups
            tex.stack += [END, FILE_END, *reversed(tokens)]
            reader.bibliography.item_height = len(tex.stack)
            try:
                reader.run()
                break
            except InputError:
                reader.warn("malformed")
                rest = tokens[max(0, len(tokens) - (reader.bibliography.item_height - height - 2)) :]
                tokens = rest[next((at for at, token in enumerate(rest) if token in _STARTS), len(rest)) :]
    else:
        reader.warn(f"the rest of the bibliography was left out, after {_MOST_FAILURES} malformed entries")
    _label_records(reader, reader.bibliography.items[start:])
    if any(isinstance(event, Skipped) and event.message for event in messages):
        reader.warn("the bibliography is malformed before its first entry")
    for item in reader.bibliography.items[start:]:
        if any(isinstance(event, Skipped) and event.message for event in item.events):
            reader.warn(
                f"the entry {item.key} of the bibliography is malformed, and may be incomplete", is_located=False
            )


@IN_LIST.on(r"\bibitem \harvarditem \reference")
def _item(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    items = reader.bibliography.items
    if tex.open_groups > reader.bibliography.list_depth and items and reader.events is items[-1].events:
        reader.warn("malformed")
    tex.end_groups(reader.bibliography.list_depth)
    reader.bibliography.item_height = len(tex.stack)
    label = tex.optional()
    if token == r"\harvarditem":
        names = tex.argument()
        label = [*(label or names), "(", *tex.argument(), ")"]
    key = untokenize(tex.argument()).strip() if tex.peek() == "{" else ""
    events = reader.capture(_short_label(label)) if label else None
    # natbib numbers every entry, and LaTeX only those without a label.
    tex.counters["enumiv"].value += not label or "natbib" in tex.packages or any(map(_YEAR.search, label))
    item = BibItem(key or f"item{len(reader.bibliography.items) + 1}", tex.counters["enumiv"].value, events)
    reader.bibliography.items.append(item)
    reader.events = item.events


def _short_label(label: Tokens) -> Tokens:
    """natbib's label without the full list of authors that follows the year."""
    end = next((at for at, token in enumerate(label) if _YEAR_END.search(token)), len(label))
    label = label[: end + 1]
    return label + ["}"] * (label.count("{") - label.count("}"))


@IN_LIST.on(r"\citeauthoryear \astroncite")
def _author_and_year(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    parts = [tex.argument() for _ in range(3) if tex.peek() == "{"]
    if len(parts) > 1:
        tex.push([*parts[-2], "(", *parts[-1], ")"])


@IN_LIST.on(r"\bib")
def _amsrefs_entry(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    if tex.accept("*"):  # only for other entries to refer to
        tex.skip_arguments()
        return
    key, kind, pairs = tex.string(), tex.string(), key_value_pairs(tex.argument())
    fields = dict(reversed(pairs))
    if "=" in fields.get("book", ""):
        fields["booktitle"] = dict(key_value_pairs(tokenize(fields["book"]))).get("title", "")
    role = "author" if "author" in fields else "editor"
    authors = split_names(" and ".join(value for name, value in pairs if name == role))
    reader.bibliography.records[key] = record = BibRecord(key, authors, fields, kind, fields.get("label", ""))
    tex.add_source(tokenize(as_item(record)))


def _label_records(reader: LatexReader, items: list[BibItem]) -> None:
    """amsrefs makes its labels while it typesets the list."""
    items = [item for item in items if item.key in reader.bibliography.records and not item.label]
    records = [reader.bibliography.records[item.key] for item in items]
    labels.assign_labels(records, labels.scheme_of(reader.bibliography.options, reader.tex.packages), has_natbib=False)
    for item, record in zip(items, records, strict=True):
        item.label = reader.capture(tokenize(record.label)) if record.label else None


@IN_LIST.on("}")
def _close_group(reader: LatexReader, token: str) -> None:
    if reader.tex.open_groups > reader.bibliography.list_depth:
        reader.tex.end_group()


@IN_LIST.on(r"\bibinfo")
def _field(reader: LatexReader, token: str) -> None:
    span_argument(reader, "".join(reader.tex.argument()))


_FIELDS = {r"\batitle": "title", r"\bctitle": "title", r"\bbtitle": "booktitle", r"\bjtitle": "journal"}
_FIELDS |= {r"\bauthor": "author", r"\byear": "year", r"\bvolume": "volume", r"\bfpage": "pages"}


@IN_LIST.on(" ".join(_FIELDS))
def _springer_field(reader: LatexReader, token: str) -> None:
    span_argument(reader, _FIELDS[token])


@IN_LIST.on(r"\href \Eprint \href@noop \burlalt")
def _link(reader: LatexReader, token: str) -> None:
    """The address is not printed, but may hold the entry's DOI or arXiv id."""
    address = "".join(reader.tex.argument()).replace(r"\doibase", "doi.org/").replace("\\", "")
    reader.events += (EventSpan(LINK), address, SpanEnd()) if address else ()


@IN_LIST.on(r"\doi \doiurl \mn@doi \dodoi \showDOI \bdoi")
def _doi(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    journal, doi = tex.optional(), tex.argument()
    tex.push([r"\href", *braced(doi), *journal] if journal else [" ", r"\bibinfo", "{", "doi", "}", *braced(doi)])


@IN_LIST.on(r"\eprint \mn@eprint \doarXiv \arXiv \arxiv \showeprint \arxivurl")
def _eprint(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    tex.optional()
    if token == r"\mn@eprint":
        tex.argument()
    if tex.peek() != "{":
        reader.events.append("arXiv")
    elif re.match(r" *\d{4}\.\d", tex.stack[-2]):
        reader.events.append(" arXiv:")


@IN_LIST.on(r"\bysame \sameauthors")
def _same_authors(reader: LatexReader, token: str) -> None:
    reader.events.append("———")


@IN_LIST.on(r"\BibitemShut")
def _full_stop(reader: LatexReader, token: str) -> None:
    reader.events.append("." if reader.tex.argument() == ["NoStop"] else "")


@IN_LIST.on(r"\bibfield \MR \mr \Zbl \zbl \bibAnnoteFile \BIBforeignlanguage \selectlanguage \showISBNx \showISSN")
def _skip_argument(reader: LatexReader, token: str) -> None:
    reader.tex.argument()


@IN_LIST.on(r"\newblock \par")
def _space(reader: LatexReader, token: str) -> None:
    reader.events.append(" ")


@IN_LIST.on(r"\bibnamefont \bibfnamefont \citenamefont \BibitemOpen \natexlab \url \path \urlprefix \showarticletitle")
@IN_LIST.on(rf"\end{{document}} \bye \bibliography \printbibliography {_LISTS}")
def _nothing(reader: LatexReader, token: str) -> None:
    """Its argument, if it has one, is printed as it is."""
