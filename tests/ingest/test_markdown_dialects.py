"""MyST, Quarto, bookdown, Obsidian, pandoc, Mathpix and notebooks."""

import json

import pytest

from mathkb import ingest
from mathkb.errors import InputError
from mathkb.ingest import markdown
from tests.ingest.pages import citations, equations, maths, proofs, references, sentences, source, statements


def read(text, name="notes.md"):
    return markdown.read(source(text, name))


def folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(exist_ok=True)
        (path / name).write_text(text)
    return [ingest.read(found) for found in ingest.find_sources([path])]


@pytest.mark.parametrize(
    ("opening", "closing", "name"),
    [
        ("```{note}", "```", "a.md"),
        ("````{admonition} Mind `this`\n:class: tip\n```python\nx = '$$y=1$$'\n```", "````", "a.md"),
        ("~~~{dropdown} More\n---\nopen: true\n---", "~~~", "a.md"),
        ("::::{tab-set}\n:::{tab-item} One", ":::\n::::", "a.md"),
        ('::: {.callout-note collapse="true"}', ":::", "a.qmd"),
        ("::: warning", ":::", "a.md"),
        ("```{=latex}\n% $$y=1$$\n\\newpage", "```", "a.qmd"),
        ("```{raw} latex", "```", "a.md"),
        ("```{block2, type='rmdnote'}", "```", "a.Rmd"),
        ("```{lemma, echo=TRUE}", "```", "a.Rmd"),
        ("```ad-note\ntitle: Mind", "```", "a.md"),
        ("{{< math >}}", "{{< /math >}}", "a.md"),
        ('<div class="box">', "</div>", "a.md"),
    ],
)
def test_a_printed_block_keeps_its_equations(opening, closing, name):
    article = read(f"First.\n\n{opening}\n\\begin{{equation}}a=b\\end{{equation}}\n{closing}\n\nLast $z$.", name)
    assert (equations(article), maths(article), article.warnings) == ([("1", "a=b")], ["z"], ())
    assert not set("`:{}<%\\") & set("".join(sentences(article)))


@pytest.mark.parametrize(
    ("unprinted", "name"),
    [
        ("%% old: $$y=1$$ %%", "a.md"),
        ("%%\n\n$$\ny=1\n$$\n\n```\n%%", "a.md"),
        ("% $$y=1$$", "a.md"),
        ("(target)=\n% was $y$", "a.md"),
        ("~~$$y=1$$~~ {--$y$--} <del>$y$</del>", "a.md"),
        ("[//]: # ($$y=1$$)", "a.md"),
        ("{% comment %}\n$$y=1$$\n{% endcomment %}", "a.md"),
        ("\\iffalse $$y=1$$ \\fi", "a.md"),
        ("<script>MathJax = {display: [['$$', '$$']], inline: [['$', '$']]}</script>", "a.md"),
        ("Rated $$ or $$$, from $$-$$$$; cheap ($$) or dear ($$).", "a.md"),
        ("    $ echo $$ y=1 $$\n    d$y <- d$x", "a.md"),
        ("Run `echo\n$$ y=1 $$` once.", "a.md"),
        ("```{code-cell} ipython3\nprint('$$y=1$$')\n```", "a.md"),
        (":::{code} tex\n$$y=1$$\n:::", "a.md"),
        ("```latex\n$$y=1$$\n```", "a.md"),
        ("```{r plot, fig.cap='$y$'}\nd$y <- d$x\n```", "a.Rmd"),
        ("```{haskell}\nf $y$ x\n```", "a.qmd"),
        ("::: {.content-hidden}\n::: {#thm-x}\n$$y=1$$ {#eq-y}\n:::\n:::", "a.qmd"),
        ('::: {.content-visible when-profile="draft"}\n$$y=1$$\n:::', "a.qmd"),
        ('<div style="display: none">\n$$y=1$$\n</div>', "a.md"),
    ],
)
def test_what_is_not_printed_maths_is_no_equation(unprinted, name):
    article = read(f"First.\n\n{unprinted}\n\nLast\n\\begin{{equation}}a=b\\end{{equation}}", name)
    assert (equations(article), maths(article), article.statements, article.warnings) == ([("1", "a=b")], [], (), ())


