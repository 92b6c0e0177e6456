"""Learns word classes, and which words are common, from how arXiv abstracts use each word.

usage: python scripts/learn_words.py ABSTRACTS.jsonl.gz > mathkb/linking/data/words.json
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from simplemma import is_known

from mathkb.ingest.metadata import read_metadata
from mathkb.linking.words import ARTICLES, COPULAS, FUNCTION_WORDS, PREPOSITIONS, class_by_suffix
from mathkb.support.plurals import singular

_TOKEN = re.compile(r"\$[^$]*\$|[a-z]+(?:-[a-z]+)*|[,.;:()]")
_LEAST_USES = 8
_COMMON = 12  # abstracts
_BEFORE_VERB = frozenset({"we", "can", "may", "will", "which", "it", "they", "also"})
_AFTER_HEAD = PREPOSITIONS | COPULAS | set(",.;)$")


def count_uses(texts: Iterable[str]) -> dict[str, Counter[str]]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        words = [".", *("$" if word[0] == "$" else word for word in _TOKEN.findall(text.lower())), "."]
        since_article = None
        for before, word, after in zip(words, words[1:], words[2:], strict=False):
            if word in FUNCTION_WORDS or not word[0].isalpha():
                since_article = 0 if word in ARTICLES or word == "of" else None
                continue
            use = uses[word]
            use["all"] += 1
            if since_article is not None and since_article < 3:
                since_article += 1
                use["in phrase"] += 1
                use["head"] += after in _AFTER_HEAD
                use["after article"] += since_article == 1
            use["verb"] += before in _BEFORE_VERB or after in ARTICLES
            use["predicate"] += before in COPULAS or before in ("very", "more", "also", "still")
        for word in set(re.findall(r"\b[a-z]+\b", text)):
            uses[singular(word)]["abstracts"] += 1
    return uses


def class_of(word: str, use: Counter[str]) -> str:
    guess = class_by_suffix(word)
    verb, predicate, opens = (use[key] / use["all"] for key in ("verb", "predicate", "after article"))
    heads = (use["head"] + 0.3) / (use["in phrase"] + 2)
    if word.endswith("ing"):
        return (
            "noun" if heads > 0.3 and verb < 0.1 and opens > 0.04 else "verb" if opens < 0.02 and verb > 0.15 else guess
        )
    if guess == "adjective":
        return "noun" if heads > 0.3 and predicate < 0.1 and use["head"] > 2 else guess
    if guess != "noun":
        return guess
    if verb > 0.15 and opens < 0.02:
        return "verb"
    if (predicate > 0.2 and verb < 0.3) or (heads < 0.08 and use["in phrase"] >= 12 and predicate > 0.015):
        return "adjective"
    return "noun or verb" if verb > 0.1 else "noun"


def main(path: Path) -> None:
    """Print each class with the words that their suffix would put in another."""
    classes = defaultdict(list)
    for word, use in sorted(count_uses(record.abstract for record in read_metadata(path)).items()):
        if use["all"] >= _LEAST_USES and len(word) > 1 and (found := class_of(word, use)) != class_by_suffix(word):
            classes[found].append(word)
        if use["abstracts"] >= _COMMON and is_known(word, lang="en"):
            classes["common"].append(word)
    print(json.dumps({name: " ".join(words) for name, words in sorted(classes.items())}, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
