"""Tokens → expression tree. Any tokens give a tree: what is not understood becomes a constant of its own name."""

from collections.abc import Sequence
from functools import lru_cache

from mathkb.formula import differentials
from mathkb.formula.commands import CLOSERS, DIGITS, FUNCTIONS, INTEGRALS, RELATIONS, commands
from mathkb.formula.notation import EXPECTATIONS, Notation, undotted
from mathkb.formula.symbols import Symbol
from mathkb.formula.tree import (
    CALL,
    DERIVATIVE,
    DIFFERENTIAL,
    GROUP,
    SYMBOL,
    Factors,
    Node,
    Sum,
    Term,
    alone,
    applied,
    as_term,
    derivative,
    is_operator,
    only_node,
    quotients_as_derivatives,
    raised,
    to_the,
)

NABLA, CURL, BOX = Node(r"\nabla"), Node("curl"), Node(r"\Box")
TIME, _X = Node(SYMBOL, name="t"), Node(SYMBOL, name="x")
SPACETIME_INDICES = commands("mu nu alpha beta rho sigma lambda") | {"a", "b"}
MAX_DEPTH = 24

_SIGNS = {"+": 1, "-": -1, r"\pm": 1, r"\mp": -1}
_TIMES_OR_OVER = frozenset({r"\cdot", r"\times", r"\otimes", "*", "/"})
_POSTFIXES = frozenset("^_!'")
_BINDING = _POSTFIXES | {"(", "[", r"\{"}  # what may belong to the symbol before it
_BARS = frozenset({"|", r"\|"})
_BRACKETS = {"(": "(", "[": "[", r"\{": "set", r"\langle": "mean", r"\lfloor": "floor", r"\lceil": "ceiling"}
_BIG_OPERATORS = INTEGRALS | commands("sum prod lim limsup liminf max min sup inf bigcup bigcap bigoplus bigotimes")
_SEPARATORS = RELATIONS | {",", ";", ":", "&", "\\\\"} | commands("cup cap wedge vee circ oplus setminus")
_ENDS = CLOSERS | _SEPARATORS | {"}", "", *_SIGNS}
_DIFFERENTIALS = frozenset({differentials.DIFFERENTIAL, r"\partial"})
_NOT_STRICT = {">": r"\geq", "<": r"\leq"}
_NAMED = {r"\ln": r"\log", r"\overline": "mean", r"\bar": "mean"}
_VECTOR_OPERATORS = {
    rf"\operatorname{{{name}}}": node for name, node in (("grad", NABLA), ("div", NABLA), ("curl", CURL), ("rot", CURL))
}


def expression(tokens: Sequence[str], notation: Notation) -> Sum:
    return _joined(_Parser(tokens, notation).items(""))


