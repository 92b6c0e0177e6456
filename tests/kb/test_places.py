"""The names of results that have no printed number."""

from mathkb import KnowledgeBase
from tests.papers import write

PAPER = r"""\documentclass{article}\newtheorem{lemma}{Lemma}\newtheorem*{remark}{Remark}\begin{document}
\section*{Overview} First \[a=1\]
\section{Bounds} We have \[b=2\] and \[c=3\] and \begin{equation}d=4\end{equation} and so \[e=d+1\]
\begin{lemma} It holds that \[f=5\] \end{lemma}
\begin{proof} Note that \begin{align*} g&=6\\ h&=7\end{align*} \end{proof}
Finally \[i=8\]
\begin{remark} One thing. \end{remark} \begin{remark} Another, \[j=9\] \end{remark}
\end{document}"""


def test_an_unnumbered_result_is_named_by_where_it_stands(embedded_db, tmp_path):
    with KnowledgeBase(embedded_db) as kb:
        kb.ingest(write(tmp_path / "p.tex", PAPER), extractor="brute-force")
        paper = kb.paper("p")
        assert [result.name for result in paper.in_reading_order()] == [
            "display 1 in “Overview”",
            "display 1 in §1",
            "display 2 in §1",
            "(1)",
            "display 1 after (1)",
            "Lemma 1",
            "display 1 in Lemma 1",
            "display 1.1 in proof of Lemma 1",
            "display 1.2 in proof of Lemma 1",
            "display 1 after Lemma 1",
            "Remark after Lemma 1",
            "Remark after Lemma 1, no. 2",
            "display 1 in Remark after Lemma 1, no. 2",
        ]
        for result in paper.by_anchor.values():
            assert paper.result(result.name) == paper.result(result.anchor) == result
            assert kb.ancestors("p", result.name).start == result
