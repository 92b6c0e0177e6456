"""Parts of what the reader remembers while it reads."""

from collections.abc import Callable

from msgspec import Struct

from mathkb.ingest.latex.bibliography.records import BibRecord
from mathkb.ingest.latex.events import BibItem, BlockStart, Event
from mathkb.ingest.latex.expander import Meaning
from mathkb.ingest.latex.tokens import Tokens
from mathkb.model import ParagraphKind


class Environment(Struct):
    name: str
    kind: ParagraphKind
    groups: int  # how many were open around it
    is_block: bool
    on_end: Callable[[], None] | None


class Front(Struct):
    """The front matter, as yet unexpanded: its macros may be defined further down."""

    titles: list[Tokens] = []
    large_text: Tokens = []  # the title of a paper that sets its own title page
    authors: list[Tokens] = []
    dates: list[Tokens] = []
    arxiv_number: Tokens = []
    doi: Tokens = []
    subjects: list[Tokens] = []
    has_abstract: bool = False
    abstract: Tokens = []  # one given in the preamble


class OpenBlock(Struct):
    """A statement or proof that is being read."""

    name: str  # of its environment
    start: BlockStart | None = None
    label: Meaning | None = None  # what `\\label` named when it began
    events: list[Event] = []  # the list that it began in, and where
    place: int = 0


class BibliographyState(Struct):
    items: list[BibItem] = []
    records: dict[str, BibRecord] = {}  # by key, those of amsrefs
    databases: list[str] = []  # the names that `\\bibliography` gives
    lists: list[str] = []  # for each list that it prints, the stem of its `.bbl` file
    cited: dict[str, None] = {}  # keys, in the order of first use
    options: dict[str, str] = {}  # those of natbib, biblatex and the like, and the `style`
    aliases: dict[str, Tokens] = {}  # what `\\citetalias` prints, by key
    list_depth: int = 0  # the groups that are open around the entries
    item_height: int = 0  # of the stack, where the latest entry began
