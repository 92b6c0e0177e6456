"""The words that head a statement, and the one spelling that each has in the graph."""

import re

from mathkb.model import ParagraphKind

# Each kind, then its abbreviations, irregular plurals, and names in French, German, Spanish, Italian and Russian.
_SPELLINGS = """
theorem thm theo th théorème satz teorema теорема
lemma lem lm lemmata lemme hilfssatz lema лемма
proposition prop propn proposición proposizione предложение
corollary cor coro corol corollaries corollaire korollar folgerung corolario corollario следствие
definition def defn dfn définition definición definizione определение
assumption assump asm annahme предположение
hypothesis hyp hypotheses hypothèse
conjecture conj vermutung conjetura congettura гипотеза
remark rem rmk remarque bemerkung замечание
example ex exemple beispiel ejemplo esempio пример
claim behauptung утверждение
property properties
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
KINDS = {
    spelling: words[0]
    for words in map(str.split, _SPELLINGS.strip().splitlines())
    for spelling in (*words, f"{words[0]}s", *(f"{word}s" for word in words[1:3]))
}


def kind_of(printed: str) -> str:
    """The printed word in lower case and in full: `theorem` for "Thm." and for "Main Theorem"."""
    words = re.findall(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", printed.lower())
    known = [KINDS[word] for word in words if word in KINDS and (len(word) > 2 or len(words) == 1)]
    return known[-1] if known else " ".join(words) or "statement"


def is_proof_word(printed: str) -> bool:
    return bool(
        re.match(r"(?i)(?:sketch of (?:the )?)?(?:proof|preuve|démonstration|beweis|доказательство)\b", printed)
    )


def paragraph_kind(kind: str) -> ParagraphKind:
    return "definition" if kind in ("definition", "notation") else "theorem"
