"""Statements and proofs as the builder finds them, whatever the format."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.building.displays import Row
from tests.ingest.pages import source

CALLS = re.compile(r"(\n\n|\n# [^\n]*|</?[a-z]+[^>]*>|\$\$.*?\$\$|\$.*?\$|[{}]|@\w+)")


def written(script):
    """`<lemma 2 label>`…`</>` and `<proof heading>`…`</>` are blocks, `{…}` is emphasis, and `@label` a link."""
    builder = ArticleBuilder(source("", "paper.md"))
    for piece in CALLS.split(script.replace("</>", "</end>")):
        if piece == "\n\n":
            builder.paragraph()
        elif piece.startswith("\n# "):
            builder.section(piece[3:])
        elif piece == "</end>":
            builder.end_statement()
        elif piece.startswith("<proof"):
            builder.begin_proof(piece[1:-1].capitalize(), re.findall(r"@(\w+)", piece))
        elif piece.startswith("<"):
            kind, number, *labels = piece[1:-1].split()
            builder.begin_statement(kind.title(), number.strip("-"), labels=labels)
        elif piece.startswith("$$"):
            latex, _, number = piece[2:-2].partition("#")
            builder.display([Row(latex, number=number or None)])
        elif piece.startswith("$"):
            builder.math(piece[1:-1])
        elif piece in ("{", "}"):
            builder.begin_emphasis() if piece == "{" else builder.end_emphasis()
        elif piece.startswith("@"):
            builder.reference(piece[1:])
        else:
            builder.text(piece)
    return builder.build()


def outline(script):
    article = written(script)
    return [
        (one.heading, article.statement_text(one), *(" ".join(map(article.quote, range(*p))) for p in one.proofs))
        for one in article.statements
    ]


def test_a_statement_has_its_text_terms_and_proof():
    script = "Intro. <thm. 2.1 main> A {tame} $f$ has $$f=0#1$$</> <proof>Clear. Very.</> After."
    assert outline(script) == [("Theorem 2.1", "A tame $f$ has $$f=0$$", "Clear. Very.")]
    article = written(script)
    (theorem,) = article.statements
    assert (theorem.anchor, theorem.aliases, theorem.terms) == ("Theorem2.1", ("main",), ("tame",))
    assert [(one.kind, one.heading) for one in article.paragraphs] == [
        ("text", None),
        ("theorem", "Thm. 2.1"),
        ("proof", "Proof"),
        ("text", None),
    ]


@pytest.mark.parametrize(
    ("script", "proofs"),
    [
        ("<lemma 1>A.</> <remark 2>B.</> <proof>P.</>", [["P."], []]),
        ("<theorem 1 a>A.</> <lemma 2>B.</> <proof>P.</> <proof of @a>Q.</>", [["Q."], ["P."]]),
        ("<theorem 1>A.</> <lemma 2>B.</> <proof of Theorem 1 assuming Lemma 2>Q.</>", [["Q."], []]),
        ("<lemma 1>A.</> <lemma 2>B.</> <proof of Lemmas 1 and 2>Q.</>", [["Q."], ["Q."]]),
        ("<theorem 1>A.</> <lemma 2>B.</> We can now prove Theorem 1. <proof>Q.</>", [["Q."], []]),
        ("<lemma 1>A.</> <definition 2>B.</> <proof>P.</>", [[], ["P."]]),
        ("<theorem 1 a>A.</> <lemma 2>B.</> Recall: See @a <proof>Q.</>", [["Q."], []]),
        ("<theorem 1>A.</> <lemma 2>B.</> We now prove Theorem 1. One. Two.", [["One. Two."], []]),
        (
            "<theorem 1>A.</> The rest of this section is devoted to the proof of Theorem 1. <lemma 2>B.</> "
            "<proof>P.</> So.\n# Outlook\n\nMore.",
            [["B. P. So."], ["P."]],
        ),
        ("<lemma 1>A.</> <proof>P.</> Text. <proof of claim (a)>Q.</>", [["P."]]),
        ("<theorem 1>A.</> <proof>P. <claim 1>C.</> <proof>Q.</> R.</>", [["P. C. Q. R."], ["Q."]]),
        ("<theorem 1>A.</>\n# Proof of Theorem 1\n\nP.\n# Outlook\n\nMore.", [["P."]]),
        ("<theorem 1>A.</>\n# Proof of Theorem 1\n\n<lemma 2>B.</> <proof>P.</> So. <proof>Q.</>", [["Q."], ["P."]]),
        (
            "<theorem 1 a>All is well.</> <lemma 2>B.</>\n# Appendix\n\n<theorem 1>All is well.</> <proof>Q.</>",
            [["Q."], []],
        ),
    ],
)
def test_whose_proof_it_is(script, proofs):
    assert [list(found) for _, _, *found in outline(script)] == proofs


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("{Lemma 3.} It holds.\n\nProse.", [("Lemma 3", "It holds.")]),
        ("{Lemma 3} (Gronwall). It holds.\n\n{Proof.} Easy. ∎\n\nProse.", [("Lemma 3", "It holds.", "Easy.")]),
        ("Theorem A. It holds.\n\nProof: One.\n\nTwo. $\\square$\n\nProse.", [("Theorem A", "It holds.", "One. Two.")]),
        ("{Lemma 1.} It holds. {Proof.} Easy. □\n\nProse.", [("Lemma 1", "It holds.", "Easy.")]),
        ("{Lemma 1.} {One.\n\nTwo.}\n\nProse.", [("Lemma 1", "One. Two.")]),
        ("{Lemma 1.} We have:\n\n(i) one.\n\n(ii) two.\n\nProse.", [("Lemma 1", "We have: (i) one. (ii) two.")]),
        ("{Lemma 1.} A.\n\n{Proof.} P.\n\n{Lemma 2.} B.", [("Lemma 1", "A.", "P."), ("Lemma 2", "B.")]),
        (
            "{Lemma 1.} Aa.\n\n{Proof.} Pp.\n\n{Claim.} Cc.\n\n{Proof.} Qq. ∎\n\nRr. ∎\n\nProse.",
            [("Lemma 1", "Aa.", "Pp. Cc. Qq. Rr."), ("Claim", "Cc.", "Qq.")],
        ),
        ("<lemma 1>A.</> {Proof of Lemma 1} Easy. ∎\n\nProse.", [("Lemma 1", "A.", "Easy.")]),
        ("\n# Theorem 2.1\n\nIt holds.\n# Proof\n\nEasy.\n# More\n\nProse.", [("Theorem 2.1", "It holds.", "Easy.")]),
        ("\n# Main theorem\n\nWe are ready for it.", []),
        ("Lemma 3 shows it.\n\n{Theorem 2} is sharp.\n\nProof of this is hard.\n\nExample: none.", []),
    ],
)
def test_headings_typed_by_hand(script, expected):
    assert outline(script) == expected


@pytest.mark.parametrize(
    ("prose", "numbers"),
    [
        ("by Lemma @b", "2"),
        ("by Lemmas @a–@c", "1 2 3"),
        ("by Lemmas 1–3", "1 2 3"),
        ("by Lemmas 1, 2 and 3", "1 2 3"),
        ("by Lemma 2(ii), 3 is odd", "2"),
        ("by Lem. 1 and part (a) of lemma 3", "1 3"),
        ("by the previous lemma", "3"),
        ("by the two lemmas above", "2 3"),
        ("by the preceding two lemmas", "2 3"),
        ("by (H1)", "H1"),
        ("by Lemma 2 of [7], [8, Lemma 1], Lemma 3 in Smith et al. and Lemma 9", ""),
        ("this lemma is easy", ""),
    ],
)
def test_references_to_statements(prose, numbers):
    article = written(
        f"<assumption H1>H.</> <lemma 1 a>A.</> <lemma 2 b>B.</> <lemma 3 c>C.</> <lemma 4>D.</> <proof>So {prose}.</>"
    )
    found = [at for reference in article.sentences[-1].statement_references for at in reference.statements]
    assert [article.statements[at].number for at in found] == numbers.split()


@pytest.mark.parametrize(
    ("script", "warning", "statements"),
    [
        (
            "\n# One\n\n<proof>P.</> <lemma 1>A.</>",
            "“Proof” is the proof of no statement (in “One”)",
            [("Lemma 1", "A.")],
        ),
        (
            "\n# One\n\n<lemma 1>A. <proof>P.</> Prose. <lemma 2>B.</> More.",
            "Lemma 1 is never closed (in “One”)",
            [("Lemma 1", "A.", "P."), ("Lemma 2", "B.")],
        ),
        (
            "\n# One\n\n<lemma 1 a>A.</> <lemma 2 a>B.</>",
            "the label a is defined twice, on Lemma 1 and on Lemma 2 (in “One”); references go to the second",
            [("Lemma 1", "A."), ("Lemma 2", "B.")],
        ),
    ],
)
def test_bad_input_gives_a_warning_and_the_rest(script, warning, statements):
    assert written(script).warnings == (warning,)
    assert outline(script) == statements


@pytest.mark.parametrize(
    ("script", "warned"),
    [
        ("$$a#1$$ $$b#2$$ By Eq. (7) and Eq. (9) of [3].", ["refers to (7), but no equation"]),
        ("$$a#1$$ $$b#4$$ $$c#6a$$", ["skip (2)–(3), (5);"]),
        ("$$a#2.1$$ $$b#2.2$$ It follows from (2.3), in (2019).", ["refers to (2.3), but"]),
        (
            "\n# Flow\n\n$$a#1$$ By Eq. (7).\n# Heat\n\n$$b#3$$ By Eq. (7) and Eq. (8).",
            ["refers to (7) in “Flow”, (8) in “Heat”, but", "skip (2) in “Heat”;"],
        ),
        ("$$a#1.1$$ $$b#1.2$$ $$c#2.3$$ $$d#2.4$$", []),
        ("$$a#1.1$$ <lemma 1.2>A.</> $$b#1.3$$ $$c#2.1$$", []),
    ],
)
def test_missing_equation_numbers_are_reported(script, warned):
    warnings = written(script).warnings
    assert len(warnings) == len(warned)
    assert all(words in warning for words, warning in zip(warned, warnings, strict=True))


def test_a_number_may_stand_before_an_emphasised_heading():
    assert outline("2.4. {Lemma.} All is well.") == [("Lemma 2.4", "All is well.")]


@pytest.mark.parametrize(
    ("proof", "text"),
    [("Easy. □", "Easy."), ("Easy. $\\square$", "Easy."), ("It holds for $\\Box$.", "It holds for $\\Box$.")],
)
def test_a_marked_proof_loses_its_closing_sign(proof, text):
    assert outline(f"<lemma 1>A.</> <proof>{proof}</>") == [("Lemma 1", "A.", text)]


def test_a_hyphenated_number_that_an_equation_has_is_no_range():
    article = written("$$a#2-1$$ $$b#2-2$$ By Eq. (2-2), pages 2-1 hold.")
    (reference,) = article.sentences[-1].references
    assert (reference.text, reference.anchors) == ("(2-2)", (article.equations[1].anchor,))
    assert article.sentences[-1].text.endswith("pages 2-1 hold.")
    assert not article.warnings


PIECES = [
    *("<lemma 1 a>", "<theorem 2 b>", "<claim ->", "<proof>", "<proof of @a>", "</>", "{", "}", "\n\n", "@a", "@none"),
    *("{Lemma 1.}", "{Theorem @b}", "Proof.", "∎", "□", "$x$", "$\\square$", "$$y#1$$", "(1)", "By Lemmas 1–2", "so."),
    *("\n# Proof of Lemma 1\n\n", "\n# Lemma 4\n\n", "the previous lemma", "([3] $x$)"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_order_of_calls_gives_a_sound_article(pieces):
    article = written(" ".join(["Words.", *pieces]))
    anchors = [one.anchor for one in (*article.statements, *article.equations)]
    assert len(set(anchors)) == len(anchors)
    assert len(article.equations) == pieces.count("$$y#1$$")
    assert not re.search("[\ue000-\ue008]", " ".join(map(article.quote, range(len(article.sentences)))))
    for statement in article.statements:
        assert all(
            0 <= start <= stop <= len(article.sentences) for start, stop in (statement.sentences, *statement.proofs)
        )
