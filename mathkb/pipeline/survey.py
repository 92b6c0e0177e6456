"""A first pass over the inputs on disk, which counts their papers and takes their catalogue records."""

import os
from collections.abc import Iterable, Iterator

from mathkb.ingest.inputs import is_on_disk, search_inputs
from mathkb.ingest.source import Found
from mathkb.model import Metadata
from mathkb.pipeline.catalogue import Catalogue
from mathkb.support import progress


def surveyed(inputs: Iterable[str | os.PathLike[str]], catalogue: Catalogue) -> tuple[Iterator[Found], int]:
    """What the inputs hold, less the records that are now in the catalogue, and about how many papers that is.

    Each paper can then be analysed once, with its record in hand, wherever that stands among the inputs. Reading the
    files twice is cheap, and needs no room. A pipe or an arXiv id is left for its turn, and counts as one paper.
    """
    inputs = list(inputs)
    on_disk = dict.fromkeys(filter(is_on_disk, inputs))
    papers, with_papers = 0, set()
    for given, found in search_inputs(on_disk):
        if isinstance(found, Metadata):
            catalogue.add(found)
            if not catalogue.size % 1000:
                progress.report("Reading catalogue records", catalogue.size)
        else:
            papers += 1
            with_papers.add(given)
            progress.report("Finding papers", papers)
    rest = search_inputs(given for given in inputs if given in with_papers or given not in on_disk)
    finds = (found for given, found in rest if not (isinstance(found, Metadata) and given in on_disk))
    return finds, papers + sum(given not in on_disk for given in inputs)