@pytest.mark.parametrize(
    ("front", "expected"), [("", "h"), ("format: pdf", "p"), ("format:\n  html: {}\n  pdf: {}", "h")]
)
def test_conditional_content_is_read_for_one_format(front, expected):
    article = read(
        f'---\ntitle: T\n{front}\n---\n::: {{.content-visible when-format="html"}}\n$$h=1$$ {{#eq-a}}\n:::\n\n'
        '::: {.content-hidden unless-format="latex"}\n$$p=1$$ {#eq-a}\n:::\n\n'
        'So [$h$]{.content-visible when-format="html"}[$p$]{.content-visible when-format="pdf"}.',
        "a.qmd",
    )
    assert (equations(article), maths(article)) == ([("1", f"{expected}=1")], [expected])


@pytest.mark.parametrize(
    "labelled",
    [
        "```{math}\n:label: eq:a\n\na=b\n```",
        "```{math}\n---\nlabel: eq:a\n---\na=b\n```",
        "```{math} a=b\n:name: eq:a\n```",
        ":::{math}\n:label: eq:a\n:nowrap:\n\\begin{equation}a=b\\end{equation}\n:::",
        "$$\na=b\n$$ (eq:a)",
        "$$\na=b %% why\n$$ (eq:a)",
        "```{eval-rst}\n.. math::\n   :label: eq:a\n\n   a=b\n```",
        "$$a=b$${#eq:a}",
        "$$a=b$$\n{#eq:a .wide}",
        "\\begin{equation}a=b (\\#eq:a)\\end{equation}",
        "(eq:a)=\n\\begin{equation}a=b\\end{equation}",
        '<a id="eq:a"></a>\n$$a=b\\tag{1}$$',
    ],
)
def test_the_ways_to_label_an_equation(labelled):
    article = read(f"We have\n\n{labelled}\n\nand so \\eqref{{eq:a}}.")
    assert (equations(article), references(article), article.warnings) == ([("1", "a=b")], [("(1)", ("E1",))], ())


@pytest.mark.parametrize(
    ("link", "printed"),
    [
        ("{eq}`eq-a`", "(1)"),
        ("{numref}`Eq. %s <eq-a>`", "Eq. (1)"),
        ("[](#eq-a)", "(1)"),
        ("[Equation {number}](#eq-a)", "Equation (1)"),
        ("[the first](#eq-a)", "(1)"),
        ("<project:#eq-a>", "(1)"),
        ("@Eq-a", "(1)"),
        ("[-@eq-a]", "(1)"),
        ("[Eq. @eq-a]", "Eq. (1)"),
        ("{@eq-a}", "(1)"),
        ("(@eq-a)", "(1)"),
        ("\\@ref(eq-a)", "(1)"),
        ("$(\\ref{eq-a})$", "(1)"),
        ("\\hyperref[eq-a]{this}", "(1)"),
        ('[\\[eq-a\\]](#eq-a){reference-type="eqref"\nreference="eq-a"}', "(1)"),
        ('<a href="#eq-a" data-reference-type="eqref"\ndata-reference="eq-a">[eq-a]</a>', "(1)"),
        ("[[notes#^eq-a|the first]]", "(1)"),
    ],
)
def test_the_ways_to_refer_to_an_equation(link, printed):
    article = read(f"$$a=b$$ {{#eq-a}}\n\nAlso $$c=d$$ {{#eq-c}}\n\nBy {link} all holds.")
    assert (sentences(article)[-1], references(article)) == (f"By {printed} all holds.", [("(1)", ("E1",))])


def test_links_to_several_equations_and_to_other_things():
    article = read(
        "$$a=b$$ {#eq:a}\n\nAlso $$c=d$$ {#eq:c}\n\n### 2 Plots {#sec-plots}\n\n"
        "By [@eq:a; @eq:c], @fig-tank, [step (2)](#sec-plots), [[Other#^eq:a]] and @someone at a@b.org."
    )
    assert [anchors for _, anchors in references(article)][:2] == [("E1",), ("E2",)]
    assert sentences(article)[-1].endswith("Figure “tank”, step (2), Other and @someone at a@b.org.")
    assert (article.sections[-1].title, article.warnings) == ("Plots", ())


def test_an_obsidian_block_id_names_an_equation_without_numbering_it():
    article = read("> [!note]- Mind\n> $$\n> a=b\n> $$\n\nAnd\n$$\nc=d\n$$\n^wet\n\nBy [[#^wet]].")
    assert (equations(article), references(article)) == ([(None, "a=b"), (None, "c=d")], [("(wet)", ("Ex2",))])


