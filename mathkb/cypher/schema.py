"""The graph, declared once. Constraints, reading, writing, backup, exports and the schema page follow from this."""

from mathkb.cypher.declarations import EdgeType, NodeType, Property

FORMAT_VERSION = 2
SET_ASIDE = "MathKBSetAside"
SET_ASIDE_EDGE = "MATHKB_SET_ASIDE"  # holds what a user gave an edge of ours that is gone; its `_type` says which

# A list's items cannot be indexed on both servers, so they are spread over properties.
FORMULA_KEYS = tuple(f"_key{slot}" for slot in range(5))
# The property of a Reference that holds each kind of lookup key. No entry has two that share one.
REFERENCE_KEYS = {"arxiv": "_arxiv", "doi": "_doi", "title": "_title", "start": "_authors", "team": "_authors"}
REFERENCE_KEYS |= {"printed": "_printed", "named": "_printed"}

_SCORE = Property("score", "Confidence from 0 to 1; 1 for what a person or a gold set said", "float")
_EVIDENCE = Property("evidence", "Why: the sentence, or the symbols shared")
_CLAIM = (
    Property("kind", "`predicted`, `gold`, `accepted` or `rejected`"),
    Property("source", "The extractor or label set; `user`; across papers `citation` or `same-formula`"),
    _SCORE,
    _EVIDENCE,
)
_ARTICLE = Property("article", "The id of its article", indexed=True)
_ARTICLE_KEY = Property("id", "The id of its article")
_KEY = Property("_key", "Stays the same through edits of its article")
_LEAST_SCORE = Property("_least_score", "That of its least certain edge or link, for the review queue", "float")
_PLACE = (
    Property("id", "`ARTICLE#ANCHOR`"),
    _ARTICLE,
    Property("anchor", "Its id in the source, such as `S2.E7`"),
    Property("section", "The title of its section"),
    Property("page", "From 1, where the source has pages", "integer"),
    Property("_place", "Where a reader finds it, if it has no number"),
    Property("_names", "The spellings that the named queries take", "list"),
    _LEAST_SCORE,
    _KEY,
)
_WEIGHT = Property("weight", "Strength; larger is stronger", "float")

