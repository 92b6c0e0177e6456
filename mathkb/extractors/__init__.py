"""Article → derivation edges and the key equation. One module a method, imported only when it is asked for."""

import os
from importlib import import_module

import msgspec

from mathkb.errors import UsageError, did_you_mean
from mathkb.extractors.base import Extraction, Extractor
from mathkb.model.cycles import drop_cycles
from mathkb.model.ranking import rank_equations

__all__ = ["EXTRACTORS", "Extraction", "Extractor", "drop_cycles", "get_extractor", "rank_equations"]

EXTRACTORS = {
    "default": "learned.Learned",
    "brute-force": "brute_force.BruteForce",
    "token-similarity": "token_similarity.TokenSimilarity",
    "naive-bayes": "naive_bayes.NaiveBayes",
    "llm": "llm.LanguageModel",
    "hybrid": "hybrid.Hybrid",
}


def get_extractor(name: str = "default", **options: object) -> Extractor:
    """The extractor of that name. An option may be given as a value or as the text that a user typed."""
    known = name.strip().lower().replace("_", "-")
    if known not in EXTRACTORS:
        near = did_you_mean(known, EXTRACTORS)
        raise UsageError(f"there is no extractor named {name!r}{near}; choose from {', '.join(EXTRACTORS)}")
    module, _, class_name = EXTRACTORS[known].partition(".")
    method: type[Extractor] = getattr(import_module(f"{__name__}.{module}"), class_name)
    values = {
        option.replace("-", "_"): os.fspath(value) if isinstance(value, os.PathLike) else value
        for option, value in options.items()
    }
    if unknown := sorted(values.keys() - set(method.__struct_fields__)):
        offered = ", ".join(method.__struct_fields__) or "none"
        raise UsageError(f"the {known} extractor has no option {unknown[0]!r}; its options are: {offered}")
    try:
        return msgspec.convert(values, method, strict=False)
    except msgspec.ValidationError as error:
        problem, _, option = str(error).partition(" - at `$.")
        raise UsageError(
            f"the {known} extractor cannot take that value for {option.rstrip('`')}: {problem}; "
            "docs/derivations.md lists the options"
        ) from None
