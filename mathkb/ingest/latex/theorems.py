"""Theorems and proofs: the commands that declare their environments, and the reading of those."""

import re
from functools import partial

from mathkb.ingest.latex import counters
from mathkb.ingest.latex.events import (
    BlockEnd,
    BlockStart,
    Break,
    Display,
    Event,
    EventSpan,
    Heading,
    Skipped,
    SpanEnd,
    words,
)
from mathkb.ingest.latex.expander import Expander, HandlerTable, Primitive
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.reader import Handler, LatexReader, begins, environment_name
from mathkb.ingest.latex.state import OpenBlock
from mathkb.ingest.latex.tokens import Tokens, braced, key_values, tokenize, untokenize
from mathkb.ingest.statements.kinds import KINDS, is_proof_heading

PRIMITIVES: HandlerTable[Primitive] = HandlerTable()
COMMANDS: HandlerTable[Handler] = HandlerTable()

_KEYED_NOTE = re.compile(r"(?:^|,) *(?:name|note|title|label|restate|store|continues) *=")
_LONGEST_HEAD = 200  # characters


def declare(tex: Expander, name: str, title: Tokens, shared: str = "", within: str = "", numbered: bool = True) -> None:
    """Define a theorem's environment. It has a counter of its own, unless it has no number or a `shared` one."""
    if name in ("", "proof"):
        return
    counter = (shared or name) if numbered else ""
    opening = Macro([r"\@theorem", *braced([name]), *braced([counter] if counter else []), *braced(title)])
    closing = Macro([r"\@close", *braced([name])])
    tex.assign(rf"\begin{{{name}}}", opening, globally=True)
    tex.assign(rf"\end{{{name}}}", closing, globally=True)
    if not numbered or shared == name:
        return
    if shared:
        tex.counters[name] = tex.counters[shared]
        tex.assign(rf"\the{name}", Macro([rf"\the{shared}"]), globally=True)
    else:
        counters.renew(tex, name)
        tex.push([r"\numberwithin", *braced([name]), *braced([within])] if within else [])


@PRIMITIVES.on(r"\newtheorem \renewtheorem \newframedtheorem \newshadedtheorem \newdefinition")
def _new_theorem(tex: Expander) -> None:
    starred = tex.accept("*")
    name, shared, title, within = tex.string(), tex.optional(), tex.argument(), tex.optional()
    is_ntheorem = "ntheorem" in tex.packages
    numbered = not starred and not (is_ntheorem and tex.string([r"\@theoremstyle"]).startswith(("nonumber", "empty")))
    parent = tex.string(within or [])
    if is_ntheorem:
        declare(tex, f"{name}*", title, numbered=False)
        if not shared and (style := tex.string([r"\@theoremnumbering"])):
            prefix = rf"\csname the{parent}\endcsname." if parent else ""
            tex.push(tokenize(rf"\csgdef{{the{name}}}{{{prefix}\{style}{{{name}}}}}"))
    declare(tex, name, title, tex.string(shared or []), parent, numbered)
    # A paper's own environment may open and close a theorem by these commands.
    for command, token in ((rf"\{name}", rf"\begin{{{name}}}"), (rf"\end{name}", rf"\end{{{name}}}")):
        if not tex.is_defined(command) and name.isalpha() and not tex.in_built_in_style:
            tex.assign(command, Macro([token]), globally=True)


@PRIMITIVES.on(r"\declaretheorem \newkeytheorem")
def _declare_theorem(tex: Expander) -> None:
    before, names, after = tex.optional(), tex.string(), tex.optional()
    options = key_values(before or []) | key_values(after or [])
    if isinstance(style := tex.meanings.get(rf"\@style{options.get('style')}"), Macro):
        options = key_values(style.body) | options

    def option(*keys: str) -> str:
        return next((options[key] for key in keys if key in options), "")

    for name in map(str.strip, names.split(",")):
        declare(
            tex,
            name,
            tokenize(option("name", "title", "heading") or name[:1].upper() + name[1:]),
            option("sibling", "numberlike", "sharenumber"),
            option("numberwithin", "within", "parent"),
            numbered=option("numbered") not in ("no", "false"),
        )
        if option("numbered").replace("-", " ") == "unless unique":
            tex.assign(rf"\@unlessunique{name}", Macro([]), globally=True)


