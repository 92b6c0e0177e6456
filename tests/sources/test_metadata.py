import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.errors import InputError
from mathkb.ingest import Failure, metadata, sources_from_bytes
from mathkb.ingest.categories import arxiv_categories, msc_codes
from mathkb.ingest.metadata import read_metadata
from mathkb.model import Category, Metadata
from tests.shared import shared
from tests.sources.samples import write

CATEGORIES = (Category("arxiv", "math.AP"), Category("arxiv", "math-ph"), Category("msc", "35Q55"))
RECORD = Metadata("0704.0010", title="Schrödinger, again", categories=CATEGORIES)


@pytest.mark.parametrize(
    "text",
    [
        'id,title,categories,msc\n0704.0010,"Schrödinger, again",math.AP math-ph,35Q55\n',
        "sep=;\r\nID;Title;Categories;MSC\r\n704,001;Schrödinger, again;math.AP, math.MP;35q55\r\n;;;\r\n",
        "My papers\t\t\n\n\tMSC codes\tarXiv ID \tCategory\tTitle\n"
        "\t35Q55\t704.001\tMATH.ap|math-ph\tSchrödinger, again",
        'no, "arxiv_id", title, primary_category, categories, msc-class\r'
        "1, arXiv:0704.0010, \"Schrödinger, again\", math.AP, \"['math-ph', 'math.AP']\", 35Q55 (Primary)\r",
        '{"id": 704.001, "title": "Schrödinger, again", "categories": ["math.AP", "math-ph"], "msc": ["35Q55"]}\n\n',
        '[\n{"ID": "0704.0010", "title": "Schrödinger,\\n again", "categories": "math.AP math-ph", "msc": "35Q55"}\n]',
    ],
    ids=["csv", "european", "tsv", "pandas", "jsonl", "json"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(tmp_path, text, encoding):
    data = text.encode(encoding)
    write(tmp_path, {"records.csv": data, "records.txt.gz": gzip.compress(data)})
    assert read_metadata(tmp_path / "records.csv") == read_metadata(tmp_path / "records.txt.gz") == [RECORD]
    assert list(sources_from_bytes("records.txt", data)) == [RECORD]


@given(st.integers(8, 30), st.integers(1, 12), st.integers(1, 99_999))
def test_an_id_survives_being_taken_for_a_number(year, month, serial):
    article = f"{year:02}{month:02}." + (f"{serial:05}" if year >= 15 else f"{serial % 9999 + 1:04}")
    spellings = [repr(float(article)), f"{float(article):.15f}", f"{float(article):,}", f'="{article}"', f"'{article}"]
    table = "id;categories\n" + "".join(f"{spelling};hep-th\n" for spelling in spellings)
    assert {record.id for record in sources_from_bytes("a.csv", table.encode())} == {article}


@pytest.mark.parametrize(
    "date", ["2007-04-02", "02/04/2007", "4/2/07 13:05", "02.04.2007", "2007/04/02", "2-Apr-2007", "39174"]
)
def test_a_date_survives_a_spreadsheet(date):
    (record,) = sources_from_bytes("a.csv", f"```\nid,date,msc\n# checked\n0704.0010,{date},N/A\n```\n".encode())
    assert record == Metadata("0704.0010", date="2007-04-02")


def test_a_line_of_the_kaggle_snapshot():
    line = {
        "id": "alg-geom/9201001",
        "authors": "A. One and B. Two Jr",
        "comments": "12 pages; MSC 14J60, 14-02",
        "doi": "10.1000/x",
        "journal-ref": "Math. Ann. 1 (1992) 2",
        "categories": "alg-geom math.AG",
        "license": None,
        "versions": [
            {"version": "v1", "created": "Mon, 20 Jan 1992 19:18:42 GMT"},
            {"version": "v2", "created": "Tue, 4 Feb 1992 20:10:27 GMT"},
        ],
        "update_date": "2008-11-26",
        "authors_parsed": [["One", "A.", ""], ["Two", "B.", "Jr"]],
    }
    categories = (Category("arxiv", "math.AG"), Category("msc", "14J60"), Category("msc", "14-02"))
    published = {"date": "1992-01-20", "doi": "10.1000/x", "journal_ref": "Math. Ann. 1 (1992) 2"}
    assert list(sources_from_bytes("snapshot.json", json.dumps(line).encode())) == [
        Metadata("alg-geom/9201001", 2, authors=("A. One", "B. Two Jr"), categories=categories, **published)
    ]


def test_a_file_longer_than_a_block_loses_no_record(monkeypatch):
    monkeypatch.setattr(metadata, "_BLOCK_BYTES", 50)
    table = "id,title\n" + "".join(f'p{n},"é\u2028\n{n}"\n' for n in range(40))
    assert [record.title for record in sources_from_bytes("a.csv", table.encode())] == [f"é {n}" for n in range(40)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.jsonl", '{"id": "a"}\n{"id": \n{"id": "b"}\n', "line 2 is not a JSON object"),
        ("a.csv", "Papers\nid,title\na,A\n,B\nb,C\n", "line 4: the record has no id"),
        ("a.csv", "id,categories\na,hep-th\nc,hep-th,gr-qc\nb,hep-th\n", "line 3 has more cells"),
        ("a.csv", "id,date\na,13/01/2020\nc,01/02/2020\nb,\n", "may be 2020-01-02 or 2020-02-01"),
        ("a.csv", "id,categories\na,hep-th\nc,mth.AP\nb,hep-th\n", "line 3: 'mth.AP'"),
    ],
)
def test_a_bad_record_is_reported_and_the_rest_are_read(name, text, cause):
    first, bad, last = sources_from_bytes(name, text.encode())
    assert (first.id, last.id) == ("a", "b")
    assert cause in bad.message


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "name,price\ntea,2\n", "no header row"),
        ("a.csv", "id,title\n", "no records"),
        ("a.csv", 'id,title\na,"A\nb,B\n', "quotes"),
        ("a.tsv", 'id\ttitle\na\t"A\nb\tB\n', "quotes"),
        ("a.json", '[{"Article ID": "a", "Adjacency List": {}}]', "import-edges"),
        ("a.xml", '<OAI-PMH><error code="badArgument">Bad date</error></OAI-PMH>', "Bad date"),
        ("a.xml", "<feed><entry>", "cut short"),
    ],
)
def test_a_bad_file_is_refused(name, text, cause):
    (found,) = sources_from_bytes(name, text.encode())
    assert isinstance(found, Failure)
    assert cause in found.message


