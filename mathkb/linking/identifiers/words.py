"""A sentence as words, and as a string of one letter a word, so that its grammar is a regular expression.

$ inline maths    # display       @ citation or reference     - "-dimensional"    + "spin-"
T the             A a, an         D other determiner          2 number
N noun            n noun or verb  J adjective                 G "-ed" form        I "-ing" form
V verb            Y adverb        B is, are, be               m can, may, will    L let
d denotes         e denoted       g given, defined            c called            v define, write
o of              b by            s as                        t to                f for
w with            P other preposition                         W where, here       h which, that
& and, or         r respectively  i namely, i.e.              X anything else     , . : ( ) punctuation
"""

import re

from mathkb.model import CELL_SEPARATOR, CITATION, DISPLAY, MATH, REFERENCE

_CELL = CELL_SEPARATOR.strip()
# Wikipedia and converted PDFs break a formula into pieces, as in "$f$($x$) = 2". Those make one word.
_OPERATORS = "−+×∩∪⋅·/"
_PIECES = (
    rf"{MATH}(?:\([^() ]{{1,9}}\)|\[[^\[\] ]{{1,9}}\]| ?[=<>≤≥∈⊂⊆{_OPERATORS}] ?(?:{MATH}|\d+)| ?['’]s\b"
    rf"| ?: ?{MATH}(?: ?[{_OPERATORS}] ?{MATH})? ?[→↪] ?{MATH}){{0,20}}"
)
_IDIOMS = r"(?:takes?|has|have|of|in) the (?:following |general |simple |explicit )?form\b(?! factor)|as follows"
_COMPOUNDS = r"(?:cent(?:er|re) of mass|line of sight|equation of state)(?= (?:energ|veloc|moment|coord|posit|param))"
_SIZE = re.compile(rf"(?:\d+|{MATH}) ?[×x] ?(?:\d+|{MATH})")  # of a matrix
# A shortcut: most words are plain, and begin no idiom or compound.
_PLAIN = r"(?!(?:takes?|has|have|of|in|as|center|centre|line|equation) )[A-Za-z]++(?=[ ,])"
WORD = re.compile(
    rf" ?({_PLAIN}|{_PIECES}|{_IDIOMS}|{_COMPOUNDS}|{_SIZE.pattern}|i\.e\.|e\.g\.|resp\."
    rf"|(?:(?<={MATH})-)?[^\W_]+(?:[-–'’/]-?[^\W_]+)*(?:-(?={MATH})|(?<=s)['’](?= ))?"
    r"|(?<= )\*|[^\s\"“”‘’`'*])"
)

