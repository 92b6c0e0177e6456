// The equations and statements that rest on a result, nearest first.
// $article = "spring"
// $equation = "1"
<<consequences>> AND depth > 0
RETURN <<result-columns>>, depth
ORDER BY depth, article <> $article, article, type <> 'equation', other.position