def test_pandocs_example_lists_number_equations():
    article = read("(@) $$a=b$$\n\nAnd\n\n(@wet) $$c=d$$\n\nBy (@wet).")
    assert (equations(article), references(article)) == ([("1", "a=b"), ("2", "c=d")], [("(2)", ("E2",))])


def test_one_label_numbers_all_the_lines_of_a_directive():
    article = read("```{math}\n:label: both\na = b\n\nc &= d \\\\\n&= e\n```\n\nAnd $$f=g$$ (next)")
    assert equations(article) == [("1", "a = b,\\quad c= d= e"), ("2", "f=g")]


@pytest.mark.parametrize("front", ["output: bookdown::gitbook", "crossref:\n  chapters: true"])
def test_numbers_by_chapter(front):
    chapter = "::: {.lemma}\nSo \\begin{equation}a=b\\end{equation}\n:::\n\n"
    article = read(f"---\ntitle: T\n{front}\n---\n# Preface {{-}}\n\n# One\n\n{chapter}# Two\n\n{chapter}", "a.Rmd")
    assert [found.number for found in (*article.equations, *article.statements)] == ["1.1", "2.1", "1.1", "2.1"]


@pytest.mark.parametrize(
    ("statement", "proof", "link", "name"),
    [
        ("```{prf:lemma} Outflow\n:label: out\nTEXT\n```", "```{prf:proof}\nTEXT\n```", "{prf:ref}`out`", "a.md"),
        ("(out)=\n:::{prf:lemma} Outflow\nTEXT\n:::", ":::{prf:proof}\nTEXT\n:::", "[](#out)", "a.md"),
        ("::: {#lem-out}\n\n## Outflow\n\nTEXT\n:::", "::: proof\nTEXT\n:::", "@lem-out", "a.qmd"),
        ('::: {.lemma #out name="Outflow"}\nTEXT\n:::', "::: {.proof}\nTEXT\n:::", "Lemma \\@ref(lem:out)", "a.Rmd"),
        ("```{lemma, out, name='Outflow'}\nTEXT\n```", "```{proof}\nTEXT\n```", "Lemma \\@ref(lem:out)", "a.Rmd"),
        ("> [!lemma] Lemma 1 (Outflow)\n> TEXT\n\n^out", "> [!proof]-\n> TEXT", "[[#^out]]", "a.md"),
        (
            "::: {#out .lm}\n**Lemma 1** (Outflow). *TEXT*\n:::",
            "::: proof\n*Proof.* TEXT ◻\n:::",
            "Lemma [1](#out)",
            "a.md",
        ),
        (
            '<div id="out" class="lm">\n\n**Lemma 1** (Outflow). TEXT\n\n</div>',
            "*Proof.* TEXT ∎",
            "\\cref{out}",
            "a.md",
        ),
        (
            "\\begin{lemma}[Outflow]\\label{out}TEXT\\end{lemma}",
            "\\begin{proof}TEXT\\end{proof}",
            "\\cref{out}",
            "a.mmd",
        ),
    ],
)
def test_statements_and_proofs(statement, proof, link, name):
    parts = (statement.replace("TEXT", "Tanks drain."), proof.replace("TEXT", "By gravity."), f"We used {link}.")
    article = read("\n\n".join(parts), name)
    assert (statements(article), proofs(article)) == ([("lemma", "1", "Outflow", "Tanks drain.")], [["By gravity."]])
    assert (sentences(article)[-1], article.warnings) == ("We used Lemma 1.", ())


def test_a_deferred_proof_and_shared_counters():
    article = read(
        "\\newtheorem{satz}{Theorem}[section]\n\\newtheorem{hilf}[satz]{Lemma}\n\n\\section{Flow}\n"
        "\\begin{satz}\\label{main}Tanks drain.\\end{satz}\n\\begin{hilf}Water falls.\\end{hilf}\n"
        "\\begin{proof}[Proof of Theorem~\\ref{main}]Wait.\\end{proof}"
    )
    assert [found[:2] for found in statements(article)] == [("theorem", "1.1"), ("lemma", "1.2")]
    assert proofs(article) == [["Wait."], []]


