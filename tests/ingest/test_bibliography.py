"""The fields of a bibliography's entry, and citations typed as plain text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathkb.ingest.bibliography import CitationFinder, parse_bibliography, parse_entry
from mathkb.model import MARK, MATH, BibEntry

SHANNON = "A mathematical theory of communication"


def parsed(text, **stated):
    return parse_entry(BibEntry("k", "1", text, **stated))


@pytest.mark.parametrize(
    "text",
    [
        f"C. E. Shannon, *{SHANNON}*, Bell Syst. Tech. J. 27 (1948), no. 3, 379–423.",
        f"C. E. Shannon. {SHANNON}. *Bell Syst. Tech. J.*, 27(3):379–423, 1948.",
        f"C. E. Shannon, “{SHANNON},” Bell Syst. Tech. J., vol. 27, no. 3, pp. 379–423, July 1948.",
        f"C. E. Shannon, {SHANNON}, Bell Syst. Tech. J. 27, 379 (1948).",
        f"Shannon, C. E. (1948). {SHANNON}. Bell Syst. Tech. J., 27(3), 379-423.",
        f"Shannon C E 1948 {SHANNON} *Bell Syst. Tech. J.* 27 379–423",
        f"Shannon CE. {SHANNON}. Bell Syst Tech J. 1948;27(3):379-423.",
        f"Claude E. Shannon. {SHANNON}. Bell System Technical Journal 27, 379–423, 1948.",
    ],
)
def test_every_style_gives_the_same_fields(text):
    entry = parsed(text)
    assert (entry.title, entry.year, entry.volume, entry.page) == (SHANNON, 1948, "27", "379")
    assert [author.split()[-1] for author in entry.authors] == ["Shannon"]
    assert entry.journal.startswith("Bell Syst")
    assert "*" not in entry.text


@pytest.mark.parametrize(
    ("text", "authors", "journal"),
    [
        ("A. Einstein, B. Podolsky, and N. Rosen, Phys. Rev. 47, 777 (1935).", 3, "Phys. Rev."),
        ("Einstein A., Podolsky B., Rosen N., 1935, PhRv, 47, 777", 3, "PhRv"),
        ("A. Einstein *et al.*, *Physical Review* 47 (1935) 777.", 1, "Physical Review"),
        ("A. Einstein, J. Franklin Inst. 47, 777 (1935).", 1, "J. Franklin Inst."),
    ],
)
def test_a_journal_is_neither_title_nor_author(text, authors, journal):
    entry = parsed(text)
    assert (entry.title, len(entry.authors), entry.journal) == (None, authors, journal)
    assert (entry.volume, entry.page, entry.year) == ("47", "777", 1935)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("J. Dixmier, *C*-algebras and $W^*$-algebras*, North-Holland, 1977.", "C*-algebras and $W^*$-algebras"),
        ("L. Onsager, Crystal statistics. I. A model, Phys. Rev. 65 (1944) 117.", "Crystal statistics. I. A model"),
        ("M. Kac. Can one hear a drum? Amer. Math. Monthly, 73:1–23, 1966.", "Can one hear a drum?"),
        ("W. Rudin, Functional Analysis, McGraw-Hill, 1973.", "Functional Analysis"),
    ],
)
def test_where_a_title_ends(text, title):
    assert parsed(text).title == title


@pytest.mark.parametrize(
    ("note", "arxiv", "doi"),
    [
        ("arXiv:math.DG/0211159v1", "math/0211159", None),
        ("[hep-th/9711200].", "hep-th/9711200", None),
        ("https://doi.org/10.48550/arXiv.1706.03762", "1706.03762", None),
        ("(doi:10.1016/0550-3213(84)90052-X).", None, "10.1016/0550-3213(84)90052-x"),
        ("doi:10.1145/1012.3456", None, "10.1145/1012.3456"),
    ],
)
def test_ids(note, arxiv, doi):
    entry = parsed(f"G. Perelman, The entropy formula for the Ricci flow, {note}")
    assert (entry.title, entry.arxiv, entry.doi) == ("The entropy formula for the Ricci flow", arxiv, doi)


def test_stated_fields_stand_and_a_dash_repeats_the_authors():
    first = BibEntry("a", "1", "E. Noether, *Invariante Variationsprobleme*, 1918.", year=1919)
    second = BibEntry("b", "2", "———, *Idealtheorie in Ringbereichen*, Math. Ann. 83 (1921), 24–66.")
    first, second = parse_bibliography([first, second])
    assert first.year == 1919
    assert (second.authors, second.title) == (("E. Noether",), "Idealtheorie in Ringbereichen")
    assert second.text.startswith("E. Noether, Idealtheorie")


def test_a_stated_id_or_year_must_be_one():
    entry = parsed("E. Noether, 1918.", arxiv="none; rm x", doi="n/a", year=10**30)
    assert (entry.arxiv, entry.doi, entry.year) == (None, None, 1918)
    entry = parsed("", arxiv="https://arxiv.org/abs/math.DG/0211159v1", doi="https://doi.org/10.1000/A(1)")
    assert (entry.arxiv, entry.doi) == ("math/0211159", "10.1000/a(1)")


def test_an_entry_may_list_several_works_or_none():
    entry = parsed("See J. Bell, Physics 1, 195 (1964); J. Clauser et al., PRL 23, 880 (1969), quant-ph/0101001.")
    works = [(work.authors, work.volume, work.arxiv) for work in (entry, *entry.further)]
    assert works == [(("J. Bell",), "1", None), (("J. Clauser",), "23", "quant-ph/0101001")]
    assert parsed("This limit is discussed in Sec. 3, and in the supplement.").title is None


PIECES = st.sampled_from([*'*$.,:()[]“”" -', "A. ", "Name", " and ", "1999", "10.1000/", "J. ", "12", "et al.", MATH])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=25).map("".join))
def test_any_text_is_parsed_and_searched(text):
    entry = parsed(text)
    assert set(entry.title or "") <= set(entry.text)
    finder = CitationFinder([BibEntry("k", "12", "", authors=("A. Name",), year=1999)])
    for start, end, citation in finder.find(text):
        assert text[start:end] == citation.text
        assert not MARK.search(citation.text)


@pytest.mark.parametrize("piece", ["A. ", "A ", "$Aa ", "Aa, ", "van ", "Aa-"])
def test_a_long_repetition_does_not_set_the_patterns_backtracking(piece):
    for text in (piece * 700, f"*{piece * 700}"):
        assert parsed(f"{text} arXiv:1706.03762").text.endswith("03762")


def found(text, *entries):
    return [(c.text, " ".join(c.keys), c.locator) for _, _, c in CitationFinder(parse_bibliography(entries)).find(text)]


def test_citations_by_label():
    entries = [BibEntry(f"k{label}", label, "") for label in [*"12345", "AB99"]]
    text = "See [2, Thm 2.1], Refs. [3-5], Ref. 4 and [AB99,1], but not [0, 1], [1, 250], [9] or the interval [1, 2]."
    assert found(text, *entries) == [
        ("[2, Thm 2.1]", "k2", "Thm 2.1"),
        ("[3-5]", "k3 k4 k5", None),
        ("4", "k4", None),
        ("[AB99,1]", "kAB99 k1", None),
    ]


def test_citations_by_author_and_year():
    entries = [
        BibEntry("epr", "", "Einstein, A., Podolsky, B., & Rosen, N. 1935, Phys. Rev., 47, 777"),
        BibEntry("er", "", "Einstein, A., & Rosen, N. 1935, Phys. Rev., 48, 73"),
        BibEntry("s1", "", "Schrödinger, E. 1926a, Ann. Phys., 79, 361"),
        BibEntry("s2", "", "Schrödinger, E. 1926b, Ann. Phys., 79, 489"),
    ]
    text = "So, Einstein and Rosen (1935, Eq. (5)) differ (Einstein et al. 1935; Schrodinger 1926a,b) from Bohr (1935)."
    assert found(text, *entries) == [
        ("Einstein and Rosen (1935, Eq. (5))", "er", "Eq. (5)"),
        ("Einstein et al. 1935", "epr", None),
        ("Schrodinger 1926a,b", "s1 s2", None),
    ]
