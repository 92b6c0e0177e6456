"""Labels and references."""

from mathkb.ingest.latex.counters import CURRENT_KIND, CURRENT_LABEL, current, plain
from mathkb.ingest.latex.events import BlockLabel, Hyperlink, LabelTarget, Ref, RefStyle, words
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.reader import Handler, LatexReader

COMMANDS: HandlerTable[Handler] = HandlerTable()

_STYLES: dict[str, RefStyle] = {
    **dict.fromkeys((r"\ref", r"\subref", r"\refeq"), "number"),
    r"\eqref": "bracketed",
    r"\labelcref": "label",
    **dict.fromkeys((r"\cref", r"\crefrange", r"\vref", r"\zcref"), "named"),
    **dict.fromkeys((r"\Cref", r"\Crefrange", r"\Vref", r"\thref", r"\prettyref"), "Named"),
    **dict.fromkeys((r"\autoref", r"\Autoref"), "auto"),
    **dict.fromkeys((r"\namecref", r"\nameCref", r"\lcnamecref"), "kind"),
    r"\nameref": "title",
}
REFERENCES = frozenset(_STYLES)
_SECTIONS = ("chapter", "section", "appendix", "paragraph")
_NOT_PARTS = (*_SECTIONS, "equation", "figure", "table", "algorithm", "footnote")


@COMMANDS.on(r"\label \zlabel \thlabel")
def _label(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    tex.optional()
    name, kind = tex.string(), current(tex, CURRENT_KIND)
    if kind == "parentequation" and reader.subequations:
        reader.subequations.labels.append(name)
    block = reader.blocks[-1] if reader.blocks else None
    is_own = block is not None and block.label is tex.meanings.get(CURRENT_LABEL)
    if name and block and (is_own or not kind.endswith(_NOT_PARTS)):
        reader.events.append(BlockLabel(name, is_part=not is_own))
    target = LabelTarget(
        kind.removeprefix("parent"),
        plain(current(tex, CURRENT_LABEL)),
        on_display=kind == "parentequation",
        block=block.start if block and block.start and is_own and block.start.anchor else None,
        title=reader.section_title if kind.endswith(_SECTIONS) else None,
    )
    reader.define_label(name, target)


@COMMANDS.on(" ".join(_STYLES))
def _reference(reader: LatexReader, token: str) -> None:
    reader.events.append(read_reference(reader, token))


def read_reference(reader: LatexReader, token: str) -> Ref:
    """Take the arguments of one of the REFERENCES."""
    tex = reader.tex
    tex.accept("*")
    tex.optional()
    is_range = token.endswith("range")
    names = [tex.string() for _ in range(1 + is_range)]
    labels = tuple(filter(None, map(str.strip, ",".join(names).split(",") if "cref" in token.lower() else names)))
    # mathtools does not count a plain \ref as a use.
    if token != r"\ref" or "autonum" in tex.packages:
        reader.used_labels.update(labels)
    return Ref(labels, _STYLES[token], is_range)


@COMMANDS.on(r"\@hyperref")
def _hyperlink(reader: LatexReader, token: str) -> None:
    label, events = reader.tex.string(), reader.capture(reader.tex.argument())
    if any(isinstance(event, Ref) for event in events):
        reader.events += events
    else:
        reader.events.append(Hyperlink(label, events))


@COMMANDS.on(r"\noeqref")
def _count_as_used(reader: LatexReader, token: str) -> None:
    reader.used_labels.update(map(str.strip, reader.tex.string().split(",")))


NAMING: HandlerTable[Handler] = HandlerTable()


@NAMING.on(r"\crefname \Crefname")
def _name_kind(reader: LatexReader, token: str) -> None:
    """Say what cleveref calls one thing of a kind, and several."""
    tex = reader.tex
    kind, one, several = tex.string(), tex.argument(), tex.argument()
    reader.kind_names[kind, token[1] == "C"] = (words(reader.capture(one)), words(reader.capture(several)))
