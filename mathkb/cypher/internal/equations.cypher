// Some equations.
UNWIND $ids AS id MATCH (equation:Equation {id: id, _mathkb: true}) RETURN collect(RESULT(equation)) AS results
