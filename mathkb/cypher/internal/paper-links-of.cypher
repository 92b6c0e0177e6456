// The same pairs, where one of the two is a given article.
MATCH (:Article {id: $article, _mathkb: true})-[edge:CITES]-(:Article {_mathkb: true})
WITH startNode(edge) AS citing, endNode(edge) AS cited
<<link-weights>>
