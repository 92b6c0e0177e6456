// Whether an article has a result of just this name.
<<start>>
RETURN start.id AS id
