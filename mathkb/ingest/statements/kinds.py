"""The words that head a statement, and the one spelling that each has in the graph."""

import re

# Each kind, then its abbreviations and its names in French, German, Spanish, Italian and Russian.
_SPELLINGS = """
theorem thm theo théorème satz teorema теорема
lemma lem lemme hilfssatz lema лемма
proposition prop propn proposición proposizione предложение
corollary cor coro corol corollaire korollar folgerung corolario corollario следствие
definition def defn dfn définition definición definizione определение
assumption assump asm annahme предположение
hypothesis hyp hypothèse
conjecture conj vermutung conjetura congettura гипотеза
remark rem rmk remarque bemerkung замечание
example exemple beispiel ejemplo esempio пример
claim behauptung утверждение
property
observation obs
sublemma
fact
axiom
postulate
condition
notation
convention
construction
question
problem
exercise
"""
KINDS = {spelling: words[0] for words in map(str.split, _SPELLINGS.strip().splitlines()) for spelling in words}
PLURALS = {f"{spelling}s": kind for spelling, kind in KINDS.items() if len(spelling) > 2} | {
    "lemmata": "lemma",
    "corollaries": "corollary",
    "hypotheses": "hypothesis",
    "properties": "property",
}
# What a proof may prove, and what of that is usually stated inside another proof.
STEPS = frozenset({"claim", "fact", "sublemma", "observation"})
PROVABLE = STEPS | {"theorem", "lemma", "proposition", "corollary", "property", "result"}

STATEMENT_NUMBER = r"(?:(?:[A-Z]{1,3}|[IVX]+)[.-]?)?\d{1,4}(?:\.\d{1,4}){0,3}['′*]?|(?:[IVX]{2,5}|[A-Z])['′*]?(?!\w)"
PROOF_WORDS = (
    r"(?:(?:(?:sketch|outline|idea|end|completion) of (?:the |a )?|alternat\w+ |second |another )?proof"
    r"|preuve|démonstration|beweis|demostración|dimostrazione|доказательство)\b"
)
_PROOF_HEADING = re.compile(f"(?i){PROOF_WORDS}")
_NUMBERED = re.compile(rf"(.+?) ({STATEMENT_NUMBER})\.?")


def kind_of(printed: str) -> str:
    """The printed word in lower case and in full: `theorem` for "Thm." and for "Main Theorem"."""
    words = re.findall(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", printed.lower())
    known = [kind for word in words if (kind := KINDS.get(word) or PLURALS.get(word))]
    return known[0] if known else " ".join(words) or "statement"


def split_number(printed: str) -> tuple[str, str | None]:
    """The word and the number of a heading that a reader knows only as a whole, such as "Theorem A"."""
    found = _NUMBERED.fullmatch(printed)
    return (found[1], found[2]) if found else (printed, None)


def is_proof_heading(printed: str) -> bool:
    return bool(_PROOF_HEADING.match(printed))
