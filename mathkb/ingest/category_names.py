"""What arXiv's categories and the MSC's fields are called."""

from mathkb.ingest.metadata.subjects import SUBJECT_NAMES

# The two-digit fields of MSC 2020, some shortened.
_MSC_FIELDS = """
00 General mathematics; 01 History and biography; 03 Logic and foundations; 05 Combinatorics; 06 Order and lattices;
08 General algebraic systems; 11 Number theory; 12 Field theory and polynomials; 13 Commutative algebra;
14 Algebraic geometry; 15 Linear algebra and matrix theory; 16 Associative rings and algebras;
17 Nonassociative rings and algebras; 18 Category theory and homological algebra; 19 K-theory; 20 Group theory;
22 Topological groups and Lie groups; 26 Real functions; 28 Measure and integration; 30 Functions of a complex variable;
31 Potential theory; 32 Several complex variables; 33 Special functions; 34 Ordinary differential equations;
35 Partial differential equations; 37 Dynamical systems and ergodic theory; 39 Difference and functional equations;
40 Sequences, series and summability; 41 Approximations and expansions; 42 Harmonic analysis on Euclidean spaces;
43 Abstract harmonic analysis; 44 Integral transforms; 45 Integral equations; 46 Functional analysis;
47 Operator theory; 49 Calculus of variations and optimal control; 51 Geometry; 52 Convex and discrete geometry;
53 Differential geometry; 54 General topology; 55 Algebraic topology; 57 Manifolds and cell complexes;
58 Global analysis; 60 Probability and stochastic processes; 62 Statistics; 65 Numerical analysis; 68 Computer science;
70 Mechanics of particles and systems; 74 Mechanics of deformable solids; 76 Fluid mechanics;
78 Optics and electromagnetic theory; 80 Classical thermodynamics and heat transfer; 81 Quantum theory;
82 Statistical mechanics; 83 Relativity and gravitation; 85 Astronomy and astrophysics; 86 Geophysics;
90 Operations research and mathematical programming; 91 Game theory, economics and social sciences;
92 Biology and other natural sciences; 93 Systems theory and control; 94 Information and communication theory;
97 Mathematics education
"""
_MSC_NAMES = dict(field.strip().split(" ", 1) for field in _MSC_FIELDS.split(";"))


def category_name(code: str) -> str:
    """An arXiv category's name, or that of the field in which an MSC code lies. It is empty if unknown."""
    return _MSC_NAMES.get(code[:2]) or SUBJECT_NAMES.get(code, "")
