"""The singular of an English noun.

The inflection libraries fail on the nouns of science: they give "wafe" for waves or "masse" for masses, and leave
"momenta" or take the s from "basis".
"""

import re
from functools import lru_cache

_IRREGULAR = {
    "annuli": "annulus", "automata": "automaton", "avalanches": "avalanche", "axes": "axis", "bases": "basis",
    "biases": "bias", "caches": "cache", "calculi": "calculus", "children": "child", "continua": "continuum",
    "criteria": "criterion", "equilibria": "equilibrium", "extrema": "extremum", "foci": "focus",
    "formulae": "formula", "gases": "gas", "genera": "genus", "helices": "helix", "indices": "index", "leaves": "leaf",
    "lenses": "lens", "lives": "life", "loci": "locus", "maxima": "maximum", "media": "medium", "minima": "minimum",
    "moduli": "modulus", "momenta": "momentum", "nebulae": "nebula", "novae": "nova", "nuclei": "nucleus",
    "optima": "optimum", "quanta": "quantum", "radii": "radius", "sheaves": "sheaf", "simplices": "simplex",
    "spectra": "spectrum", "strata": "stratum", "supernovae": "supernova", "tori": "torus", "vacua": "vacuum",
    "vertices": "vertex", "viruses": "virus", "vortices": "vortex",
}  # fmt: skip
# Words whose final s is no plural, or whose singular would be another thing: "mechanics" is not a mechanic.
_NOT_PLURAL = re.compile(
    r"(?:ss|us|is|['’]s|series|species|(?:dynam|mechan|phys|opt|statist|mathemat|electron|kinemat|kinet|econom|genet"
    r"|acoust|combinator|robot|photon|graph|semant|log|stat)ics)$"
    r"|^(?:bias|lens|mars|chaos|atlas|news|means|higgs|stokes|gibbs|reynolds)$"
)
_ENDINGS = (
    ("matrices", "matrix"), ("hedra", "hedron"), ("yses", "ysis"), ("theses", "thesis"), ("sses", "ss"),
    ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("zeroes", "zero"), ("ies", "y"), ("s", ""),
)  # fmt: skip


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """The singular of a plural noun. Any other word that ends in s loses it too, unless it is known to keep it."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) > 3 and word[-1] in "sa" and not _NOT_PLURAL.search(word.lower()):
        for plural, ending in _ENDINGS:
            if word.endswith(plural):
                return word[: -len(plural)] + ending
    return word