def test_a_feed_loads_no_entity(tmp_path):
    secret = write(tmp_path, {"secret": b"secret"}) / "secret"
    entry = "<entry><id>0704.0001</id><title>&x;</title></entry>"
    feed = f'<!DOCTYPE feed [<!ENTITY x SYSTEM "{secret}">]><feed>{entry}</feed>'
    (record,) = sources_from_bytes("feed.xml", feed.encode())
    assert "secret" not in record.title


def test_categories_and_codes_have_one_spelling():
    assert arxiv_categories("math.IT cs.IT; chao-dyn, Cond-Mat.Str-El I.2.7") == ["cs.IT", "nlin.CD", "cond-mat.str-el"]
    assert arxiv_categories("High Energy Physics - Theory (hep-th); Optics (physics.optics)") == [
        "hep-th",
        "physics.optics",
    ]
    assert msc_codes("Primary 05CXX, 14-xx; 35 q55 35q55, 13F, 11-04 (2010-01-02)") == [
        "05Cxx",
        "14-XX",
        "35Q55",
        "13Fxx",
        "11-04",
    ]


def test_recorded_replies_of_arxiv():
    replies = shared("corpus/formats")
    (atom,) = read_metadata(replies / "atom/one-entry-math.xml")
    assert (atom.id, atom.version, atom.date, len(atom.authors)) == ("1605.08386", 1, "2016-05-26", 2)
    (oai,) = read_metadata(replies / "oai-pmh/single-record.xml")
    assert (
        " ".join(found.code for found in oai.categories) == "math.AP hep-th math-ph math.DG nlin.SI 37K05 37K10 53D10"
    )
    assert oai.licence == "http://arxiv.org/licenses/nonexclusive-distrib/1.0/"
    raw = read_metadata(replies / "oai-pmh/listrecords-arXivRaw-resumption.xml")
    assert (len(raw), raw[1].version, raw[1].date, len(raw[1].authors)) == (1000, 4, "2008-01-23", 3)
    with pytest.raises(InputError, match=r"error\.xml: .*incorrect id format"):
        read_metadata(replies / "atom/error.xml")


