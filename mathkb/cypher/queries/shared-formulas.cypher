// The equations of other articles that are believably the same formula as one of this article's, in any notation.
// $article = "spring"
MATCH (ours:Equation {article: $article, _mathkb: true}) WHERE ours._needs IS NOT NULL
MATCH (theirs:Equation {fingerprint: ours.fingerprint, _mathkb: true})
WHERE theirs.article <> $article AND theirs._needs IS NOT NULL
WITH ours, theirs, size([mark IN ours._marks WHERE mark IN theirs._marks])
                   - size([mark IN ours._offsets WHERE mark IN theirs._offsets]) AS shared
WHERE shared >= ours._needs AND shared >= theirs._needs
RETURN ours.number AS number, ours.latex AS latex, theirs.article AS other_article, theirs.number AS other_number,
       theirs.latex AS other_latex
ORDER BY ours.position, other_article, theirs.position
LIMIT 100
