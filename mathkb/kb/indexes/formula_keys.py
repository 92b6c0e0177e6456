"""The keys under which a formula is stored and searched."""

from mathkb.cypher.schema import FORMULA_KEYS


def formula_keys(latex: str) -> tuple[str, ...]:
    """What near variants, and the chains and systems that hold the formula, have in common with it."""
    from mathkb import formula

    return (formula.outline(latex), *formula.further_keys(latex))[: len(FORMULA_KEYS)]