_NODES = (
    NodeType(
        "Article",
        "A paper.",
        properties=(
            Property("id", "The arXiv id without version, else the DOI, else the first name that it had"),
            Property("aliases", "Its other names, each of which still finds it", "list"),
            Property("title", "With maths as `$TeX$`"),
            Property("authors", "Names, in the paper's order", "list"),
            Property("date", "ISO 8601"),
            Property("version", "The arXiv version", "integer"),
            Property("abstract", "With maths as `$TeX$`"),
            Property("source", "The file or address that it was read from"),
            Property("format", "The format that it was read in"),
            Property("checksum", "A hash of the source's bytes"),
            Property("licence", "As the paper or its catalogue record states it"),
            Property("_work", "What the entries of bibliographies are matched against, as JSON"),
        ),
    ),
    NodeType(
        "Equation",
        "A display equation, numbered or not.",
        properties=(
            *_PLACE,
            Property("number", "As printed, without brackets: `7`, `2.3a`, `A1`; absent if unnumbered"),
            Property("group", "The anchor of the display that it shares with other equations"),
            Property("latex", "Its TeX"),
            Property("position", "Its place among the article's equations, from 0", "integer"),
            Property("inline_premises", "The TeX of formulas in the prose that it is obtained with", "list"),
            Property("is_key", "Whether it is the article's key equation", "boolean"),
            Property("fingerprint", "Equal for the same formula in other notation", indexed=True),
            *(Property(name, "A coarser key to find the formula by", indexed=True) for name in FORMULA_KEYS),
            Property("_needs", "How many marks a twin must share; absent if it says too little to have one", "float"),
            Property("_marks", "Hashes of its letters and meanings, each in its role", "list"),
            Property("_offsets", "Likewise, for what counts against a twin", "list"),
        ),
    ),
    NodeType(
        "Statement",
        "A theorem, definition or the like.",
        properties=(
            *_PLACE,
            Property("kind", "The printed word, in lower case and in full: `theorem`, `lemma`, `definition`, …"),
            Property("number", "As printed; absent if unnumbered"),
            Property("name", "Its bracketed title"),
            Property("text", "What it says, with maths as `$TeX$`"),
            Property("position", "Its place among the article's statements, from 0", "integer"),
        ),
    ),
    NodeType(
        "Reference",
        "An entry of an article's bibliography.",
        properties=(
            Property("id", "`ARTICLE#ref:KEY`"),
            _ARTICLE,
            Property("key", "What the source cites it by"),
            Property("label", "As printed, without brackets: `12`, `AB99`"),
            Property("text", "The whole entry"),
            Property("title", "With maths as `$TeX$`"),
            Property("authors", "Names, in the paper's order", "list"),
            Property("year", "Of publication", "integer"),
            Property("arxiv", "The arXiv id that it gives"),
            Property("doi", "The DOI that it gives"),
            Property("_position", "Its place in the bibliography", "integer"),
            *(Property(name, "A lookup key", indexed=True) for name in dict.fromkeys(REFERENCE_KEYS.values())),
            _LEAST_SCORE,
            _KEY,
        ),
    ),
    NodeType(
        "Identifier",
        "One meaning of a symbol in an article.",
        properties=(
            Property("id", "`ARTICLE#SYMBOL@N`, where N counts the symbol's meanings from 1"),
            _ARTICLE,
            Property("symbol", "Canonical TeX"),
            Property("name", "What it means; absent if nothing says"),
            Property("definition", "The inline formula that defines it"),
            Property("type", "What is true of it but says little: `parameter`, `natural number`, `vector`"),
            Property("tensor", "Its main spelling, if the article also writes it with other indices"),
            Property("score", "Confidence in the name, from 0 to 1", "float"),
            _EVIDENCE,
            Property("_words", "The folded words of its name and concept, for search"),
            Property("_sentence", "The sentence that defines it", "integer"),
            Property("_position", "Its place among the article's identifiers", "integer"),
            _KEY,
        ),
    ),
    NodeType(
        "Concept",
        "A Wikidata item that something links to, or a broader one.",
        properties=(
            Property("qid", "Such as `Q11423`"),
            Property("label", "Its English name"),
            Property("kind", "`law`, `quantity`, `constant` or `concept`"),
            Property("aliases", "Other names", "list"),
            Property("description", "One line"),
            Property("formula", "Its defining formula, as TeX"),
            Property("enwiki", "The title of its English Wikipedia page"),
            Property("_names", "Its folded names, for search"),
            Property("_vocabulary", "The version of the vocabulary that described it"),
        ),
        owner="library",
    ),
    NodeType(
        "Term",
        "A notion that papers define or name, and that the vocabulary lacks.",
        properties=(
            Property("id", "The same for every spelling, such as `pentagon-equation`"),
            Property("name", "With maths as `$TeX$`"),
            Property("_names", "Its folded name, for search", indexed=True),
        ),
        owner="library",
    ),
    NodeType(
        "Category",
        "A subject class.",
        properties=(
            Property("id", "`SCHEME:CODE`"),
            Property("scheme", "`arxiv` or `msc`"),
            Property("code", "Such as `hep-th` or `35Q55`"),
        ),
        owner="library",
    ),
    NodeType(
        "Assertion",
        "A gold graph, a correction or a catalogue record, as it was given. It outlives its article.",
        properties=(
            Property("id", "Opaque"),
            _ARTICLE,
            Property("kind", "`gold`, `accepted`, `rejected`, `linked`, `unlinked` or `metadata`"),
            Property("source", "The label set; `user` for a correction"),
            Property("time", "When it was given, in UTC, as ISO 8601"),
            Property("data", "The whole assertion, as JSON"),
        ),
    ),
    NodeType(
        "MathKBText",
        "An article's running text, and what its graph is made anew from after a correction.",
        properties=(
            _ARTICLE_KEY,
            Property("text", "The Article record, as compressed JSON", "bytes"),
            Property("entry", "The rest of its Entry, likewise. No question is answered from it", "bytes"),
            Property("removed", "Whether it is kept only for what the user has said of it", "boolean"),
            Property("sources", "Who spoke of its derivations", "list"),
            Property("warnings", "From reading it, and from fitting assertions to it", "list"),
            Property("unfit", "The assertions that no longer fit", "list"),
        ),
        public=False,
    ),
    NodeType(
        "MathKBListing",
        "What listing, searching and skipping need of an article.",
        properties=(
            Property("id", "The id of its article", indexed=True),
            Property("title", "As on the article"),
            Property("equations", "How many it has", "integer"),
            Property("edges", "How many edges it has among its results", "integer"),
            Property("key_equation", "The id of its key equation"),
            Property("categories", "Its category codes, the primary one first", "list"),
            Property("heading", "The folded words of its title"),
            Property("words", "The folded words that it can be found by"),
            Property("terms", "A line for each of its terms: the folded name, a bar and the id"),
            Property("_segment", "The part of the word index that holds it", "integer", indexed=True, set_later=True),
            Property("file", "A hash of its source and its reader", indexed=True),
            Property("source", "As on the article"),
            Property("extraction", "The version of the extractor that found its edges"),
            Property("chosen", "Whether the user chose that extractor", "boolean"),
            Property("review", "The score of its least certain edge or link, and then its id", indexed=True),
            Property("linker", "The version of the vocabulary and linker that it was linked with"),
        ),
        public=False,
    ),
    NodeType(
        "MathKBKey",
        "One thing that an article can be looked up by, such as a name or a hash of its title.",
        properties=(Property("id", "A hash of the other two"), _ARTICLE, Property("key", "`KIND:VALUE`", indexed=True)),
        public=False,
    ),
    NodeType(
        "MathKBPublication",
        "That a journal reference means an article. Entries that give nothing more follow it.",
        properties=(
            Property("id", "A hash of the others"),
            Property("journal", "A hash of its volume, page and first author", indexed=True),
            Property("known", "The id of the article, where some entry leaves no doubt", indexed=True),
            Property("guessed", "Or where that rests on authors and year", indexed=True),
        ),
        owner="store",
        public=False,
    ),
    NodeType(
        "MathKBVoucher",
        "An entry that shows a MathKBPublication to hold.",
        properties=(
            Property("id", "A hash of the others"),
            Property("citing", "The id of the entry's article", indexed=True),
            Property("entry", "Its key"),
            Property("publication", "The id of that node", indexed=True),
        ),
        owner="store",
        public=False,
    ),
    NodeType(
        "MathKBShard",
        "A part of the word index: some of the words or terms of some hundred articles, or the list of those.",
        properties=(
            Property("id", "`SEGMENT BUCKET`"),
            Property("bucket", "Which part of its segment it is", indexed=True),
            Property("data", "Compressed MessagePack", "bytes"),
        ),
        owner="store",
        public=False,
    ),
    NodeType(
        "MathKBTally",
        "A count across the library, such as that of the articles with one term or formula.",
        properties=(
            Property("id", "`KIND KEY`"),
            Property("count", "What it is ranked by", "integer"),
            Property("details", "What was counted, as MessagePack", "bytes"),
            Property("rank", "Sorts a kind's largest counts first", indexed=True),
        ),
        owner="store",
        public=False,
    ),
    NodeType(
        SET_ASIDE,
        "A node that its article no longer has, kept for the properties or edges that a user gave it.",
        properties=(Property("id", "Opaque"), _ARTICLE, Property("_label", "The label that it had"), _KEY),
        public=False,
    ),
    NodeType(
        "MathKBStore",
        "The store itself. Every write updates it first, so that writers take turns.",
        properties=(
            Property("id", "`store`; `clock`, which tells readers of commits; or `segment`, for the word index"),
            Property("value", "The clock's time in milliseconds, or the open segment's number", "integer"),
            Property("format", "The version of this schema", "integer"),
            Property("turn", "Set and removed within each write", "boolean"),
        ),
        owner="store",
        public=False,
    ),
)

