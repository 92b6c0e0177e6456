// Some equations.
UNWIND $ids AS id MATCH (equation:Equation {id: id, _mathkb: true}) RETURN RESULT(equation) AS result