_CLOSED_CLASSES = {
    "$": MATH,
    "#": DISPLAY,
    "@": f"{CITATION} {REFERENCE}",
    "T": "the",
    "A": "a an",
    "D": "this these those each every some any its their our his her all no both another either several many such",
    "2": "one two three four five six seven eight nine ten",
    "B": "is are be being was were",
    "m": "can may will would could should must shall might",
    "L": "let letting",
    "d": "denote denotes denoting represent represents representing stand stands standing refers designate designates "
    "signifies signify indicates indicate indicating describes describe characterizes characterize characterises "
    "quantifies corresponds correspond defines specifies symbolizes",
    "e": "denoted represented designated labeled labelled abbreviated indicated symbolized",
    "g": "given defined expressed written calculated computed obtained determined estimated approximated rewritten "
    "described evaluated found taken chosen assumed derived modeled modelled parametrized parameterized reads read "
    "becomes become equals used understood seen",
    "c": "called termed known referred named dubbed interpreted identified",
    "v": "define defining write writing use introduce introducing call refer",
    "o": "of",
    "b": "by",
    "s": "as",
    "t": "to",
    "f": "for",
    "w": "with",
    "P": "in on at from into onto over under between among through via per within without across along around about "
    "above below near than versus vs against after before during upon towards toward beyond inside outside up "
    "modulo like unlike except throughout off out down behind",
    "W": "where here wherein while whereas",
    "h": "which that",
    "&": "and or and/or",
    "r": "respectively resp.",
    "i": "namely i.e. say",
    "Y": "also then now just again thus hence therefore still only very well often always already further so even "
    "more most less least rather quite almost too instead together enough",
    "X": "we it they us i you he she there if when whenever since because although though but not nor whose who what "
    "how why whether unless until once otherwise however moreover furthermore e.g. etc et al "
    "itself themselves them whom back longer "
    "has have had having do does did been cannot iff yet else ones cf eq eqs fig figs ref refs sec",
    "V": "consider suppose assume fix choose take pick recall see find obtain get gets gives give yields yield "
    "implies satisfies satisfy holds hold exists exist follows depends depend lies lie tends acts contains contain "
    "vanishes vanish varies vary belongs appears remains goes grows runs becomes takes admits consists converges "
    "increases decreases note show shows prove proves using satisfying containing including involving substituting "
    "inserting taking assuming considering choosing applying putting depending according acting provided means",
    "J": "following corresponding resulting underlying remaining same other first second third last next new real "
    "total initial final positive negative unique independent equal close small large fixed various certain "
    "larger smaller greater higher lower bigger shorter faster slower stronger weaker single random multiple",
    "N": "mean average maximum minimum scalar normal current functional prime integral polynomial constant variable "
    "potential metric invariant ideal radius series species basis axis bias speed seed string spring ring "
    "coupling mapping spacing embedding weighting ordering matching coloring colouring covering splitting set "
    "derivative differential characteristic interval signal material crystal residual diagonal marginal "
    "posterior prior objective gradient coefficient component moment momentum exponent quotient determinant "
    "element segment agent event displacement increment tangent resolvent adjoint family supply anomaly monomial "
    "observable learning training sampling stresses",
    ",": ", ; • *",
    ".": ". ? !",
    ":": f": = – — - {_CELL}",
    "(": "(",
    ")": ")",
}
CLOSED = {word: tag for tag, words in _CLOSED_CLASSES.items() for word in words.split()}
_ADJECTIVE = re.compile(r"...(?:al|ic|ous|ive|ble|less|ary|lar|ful|est)$|-(?:like|free|invariant|dependent|th)$|\dth$")
_COMPOUND_ADJECTIVE = re.compile(r"-(?:order|level|loop|body|particle|qubit|range|valued|type|dimensional)$")
_MOST_REMEMBERED = 100_000


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def class_by_suffix(word: str) -> str:
    if word.endswith("ly"):
        return "Y"
    if word.endswith("ed"):
        return "G"
    if word.endswith("ing"):
        return "I"
    return "J" if _ADJECTIVE.search(word) else "N"


class Tagger(dict[str, str]):
    """Word → class. It works each word out once."""

    def __init__(self, learned: dict[str, str]) -> None:
        self._known = {word: tag for tag, words in learned.items() for word in words.split()} | CLOSED

    def __missing__(self, word: str) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        tag = self[word] = self._classify(word)
        return tag

    def tags(self, words: list[str]) -> str:
        return "".join(map(self.__getitem__, words))

    def _classify(self, word: str) -> str:
        lower = word.lower()
        if _SIZE.fullmatch(word):
            return "2"
        if word[0] == MATH:
            return "X" if word[1:].lstrip()[:1] in tuple(_OPERATORS) else "$"
        if " " in word:
            return "s" if word == "as follows" else "g" if word.endswith(" form") else "J"
        if len(word) > 1 and word.isupper():
            return "N"
        if _COMPOUND_ADJECTIVE.search(lower, 1):
            return "J"
        if lower in self._known:
            return self._known[lower]
        if word.isdigit():
            return "2"
        if len(word) == 1:
            return "J" if word.isalpha() else "X"  # the "Z" of "Z boson"
        if word[0] == "-" or word[-1] == "-":
            return "-" if word[0] == "-" else "+"
        if lower.endswith(("'s", "’s", "'", "’")):
            return "J"
        if "-" in lower and (last := self._known.get(lower.rpartition("-")[2])):
            return "N" if last in "Nn" else "J"
        return class_by_suffix(lower)
