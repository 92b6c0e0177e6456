// The equations and statements that a result rests on, nearest first.
// $article = "spring"
// $equation = "7"
<<premises>> AND depth > 0
RETURN <<result-columns>>, depth
ORDER BY depth, article <> $article, article, type <> 'equation', other.position