_EDGES = (
    EdgeType("HAS_EQUATION", "Article", ("Equation",), "The article shows the equation."),
    EdgeType("HAS_STATEMENT", "Article", ("Statement",), "The article makes the statement."),
    EdgeType(
        "CONTAINS",
        "Statement",
        ("Equation",),
        "The equation stands in the statement, or in its proof.",
        properties=(Property("part", "`statement` or `proof`"),),
    ),
    EdgeType("HAS_IDENTIFIER", "Article", ("Identifier",), "The article uses the symbol in this meaning."),
    EdgeType(
        "USES",
        "Equation",
        ("Identifier",),
        "The symbol occurs in the equation.",
        properties=(Property("defines", "Whether the equation defines it", "boolean"),),
    ),
    EdgeType(
        "DERIVED_FROM",
        "Equation",
        ("Equation",),
        "The graph that mathkb believes: one edge a pair, from a result to its premise.",
        properties=_CLAIM,
    ),
    EdgeType(
        "DEPENDS_ON",
        "Statement",
        ("Statement", "Equation"),
        "The same, where one end or both are statements.",
        properties=_CLAIM,
        other_starts=("Equation",),
    ),
    EdgeType(
        "DERIVATION_CLAIM",
        "Equation",
        ("Equation",),
        "Everything that any extractor, label set or person said, from a result to its premise.",
        properties=_CLAIM,
    ),
    EdgeType("HAS_REFERENCE", "Article", ("Reference",), "The article's bibliography has the entry."),
    EdgeType("REFERS_TO", "Reference", ("Article",), "The entry means the article.", properties=(_SCORE, _EVIDENCE)),
    EdgeType("CITES", "Article", ("Article",), "Some entry of the one refers to the other."),
    EdgeType(
        "TAKEN_FROM",
        "Equation",
        ("Reference",),
        "The result is taken from the cited work or rests on it, whether or not the library holds that.",
        properties=(Property("locator", "The place in that work: `Theorem 2.1`, `Eq. (7)`, `§4`"), _SCORE, _EVIDENCE),
        other_starts=("Statement",),
    ),
    EdgeType(
        "EXPRESSES",
        "Equation",
        ("Concept",),
        "The equation is a law or gives a quantity; the statement is a named theorem, uses one or defines a concept.",
        properties=(
            Property("role", "`law` or `quantity`; for a statement `theorem`, `uses` or `defines`"),
            _SCORE,
            _EVIDENCE,
        ),
        other_starts=("Statement",),
    ),
    EdgeType(
        "DENOTES", "Identifier", ("Concept",), "The symbol stands for the concept.", properties=(_SCORE, _EVIDENCE)
    ),
    EdgeType(
        "MENTIONS",
        "Article",
        ("Concept",),
        "The prose names the concept.",
        properties=(
            Property("count", "How often", "integer"),
            _SCORE,
            _EVIDENCE,
            Property("_text", "Its first spelling there"),
            Property("_position", "Its place among the article's mentions", "integer"),
        ),
    ),
    EdgeType(
        "HAS_TERM",
        "Article",
        ("Term",),
        "The paper, result or symbol defines the term or names it.",
        properties=(
            Property("role", "`defines`, `mentions`, `states` or `denotes`"),
            _SCORE,
            _EVIDENCE,
            Property("_lent", "Whether it comes from the same formula in another paper", "boolean"),
        ),
        other_starts=("Statement", "Equation", "Identifier"),
    ),
    EdgeType("SAME_AS", "Term", ("Concept",), "The Wikidata item that a user gave the term.", owner="user"),
    EdgeType("SUBCLASS_OF", "Concept", ("Concept",), "A narrower kind, or a special case.", owner="vocabulary"),
    EdgeType("INSTANCE_OF", "Concept", ("Concept",), "One of a class.", owner="vocabulary"),
    EdgeType(
        "PART_OF", "Concept", ("Concept",), "A part, as Gauss's law is of Maxwell's equations.", owner="vocabulary"
    ),
    EdgeType(
        "IN_CATEGORY",
        "Article",
        ("Category",),
        "The article's subject.",
        properties=(Property("source", "`stated` or `predicted`"), _SCORE),
    ),
    EdgeType(
        "CORRESPONDS_TO",
        "Category",
        ("Category",),
        "The class of the other scheme that goes with it.",
        properties=(_WEIGHT,),
        owner="statistics",
    ),
    EdgeType(
        "MARKED_BY",
        "Category",
        ("Concept",),
        "A concept that tells the class from the others.",
        properties=(_WEIGHT,),
        owner="statistics",
    ),
)

NODES = {node.label: node for node in _NODES}
EDGES = {edge.type: edge for edge in _EDGES}

ARTICLE_NODES = tuple(node.label for node in _NODES if node.owner == "article")
BROADER_EDGES = tuple(edge.type for edge in _EDGES if edge.owner == "vocabulary")


def edges_from(label: str) -> list[tuple[EdgeType, str]]:
    """Each type of edge that may leave a node of this label, with each label that it may end at."""
    return [(edge, end) for edge in _EDGES if label in edge.starts for end in edge.ends]