class _Parser:
    def __init__(self, tokens: Sequence[str], notation: Notation) -> None:
        self.tokens = [*tokens, "", "", "", ""]
        self.notation = notation
        self.at = 0
        self.depth = 0
        self.bar = ""  # the bar that would close the innermost bracket, or divide it
        self.has_operators = False  # such as d and ∇, among the tokens read so far

    def take(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def items(self, opener: str) -> list[Sum]:
        """The expressions up to the end of a bracket. A separator other than a comma or a bar is an item too."""
        outer = self.bar
        self.bar = "" if opener in ("{", "") else opener if opener in _BARS else "|" if self._is_divided(opener) else ""
        items = [self.sum()]
        while token := self.tokens[self.at]:
            if opener in _BARS and (token in CLOSERS or token == "}"):
                self.at += token == r"\rangle"
                break
            self.at += 1
            if opener and (token in CLOSERS or token == "}" or (token == opener and token in _BARS)):
                break
            if token not in (",", ";"):
                items.append(alone(Node(_NOT_STRICT.get(token, token))))
            items.append(self.sum())
        self.bar = outer
        return items

    def _is_divided(self, opener: str) -> bool:
        """Whether the bars in this bracket divide it, as in P(A|B) and ⟨a|H|b⟩, rather than pair up."""
        if "|" not in (ahead := self.tokens[self.at : self.at + 40]):
            return False
        depth = bars = 0
        for token in ahead:
            depth += (token in _BRACKETS) - (token in CLOSERS)
            if depth < 0:
                break
            bars += token == "|" and depth == 0
        return bars % 2 == 1 or (opener == r"\langle" and ahead[0] != "|")

    def sum(self) -> Sum:
        terms: Sum = []
        tokens, sign = self.tokens, 1
        while True:
            token = tokens[self.at]
            if token in _SIGNS:
                sign *= _SIGNS[token]
                self.at += 1
            elif token in _ENDS or token == self.bar:
                return terms
            else:
                term = self.product()
                terms.append(term if sign > 0 else (-term[0], term[1]))
                sign = 1

    def ends(self) -> bool:
        token = self.tokens[self.at]
        return token in _ENDS or token == self.bar

    def product(self, until: str = "") -> Term:
        tokens, coefficient, power = self.tokens, 1.0, 1
        factors: Factors = []
        while (token := tokens[self.at]) not in _ENDS and token != self.bar and not (factors and token == until):
            if token in _TIMES_OR_OVER:
                self.at += 1
                power = -1 if token == "/" else 1
                continue
            # The denominator of a/bc is bc, but those of 1/2 m and d/dx f end early.
            if power < 0 and tokens[self.at - 1] != "/" and token not in _DIFFERENTIALS:
                power = 1 if not factors or factors[-1][0].op == DIFFERENTIAL else -1
            number, more = self.power() if power > 0 else raised(self.power(), -1)
            if factors and token in _BRACKETS and len(more) > 1 and is_operator(factors[-1][0]):
                more = [(Node(GROUP, ([(1, more)],)), 1)]
            coefficient *= number
            factors += more
        return coefficient, applied(quotients_as_derivatives(factors)) if self.has_operators else factors

    def power(self) -> Term:
        token = self.tokens[self.at]
        if token in self.notation.plain and self.tokens[self.at + 1] not in _BINDING and self.depth + 1 < MAX_DEPTH:
            self.at += 1
            return _leaf(token)
        self.depth += 1
        term = self.atom()
        while (token := self.tokens[self.at]) in _POSTFIXES and self.depth < MAX_DEPTH:
            self.at += 1
            if token == "^":
                exponent = self.argument()
                node = only_node(exponent) if self.notation.has_upper_indices else None
                term = term if node and node.name in ("i", "j", "k") else to_the(term, exponent)
            elif token == "_":
                term = self.subscripted(term, self.argument())
            elif token == "'":
                term = 1, [(derivative([term], [(_X, 1)], "d"), 1)]
            else:
                term = 1, [(Node("!", ([term],)), 1)]
        self.depth -= 1
        return term

    def subscripted(self, term: Term, subscript: Sum) -> Term:
        """(ρu)_x is a derivative where ρ_t is."""
        variables = as_term(subscript)[1]
        if self.notation.differentiated and all(node.name in ("t", "x", "y", "z") for node, _ in variables):
            return 1, [(derivative([term], variables, "_"), 1)]
        return 1, [(Node("_", ([term], subscript)), 1)]

    def argument(self) -> Sum:
        tokens, at = self.tokens, self.at
        if tokens[at] != "{":
            return []
        if tokens[at + 1] in self.notation.plain and tokens[at + 2] == "}" and self.depth + 1 < MAX_DEPTH:
            self.at += 3
            number, factors = _leaf(tokens[at + 1])
            return [(float(number), factors)]
        self.at += 1
        return _joined(self.items("{"))

    def atom(self) -> Term:
        token = self.tokens[self.at]
        self.at += 1
        if self.depth >= MAX_DEPTH:
            return 1, [(Node(token), 1)]
        if token in EXPECTATIONS or (token == "E" and self.tokens[self.at] in self.notation.after_expectation):
            return self.function("mean")
        if isinstance(token, Symbol):
            return self.symbol(token)
        if token[0] in DIGITS:
            return _leaf(token)
        if token == r"\frac":
            return self.fraction()
        if token in _DIFFERENTIALS or token in (r"\nabla", r"\Box") or token in _VECTOR_OPERATORS:
            return self.differential(token)
        if token in _BRACKETS or token in _BARS or token in ("{", r"\begin"):
            return self.bracket(token)
        if token == r"\sqrt":
            degree = as_term(_joined(self.items("["))) if self.take("[") else (2, [])
            return to_the(as_term(self.argument()), [raised(degree, -1)])
        if token in _BIG_OPERATORS:
            limits = self.scripts()
            name = r"\int" if token in INTEGRALS else token
            body = self.product(until=token)
            if name == r"\sum" and len(body[1]) == 1 and body[1][0][0].op == DERIVATIVE and body[1][0][0].name != "d":
                return body  # ∂_i ∂_i u is summed over i with or without the sign
            return 1, [(Node(name, ([body], limits.get("_", []), limits.get("^", []))), 1)]
        if token == r"\Pr":
            return self.call("P", True)
        if token in FUNCTIONS or token.startswith(r"\operatorname") or self.tokens[self.at] == "{":
            return self.function(_NAMED.get(token, token))
        if token.startswith(r"\text{") and self.tokens[self.at] in ("(", "["):
            return self.function(token.replace(r"\text", r"\operatorname"))
        return 1, [(Node(r"\text{const}" if token.startswith(r"\text{const") else token), 1)]

    def scripts(self) -> dict[str, Sum]:
        scripts = {}
        while (mark := self.tokens[self.at]) in ("_", "^"):
            self.at += 1
            scripts[mark] = self.argument()
        return scripts

    def symbol(self, token: Symbol) -> Term:
        notation = self.notation
        following = self.tokens[self.at]
        if token == r"\Delta" and (following in ("^", "(") or isinstance(following, Symbol) or notation.has_laplacian):
            self.has_operators = True
            return _operator([(NABLA, 2)])
        if token not in notation.derivatives:
            return self.call(str(token), token in notation.functions)
        name, dots = undotted(token) if "dot" in token else (token, 0)
        variables: Factors = [(TIME, dots)] if dots else []
        if token in notation.laplacians:
            name, variables = notation.laplacians[token], [(NABLA, 2)]
        elif token in notation.differentiated:
            name, variables = token.base, [(Node(SYMBOL, name=str(index)), 1) for index in token.subscript]
        elif token in notation.primed:
            in_time = token.base == "x" or self.tokens[self.at : self.at + 2] == ["(", "t"]
            variable = TIME if in_time else _X
            match self.tokens[self.at : self.at + 3]:
                case ["(", Symbol() as argument, ")"]:
                    variable = Node(SYMBOL, name=str(argument))
            name, variables = name.replace("'", ""), [*variables, (variable, token.primes)]
        term = self.call(str(name), token in notation.functions)
        if not variables:
            return term
        return 1, [(derivative([term], variables, "d" if dots or token.primes else r"\partial"), 1)]

    def call(self, name: str, is_function: bool) -> Term:
        """f(x) and f(x, y + 1) are calls; m(a + b) is a product, unless m is called elsewhere."""
        if (opener := self.tokens[self.at]) != "(" and not (opener in ("[", r"\{") and name in ("P", r"\mathbb{P}")):
            return _leaf(name)
        start = self.at = self.at + 1
        items = self.items(opener)
        if is_function or len(items) > 1 or (opener != "(" and self.at - start > 1):
            return 1, [(Node(CALL, tuple(items), name), 1)]
        coefficient, factors = self.scripted(as_term(items[0]))
        return coefficient, [*_leaf(name)[1], *factors]

    def scripted(self, term: Term) -> Term:
        return to_the(term, self.argument()) if self.take("^") else term

    def function(self, name: str) -> Term:
        scripts = self.scripts()
        arguments: list[Sum] = []
        if (opener := self.tokens[self.at]) in ("(", "[", r"\{"):
            self.at += 1
            arguments = self.items(opener)
        while self.tokens[self.at] == "{":
            arguments.append(self.argument())
        if not arguments:
            arguments = [[self.bare_argument()]]
        term: Term = 1, [(Node(name, tuple(arguments)), 1)]
        return to_the(term, scripts["^"]) if "^" in scripts else term

    def bare_argument(self) -> Term:
        """The 2ωt of sin 2ωt."""
        coefficient, factors = (1.0, []) if self.ends() else self.power()
        while isinstance(token := self.tokens[self.at], Symbol) and token not in self.notation.functions:
            number, more = self.power()
            coefficient, factors = coefficient * number, [*factors, *more]
        return coefficient, factors

    def bracket(self, opener: str) -> Term:
        items = self.items(opener)
        is_ket = opener == "|" and self.tokens[self.at - 1] == r"\rangle"
        if len(items) == 1 and (opener in ("(", "[", "{", r"\{") or is_ket):
            return as_term(items[0])
        return 1, [(Node("norm" if opener in _BARS else _BRACKETS.get(opener, opener), tuple(items)), 1)]

    def fraction(self) -> Term:
        if self.tokens[self.at + 1] == "D" and "D" in (ahead := self.tokens[self.at + 2 : self.at + 6]):
            self.tokens[self.at + 1] = self.tokens[self.at + 2 + ahead.index("D")] = differentials.DIFFERENTIAL
        above, factors = as_term(self.argument())
        below, more = raised(as_term(self.argument()), -1)
        return above * below, quotients_as_derivatives([*factors, *more])

    def differential(self, token: str) -> Term:
        self.has_operators = True
        if token in _VECTOR_OPERATORS:
            return _operator([(_VECTOR_OPERATORS[token], 1)])
        scripts = self.scripts()
        upper = scripts.get("^", [(1, [])])
        order, upper_indices = upper[0] if len(upper) == 1 else (1, [])
        if token == differentials.DIFFERENTIAL or (token == r"\partial" and not upper_indices and "_" not in scripts):
            operand = [] if self.ends() or self.tokens[self.at] == "/" else self.operand()
            return 1, [(Node(DIFFERENTIAL, (operand,), "d" if token == differentials.DIFFERENTIAL else token), 1)]
        indices = [pair for _, factors in scripts.get("_", []) for pair in factors] + upper_indices
        if [node.name for node, _ in indices] == ["c", "t"]:
            indices = [(TIME, 1)]
        if token == r"\nabla" and self.take(r"\times"):
            return _operator([(CURL, 1)])
        if token == r"\nabla":
            self.take(r"\cdot")
        if token == r"\Box":
            return _operator([(BOX, 1)])
        if not indices or (token == r"\nabla" and not any(is_index(node) for node, _ in indices)):
            return _operator([(NABLA, order) if token == r"\nabla" else (TIME, order)])
        return _operator([(node, exponent * order) for node, exponent in indices], "^" if upper_indices else "_")

    def operand(self) -> Sum:
        """What follows a d. In dx² and dx(t), the power is not part of it, but the argument is."""
        self.depth += 1
        term = self.atom()
        self.depth -= 1
        node = only_node([term])
        return node.args[0] if node and node.op == GROUP else [term]


def is_index(node: Node) -> bool:
    return node.name in SPACETIME_INDICES or node.name in ("i", "j", "k")


@lru_cache(maxsize=1 << 12)
def _leaf(token: str) -> Term:
    """A number or a variable. Trees share these."""
    if token[0] in DIGITS:
        return (float(token), []) if len(token) < 30 else (1, [(Node(token), 1)])
    return 1, [(Node(SYMBOL, name=str(token)), 1)]


def _operator(variables: Factors, written: str = r"\partial") -> Term:
    return 1, [(derivative([], variables, written), 1)]


def _joined(items: list[Sum]) -> Sum:
    return items[0] if len(items) == 1 else alone(Node("list", tuple(items)))
