// The equation or statement that a walk starts from.
MATCH (start:Equation|Statement {article: $article, _mathkb: true}) WHERE toString($equation) IN start._names