@pytest.mark.parametrize(
    "definitions",
    [
        "---\nmath:\n  '\\sq': '#1^2'\n---",
        "---\nheader-includes: |\n  ```{=latex}\n  \\newcommand{\\sq}[1]{#1^2} % square\n  ```\n---",
        "---\nformat:\n  pdf:\n    include-in-header:\n      - text: \\newcommand{\\sq}[1]{#1^2}\n---",
        "\\newcommand{\\sq}[1]\n{#1^2}",
        "::: {.content-hidden}\n$$\n\\def\\sq#1{#1^2}\n$$\n:::",
        "`\\newcommand{\\sq}[1]{#1^2}`{=latex}",
    ],
)
def test_the_places_that_define_a_macro(definitions):
    article = read(f"{definitions}\n\nSo $$y=\\sq{{x}}$$")
    assert (equations(article), sentences(article)) == ([(None, "y=x^2")], ["So [Ex1]"])


@pytest.mark.parametrize(
    ("name", "include", "part"),
    [
        ("paper.qmd", "{{< include _part.qmd >}}", "_part.qmd"),
        ("paper.qmd", '{{< include "parts/flow.qmd" >}}', "parts/flow.qmd"),
        ("paper.md", "```{include} flow.md\n```", "flow.md"),
        ("paper.Rmd", "```{r, child=c('a.Rmd')}\n```", "a.Rmd"),
        ("paper.Rmd", "```{r}\n#| child: a.Rmd\n```", "a.Rmd"),
        ("paper.md", "\\input{flow}", "flow.tex"),
    ],
)
def test_an_included_file_is_part_of_its_paper(tmp_path, name, include, part):
    display = "\\begin{{equation}}{}\\end{{equation}}".format
    text = f"---\ninclude-in-header: macros.tex\n---\nFirst {display('a=1')}\n\n{include}\n\nLast {display('c=3')}"
    files = {name: text, part: "Next " + display(r"b=\two"), "macros.tex": r"\newcommand{\two}{2}"}
    (article,) = folder(tmp_path, files)
    assert (equations(article), article.warnings) == ([("1", "a=1"), ("2", "b=2"), ("3", "c=3")], ())
    assert ingest.read_file(tmp_path / name) == article


def test_a_projects_macros_and_an_embedded_note(tmp_path):
    files = {
        "myst.yml": "project:\n  math:\n    '\\two': '2'",
        "a.md": "So ![[b]] ![[plot.png]]",
        "b.md": "$$b=\\two$$",
    }
    assert [equations(article) for article in folder(tmp_path, files)] == [[(None, "b=2")]] * 2


def test_includes_stay_in_the_folder_and_end(tmp_path):
    (tmp_path / "outside.md").write_text("$$s=1$$")
    (tmp_path / "in").mkdir()
    files = {"a.qmd": "Text {{< include ../outside.md >}} {{< include b.qmd >}}", "b.qmd": "{{< include a.qmd >}}"}
    article, *_ = folder(tmp_path / "in", files)
    assert (article.equations, article.missing_files) == ((), ("../outside.md",))
    assert "includes itself" in article.warnings[1]


def test_includes_that_multiply_are_refused(tmp_path):
    files = {f"_{n}.qmd": f"{{{{< include _{n + 1}.qmd >}}}}" * 9 for n in range(12)}
    with pytest.raises(InputError, match="MB"):
        folder(tmp_path, files | {"a.qmd": "{{< include _0.qmd >}}", "_12.qmd": "x"})


def test_mathpix():
    article = read(
        "\\title{\nOn \\(h\\) in tanks\n}\n\n\\author{\nAnn Writer \\({ }^{1}\\), Bo Other \\\\ Some University\n}\n\n"
        "\\begin{abstract}\nWe drain.\n\\end{abstract}\n\n\\section*{2. Flow}\n\n"
        "\\textbf{Lemma 3.} Water falls.\\footnotetext{Mostly.}\n\n"
        "\\begin{table}[h]\n\\captionsetup{labelformat=empty}\n\\caption{Symbols}\n\\begin{tabular}[t]{|l|p{2cm}|}\n"
        "\\hline \\(A\\) & \\begin{tabular}{l} outlet \\\\ area \\end{tabular} \\\\\n"
        "\\hline\n\\end{tabular}\n\\end{table}\n\n"
        "\\begin{itemize}\n\\item[(a)] Wet.\n\\end{itemize}\n\n"
        "\\section*{References}\n[1] A. One, Flows, 1999.\n[2] B. Two, 2001.",
        "a.mmd",
    )
    assert (article.title, article.authors, article.abstract) == (
        "On $h$ in tanks",
        ("Ann Writer", "Bo Other"),
        "We drain.",
    )
    assert sentences(article)[1:] == ["Water falls.", "Mostly.", "Symbols", "$A$ │ outlet area", "(a) Wet."]
    assert (article.sections[0].number, article.statements[0].number) == ("2", "3")
    assert [entry.label for entry in article.bibliography] == ["1", "2"]