@PRIMITIVES.on(r"\newtcbtheorem \NewTcbTheorem")
def _new_boxed_theorem(tex: Expander) -> None:
    """tcolorbox's theorems take their name and label in braces."""
    options = key_values(tex.optional() or [])
    name, title, _, prefix = tex.string(), tex.argument(), tex.argument(), tex.string()
    shared = options.get("use counter from") or options.get("use counter") or ""
    declare(
        tex,
        f"{name}@",
        title,
        f"{shared}@" if "use counter from" in options else shared,
        options.get("number within", ""),
    )
    declare(tex, f"{name}@*", title, numbered=False)
    tex.push(tokenize(rf"\@boxedtheorem{{{name}}}{{{prefix}}}"))


@PRIMITIVES.on(r"\newtcolorbox")
def _new_box(tex: Expander) -> None:
    """An environment that prints its title, which may be the head of a theorem."""
    counting, name = key_values(tex.optional() or []), tex.string()
    count, default = tex.optional(), tex.optional()
    options = key_values(tex.argument())
    counter = counting.get("use counter from") or counting.get("use counter") or name
    title = options.get("title", "").replace(r"\thetcbcounter", rf"\csuse{{the{counter}}}")
    opening = rf"\par\refstepcounter{{{counter}}}" * bool(counting) + rf"\textbf{{{title}}}"
    opening += rf"\label{{{options['label']}}}" if "label" in options else ""
    parameters = "".join(f"[{untokenize(part)}]" for part in (count, default) if part is not None)
    within = rf"\numberwithin{{{name}}}{{{counting['number within']}}}" if "number within" in counting else ""
    fresh = rf"\newcounter{{{name}}}{within}" if counting and counter == name else ""
    tex.push(tokenize(rf"{fresh}\newenvironment{{{name}}}{parameters}{{{opening} }}{{\par}}"))


def guess_environment(reader: LatexReader, token: str) -> bool:
    """Read an environment that no file here defines as a theorem or a proof, if it is named like one."""
    name = environment_name(token)
    word = name.rstrip("*").lower()
    if word in ("pf", "prf") or is_proof_heading(word):
        _proof(reader, token)
    elif word in KINDS and len(word) > 2:
        if reader.open_documents and not name.endswith("*"):  # a fragment has no preamble to define it
            reader.warn("no file here defines its theorems, so each kind was numbered on its own", is_located=False)
        reader.tex.push([token])
        declare(reader.tex, name, [KINDS[word].capitalize()], numbered=not name.endswith("*"))
    else:
        return False
    return True


