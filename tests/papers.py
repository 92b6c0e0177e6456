"""Small papers written on the spot, and a look at a store's whole graph."""

import json

from mathkb.model import LabelledGraph

FORMULAS = ["F=-kx", "F=ma", r"m\ddot{x}+kx=0", r"\omega=\sqrt{k/m}", r"x=A\cos(\omega t)", r"T=2\pi/\omega"]
GAS = {"formulas": ["pV=nRT", "U=3nRT/2"], "title": "An ideal gas", "intro": "A gas fills a vessel of volume $V$."}


def latexml(formulas=FORMULAS, title="A spring", intro="A block hangs from a spring, where $m$ is the mass."):
    """A LaTeXML page in which each equation from the third on is introduced as following from the one before."""
    prose = "".join(f'<math alttext="{part}"></math>' if odd % 2 else part for odd, part in enumerate(intro.split("$")))
    body = f'<div class="ltx_para"><p class="ltx_p">{prose}</p></div>'
    for number, formula in enumerate(formulas, 1):
        lead = f"From Eq. ({number - 1}) we get" if number > 2 else "We take"
        body += (
            f'<div class="ltx_para"><p class="ltx_p">{lead}</p><table id="S1.E{number}" class="ltx_equation">'
            f'<tbody><tr class="ltx_equation ltx_eqn_row"><td class="ltx_eqn_cell">'
            f'<math alttext="{formula}." display="block"></math></td><td class="ltx_eqn_cell ltx_eqn_eqno">'
            f'<span class="ltx_tag ltx_tag_equation">({number})</span></td></tr></tbody></table></div>'
        )
    heading = f'<h1 class="ltx_title ltx_title_document">{title}</h1>'
    return f'<!DOCTYPE html><html><body><article class="ltx_document">{heading}{body}</article></body></html>'


def write(path, text=None, **parts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(latexml(**parts) if text is None else text, encoding="utf-8")
    return path


def gold(article, edges, labelled=6, key=None):
    """A gold graph over the first equations, from pairs of printed numbers."""
    anchors = tuple(f"S1.E{number}" for number in range(1, labelled + 1))
    pairs = tuple((f"S1.E{premise}", f"S1.E{result}") for premise, result in edges)
    return LabelledGraph(article, anchors, pairs, key_equation=key and f"S1.E{key}")


def believed(kb, article="spring"):
    """DERIVED_FROM as the server holds it: (premise, result) numbers → kind."""
    rows = kb.query(
        "MATCH (r:Equation {article: $a})-[d:DERIVED_FROM]->(p) RETURN p.number AS p, r.number AS r, d.kind AS kind",
        {"a": article},
    ).rows
    edges = {(int(row["p"]), int(row["r"])): row["kind"] for row in rows}
    assert len(edges) == len(rows)
    return edges


def snapshot(kb, skip=None):
    """Every public node and edge with its properties, as sorted text."""
    nodes = kb.query(
        "MATCH (n) WHERE NOT labels(n)[0] STARTS WITH 'MathKB' RETURN labels(n)[0] AS l, properties(n) AS p"
    )
    edges = kb.query(
        "MATCH (a)-[r]->(b) "
        "RETURN coalesce(a.qid, a.id) AS a, type(r) AS t, coalesce(b.qid, b.id) AS b, properties(r) AS p"
    )
    rows = (
        row | {"p": {name: value for name, value in row["p"].items() if name[0] != "_" and value is not None}}
        for row in (*nodes.rows, *edges.rows)
        if row.get("l", "") != skip
    )
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def latex(*parts, title="A spring"):
    """A LaTeX paper. A pair is a lead and its equation, and a string stands as it is."""
    body = (p if isinstance(p, str) else f"{p[0]}\n\\begin{{equation}}{p[1]}\\end{{equation}}" for p in parts)
    front = f"\\documentclass{{article}}\\title{{{title}}}\\begin{{document}}\\maketitle\n"
    return front + "\n".join(body) + "\n\\end{document}\n"


def cypher(kb, statement, **parameters):
    """Runs a statement that may write, as a user does in their own Neo4j."""
    return kb.store.connection.writing(lambda run: run(statement, parameters))
