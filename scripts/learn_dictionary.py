"""Lists the long English words that research papers use. An imported item with such a name is linked with care.

usage: python scripts/learn_dictionary.py ABSTRACTS.jsonl.gz PAPERS > mathkb/linking/data/dictionary.txt

simplemma says which are words. It holds fifty languages in 19 MB, so only this script needs it.
"""

import sys
from itertools import chain
from pathlib import Path

from simplemma import is_known

from mathkb.evaluation.links.rebuilding import read_papers
from mathkb.ingest.metadata import read_metadata
from mathkb.linking.phrases.scanner import prose
from mathkb.linking.vocabulary.spelling import words
from mathkb.linking.wikidata.compile import LONG_WORD


def main(abstracts: Path, papers: Path) -> None:
    texts = chain((record.abstract for record in read_metadata(abstracts)), map(prose, read_papers(papers)))
    used = {word for text in texts for word in words(text) if len(word) >= LONG_WORD}
    print("\n".join(sorted(word for word in used if is_known(word, lang="en"))))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