@COMMANDS.on(r"\@theorem")
def _theorem(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    name, counter, title, note = tex.string(), tex.string(), tex.argument(), tex.optional()
    options = key_values(note) if note and _KEYED_NOTE.search(untokenize(note)) else {}
    if options:
        unnamed = (key for key, value in options.items() if not value)
        note = tokenize(options.get("name") or options.get("note") or options.get("title") or next(unnamed, ""))
    block = _begin(reader, name)
    number = None
    if counter and rf"\@unlessunique{name}" in tex.meanings:
        scope = name, counters.printed(tex, counter).rpartition(".")[0]
        reader.numbered_if_several[scope] += 1
        counter = "" if reader.first and reader.first.numbered_if_several[scope] == 1 else counter
    if "continues" in options:
        number = counters.plain(rf"\ref{{{options['continues']}}}")
    elif counter:
        number = counters.step_for_reference(tex, counter)
    counters.set_label(tex, name, number or "")
    head = reader.capture(title)
    in_section = any(counter in tex.counters[unit].inner for unit in ("chapter", "section", "subsection"))
    anchor = reader.anchors.statement(counter or name, tex.counters[counter].value if counter else None, in_section)
    _start(reader, block, BlockStart(head, anchor, number, reader.capture(note) if note else None))
    if "label" in options:
        tex.push([r"\label", *braced([options["label"] or " "])])
    if command := options.get("restate", options.get("store", "")).rpartition("]")[2]:
        tex.push([r"\@restatedby", *braced([command])])


@COMMANDS.on(begins("proof IEEEproof claimproof"))
def _proof(reader: LatexReader, token: str) -> None:
    title = reader.capture(reader.tex.optional() or [])
    if reader.tex.is_defined(r"\@notedproofs") and title and not is_proof_heading(words(title).strip()):
        title = ["Proof ", *title]  # Springer's classes print the option after the word
    _start(reader, _begin(reader, environment_name(token)), BlockStart(title, proves=reader.restated))


def _begin(reader: LatexReader, name: str) -> OpenBlock:
    block = OpenBlock(name)
    reader.begin(rf"\begin{{{name}}}", "text", on_end=partial(_end, reader, block))
    return block


def _start(reader: LatexReader, block: OpenBlock, start: BlockStart) -> None:
    block.start, block.label = start, reader.tex.meanings.get(counters.CURRENT_LABEL)
    block.events, block.place = reader.events, len(reader.events)
    reader.blocks.append(block)
    reader.events.append(start)
    reader.restated = None


def _end(reader: LatexReader, block: OpenBlock) -> None:
    if reader.blocks and reader.blocks[-1] is not block:
        end_unclosed(reader, after=block)
    if reader.blocks:
        reader.blocks.pop()
        if block.start and block.start.anchor:
            reader.last_statement = block.start
        if reader.closing == block.name:
            reader.events.append(BlockEnd())
        else:
            _end_early(block)


def end_unclosed(reader: LatexReader, after: OpenBlock | None = None) -> None:
    """End the statements and proofs that are still open, or those that were opened within `after`."""
    while reader.blocks and reader.blocks[-1] is not after:
        _end_early(reader.blocks.pop())


def _end_early(block: OpenBlock) -> None:
    """An environment that is never closed is taken to end at the next section, statement or proof."""
    events, start = block.events, block.place + 1
    stop = next((at for at in range(start, len(events)) if isinstance(events[at], Heading | BlockStart)), len(events))
    events.insert(stop, BlockEnd())
    events.insert(start, Skipped(f"a {block.name} environment is never closed, and was read up to the next heading"))


@COMMANDS.on(r"\@head")
def _head(reader: LatexReader, token: str) -> None:
    """The start of a paper's own environment, whose opening code may print the head of a theorem or proof."""
    block = OpenBlock(reader.tex.string(), events=reader.events, place=len(reader.events))
    reader.heads[reader.tex.open_groups] = block
    reader.tex.at_group_end(partial(_end_typed, reader, block, reader.tex.open_groups))


@COMMANDS.on(r"\@endhead")
def _end_head(reader: LatexReader, token: str) -> None:
    block = reader.heads.pop(max(reader.heads, default=0), None)
    if block is None or block.events is not reader.events:
        return
    head = reader.events[block.place :]
    text = words(head).strip()
    if len(text) > _LONGEST_HEAD or any(isinstance(event, BlockStart | Heading | Display) for event in head):
        return
    is_proof = is_proof_heading(text)
    if is_proof or any(word in KINDS for word in re.findall(r"\w{3,}", text.lower())[:2]):
        kept: list[Event] = [event for event in head if isinstance(event, EventSpan | SpanEnd | Skipped)]
        title: list[Event] = [event for event in head if not isinstance(event, EventSpan | SpanEnd | Break)]
        reader.events[block.place :] = kept
        anchor = None if is_proof else reader.anchors.statement(block.name, None)
        _start(reader, block, BlockStart(title, anchor, proves=reader.restated if is_proof else None))


def _end_typed(reader: LatexReader, block: OpenBlock, depth: int) -> None:
    reader.heads.pop(depth, None)
    if any(other is block for other in reader.blocks):
        end_unclosed(reader, after=block)
        reader.blocks.pop()
        reader.events.append(BlockEnd())
