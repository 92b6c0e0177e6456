// What a named query shows of a result.
other.article AS article, other.anchor AS anchor, other.number AS number,
       CASE WHEN other:Statement THEN other.text ELSE other.latex END AS latex,
       CASE WHEN other:Statement THEN other.kind ELSE 'equation' END AS type