def notebook(*cells, **metadata):
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=1)


def test_a_notebook(tmp_path):
    shown = {"output_type": "execute_result", "data": {"text/latex": ["$\\displaystyle c = d$"], "text/plain": "Eq"}}
    text = notebook(
        {"cell_type": "markdown", "source": ["We have\n", "\\begin{equation}a=b\\end{equation}"]},
        {"cell_type": "code", "source": "title('$$y=1$$')", "outputs": [shown, {"output_type": "stream"}]},
        {"cell_type": "markdown", "source": "$$y=2$$", "metadata": {"tags": ["remove-cell"]}},
        title="Tanks",
        authors=[{"name": "Ann Writer"}],
    )
    (article,) = folder(tmp_path, {"a.ipynb": text, "plots.ipynb": notebook({"cell_type": "code", "source": "plot()"})})
    assert (article.title, article.authors) == ("Tanks", ("Ann Writer",))
    assert equations(article) == [("1", "a=b"), (None, "c = d")]
    with pytest.raises(InputError, match="cut short"):
        read(text[:-9], "a.ipynb")


BIB = "@article{euler, author={Euler, Leonhard}, title={On tanks}, year=1755}\n@book{unused, title={Pipes}}"


@pytest.mark.parametrize(
    ("cited", "printed", "locator"),
    [
        ("[see @euler, Theorem 2]", "(see Euler 1755, Theorem 2)", "Theorem 2"),
        ("@euler [p. 3]", "Euler (1755, p. 3)", "p. 3"),
        ("{cite:p}`euler`", "(Euler 1755)", None),
        ("\\citet[Eq.~(4)]{euler}", "Euler (1755, Eq. (4))", "Eq. (4)"),
    ],
)
def test_citations_name_the_entries_of_a_bib_file(tmp_path, cited, printed, locator):
    (article,) = folder(tmp_path, {"a.qmd": f"---\nbibliography: [refs.bib]\n---\nKnown {cited}.", "refs.bib": BIB})
    assert citations(article) == [(printed, ("euler",), locator)]
    assert [(entry.key, entry.title, entry.year) for entry in article.bibliography] == [("euler", "On tanks", 1755)]


def test_what_pandoc_makes_of_latex():
    article = read(
        "::: {#thm: wet .satz}\n**Theorem 1**. "
        "*So $$\\begin{equation}\\small a=b\\label{eq: a}\\end{equation}$$*\n:::\n\n"
        "*And\n``` math\n\\begin{align}c&=d\\\\e&=f\\end{align}\n```*\n\n"
        'by [\\[eq:\na\\]](#eq: a){reference-type="eqref" reference="eq: a"} and Theorem [1](#thm: wet).'
    )
    assert equations(article) == [("1", "a=b"), ("2", "c=d"), ("3", "e=f")]
    assert (references(article), article.statements[0].aliases[0]) == ([("(1)", ("E1",))], "thm: wet")


def test_an_align_between_dollars_is_otherwise_only_layout():
    assert equations(read("$$\\begin{align}c&=d\\\\&=e\\end{align}$$")) == [(None, "c=d=e")]


@pytest.mark.parametrize(("date", "expected"), [("March 2020", "2020-03"), ("2021", "2021"), ("today", None)])
def test_dates_and_names_in_front_matter(date, expected):
    article = read(f"---\nauthor: ['Writer, Ann^[Basel]', 'Bo Other, Cy Third']\ndate: {date}\n---\nText.")
    assert (article.date, article.authors, article.warnings) == (expected, ("Ann Writer", "Bo Other", "Cy Third"), ())


def test_myst_may_number_every_display():
    article = read(
        "---\nnumbering:\n  equation: true\n---\n$$a=b$$\n\nSo\n\n:::{math}\n:enumerated: false\nc=d\n:::\n\n"
        "So\n$$\ne=f\n$$ (Euler)\n\nby {eq}`Euler`."
    )
    assert ([number for number, _ in equations(article)], references(article)) == (["1", None, "2"], [("(2)", ("E2",))])
