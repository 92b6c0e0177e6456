// The pairs of a citing and a cited article, those first in which most results of the one rest on the other.
MATCH (citing:Article {_mathkb: true})-[:CITES]->(cited:Article {_mathkb: true})
<<link-weights>>