ZOTERO = """Key,Item Type,Publication Year,Author,Title,DOI,Url,Date,Extra,File Attachments,Automatic Tags
A,journalArticle,2008,"Writer, Ann; Other, Bo",Tanks,10.1000/a,https://arxiv.org/abs/0704.0010v2,2008-03,,,\
Mathematics - Number Theory; 11A41
B,journalArticle,1999,"Third, Cy",Pipes,10.1000/b,https://journal.example/b,,"arXiv: hep-th/9901001 [hep-th, math]",,
C,preprint,2023,,Taps,,,2023-03-14,"arXiv:2303.08043 [stat, cs]",,\
Computer Science - Machine Learning; Statistics - Machine Learning
D,book,1738,"Bernoulli, Daniel",Flows,,,,,,
E,thesis,2001,,Valves,,,,,C:\\papers\\valves.pdf,
F,journalArticle,,,Weirs,10.1000/F,https://journal.example/f,,,,
"""


def test_a_zotero_export(tmp_path):
    records = read_metadata(write(tmp_path, {"library.csv": ZOTERO.encode("utf-8-sig")}) / "library.csv")
    assert [(one.id, one.date, one.authors, [found.code for found in one.categories]) for one in records] == [
        ("0704.0010", "2008-03", ("Ann Writer", "Bo Other"), ["math.NT", "11A41"]),
        ("hep-th/9901001", "1999", ("Cy Third",), ["hep-th"]),
        ("2303.08043", "2023-03-14", (), ["stat.ML", "cs.LG"]),
        ("valves", "2001", (), []),
        ("10.1000/f", None, (), []),
    ]


def test_csl_json():
    item = {
        "id": "writer2007",
        "title": "Tanks",
        "DOI": "10.1000/a",
        "number": "arXiv:0704.0010",
        "author": [{"family": "Berg", "given": "Ann", "non-dropping-particle": "van den"}, {"literal": "The Team"}],
        "issued": {"date-parts": [["2007", 4]]},
    }
    assert list(sources_from_bytes("library.json", json.dumps([item]).encode())) == [
        Metadata("0704.0010", title="Tanks", authors=("Ann van den Berg", "The Team"), date="2007-04", doi="10.1000/a")
    ]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Writer, Ann", "Ann Writer"),
        ("van den Berg, Ann Marie", "Ann Marie van den Berg"),
        ("García Márquez, Gabriel", "Gabriel García Márquez"),
        ("Writer, Ann, Jr.; Other, Bo", "Ann Writer Jr.|Bo Other"),
        ("Writer, Jr., Ann and Other, Bo and others", "Ann Writer Jr.|Bo Other"),
        ("Writer, A. B., Other, B.-C., & Third, C.", "A. B. Writer|B.-C. Other|C. Third"),
        ("Writer, Ann, Other, Bo", "Ann Writer|Bo Other"),
        ("Ann Writer, Bo Other", "Ann Writer|Bo Other"),
        ("A. Writer (Basel), B. Other, Jr., and Cy Third", "A. Writer|B. Other, Jr.|Cy Third"),
        ("A.Writer, B.Other", "A.Writer|B.Other"),
        ("Writer AB, Other C", "Writer AB|Other C"),
        ("['Writer, Ann', \"Bo O'Other\"]", "Ann Writer|Bo O'Other"),
        (
            ["Writer, Ann", "Bo Other, Jr.", {"name": {"given": "Cy", "family": "Third"}}],
            "Ann Writer|Bo Other, Jr.|Cy Third",
        ),
    ],
)
def test_authors(typed, expected):
    (record,) = sources_from_bytes("a.jsonl", json.dumps({"id": "a", "authors": typed}).encode())
    assert "|".join(record.authors) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((month, "2020-03") for month in ("March 2020", "Mar. 2020", "2020-3", "2020/03", "03/2020", "2020 Mar")),
        *((month, "2020-03") for month in ("2020-03-00", "Mar-20", "March, 2020")),
        *((year, "2020") for year in ("2020", "2020.0", "Spring 2020", "2020-00-00")),
        ("4-Mar-20", "2020-03-04"),
        ("forthcoming", None),
    ],
)
def test_a_date_keeps_what_it_states(typed, expected):
    (record,) = sources_from_bytes("a.jsonl", json.dumps({"id": "a", "date": typed}).encode())
    assert record.date == expected


@pytest.mark.parametrize(("created", "expected"), [("2023-12-31", "2023-12-31"), ("2026-02-03", "2024-01")])
def test_the_date_of_a_later_version_is_not_the_papers(created, expected):
    reply = f"<OAI-PMH><arXiv><id>2401.00001</id><created>{created}</created></arXiv></OAI-PMH>"
    assert [record.date for record in sources_from_bytes("a.xml", reply.encode())] == [expected]


def test_html_in_a_title():
    (record,) = sources_from_bytes("a.csv", b"id,title\na,<i>Tanks</i> &amp; pipes with a<b and c>d")
    assert record.title == "Tanks & pipes with a<b and c>d"
