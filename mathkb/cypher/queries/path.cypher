// The shortest chain of steps from a premise to a result.
// $article = "spring"
// $from = "1"
// $to = "7"
<<route>>
RETURN <<result-columns>>, depth
ORDER BY depth
