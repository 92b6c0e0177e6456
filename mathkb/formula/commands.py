"""What TeX's commands are to a reader of formulas: letters, fonts, operators, or mere layout."""


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega digamma "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
LATIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
LETTERS = LATIN | GREEK | commands("hbar ell wp aleph beth")
DIGITS = frozenset("0123456789")

PLAIN, UPRIGHT, BOLD = "", r"\mathrm", r"\mathbf"
FONTS = {
    **dict.fromkeys(commands("mathrm mathup text textrm textnormal textup textsc texttt mathtt mbox hbox"), UPRIGHT),
    **dict.fromkeys(commands("mathbf boldsymbol bm pmb textbf bold mathbfit symbf"), BOLD),
    **dict.fromkeys(commands("mathit mathnormal textit emph"), PLAIN),
    **dict.fromkeys(commands("mathbb mathbbm mathds Bbb"), r"\mathbb"),
    **dict.fromkeys(commands("mathfrak frak"), r"\mathfrak"),
    **dict.fromkeys(commands("mathsf textsf"), r"\mathsf"),
    **dict.fromkeys(commands("mathscr EuScript"), r"\mathscr"),
    r"\mathcal": r"\mathcal",
}
FONT_SWITCHES = {
    **dict.fromkeys(commands("rm tt"), UPRIGHT),
    **dict.fromkeys(commands("bf boldmath"), BOLD),
    **dict.fromkeys(commands("it mit"), PLAIN),
    r"\cal": r"\mathcal",
    r"\sf": r"\mathsf",
}
ACCENTS = commands(
    "hat widehat tilde widetilde bar overline underline vec dot ddot dddot check breve acute grave mathring slashed"
)

FUNCTIONS = commands(
    "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg det dim ker deg gcd arg hom "
    "max min sup inf lim limsup liminf Pr Re Im"
)
OPERATOR_NAMES = frozenset(
    {"tr", "div", "curl", "rot", "grad", "diag", "rank", "sgn", "sign", "erf", "erfc", "sech", "var", "cov", "supp"}
)
INTEGRALS = commands("int iint iiint oint oiint")
EQUALITIES = frozenset({"=", ":=", "=:"}) | commands("equiv approx simeq cong")
RELATIONS = (
    EQUALITIES
    | {"<", ">"}
    | commands(
        "leq geq neq ll gg sim propto lesssim gtrsim asymp prec succ preceq succeq in notin ni subset subseteq supset "
        "supseteq to mapsto leftarrow leftrightarrow rightleftharpoons hookrightarrow"
    )
)
CONNECTIVES = commands("Rightarrow Leftarrow Leftrightarrow")
OPERATORS = frozenset("+-*/") | commands("pm mp times cdot otimes oplus wedge vee circ cup cap setminus star")
OPENERS = frozenset("([") | commands("{ langle lfloor lceil begin")
CLOSERS = frozenset(")]") | commands("} rangle rfloor rceil end")

UNITS = frozenset(
    "eV keV MeV GeV TeV PeV Hz kHz MHz GHz THz Pa kPa MPa GPa Mpc Gpc Myr Gyr Jy AU MW GW Wb Oe".split()  # noqa: SIM905
)

LAYOUT = frozenset("~") | commands(
    ", ; : ! > / - left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr bigm Bigm mleft "
    "mright displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag thinspace enspace "
    "medspace thickspace negthinspace space hfill hfil nobreak allowbreak leavevmode protect relax strut mathstrut "
    "tiny scriptsize footnotesize small normalsize large Large hline xspace ensuremath mathop mathbin mathrel mathord "
    "mathopen mathclose mathpunct mathinner boxed lefteqn smash mathclap mathllap mathrlap underbrace overbrace "
    "substack qedhere ( ) [ ]"
)
LAYOUT_WITH_ARGUMENT = commands(
    "label tag color textcolor phantom hphantom vphantom hspace vspace mspace ref eqref cite"
)

_SPELLINGS = {
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\leq": r"\le \leqslant \leqq ≤ ⩽ <=",
    r"\geq": r"\ge \geqslant \geqq ≥ ⩾ >=",
    r"\neq": r"\ne ≠",
    "<": r"\lt",
    ">": r"\gt",
    ":=": r"\coloneqq \coloneq \triangleq \doteq ≔ ≜",
    "=:": r"\eqqcolon ≕",
    ":": r"\colon",
    r"\to": r"\rightarrow \longrightarrow → ⟶",
    r"\mapsto": r"\longmapsto ↦",
    r"\leftarrow": r"\gets \longleftarrow ←",
    r"\Rightarrow": r"\implies \Longrightarrow ⇒",
    r"\Leftrightarrow": r"\iff \Longleftrightarrow ⇔",
    "|": r"\vert \lvert \rvert \mid ∣",
    r"\|": r"\Vert \lVert \rVert ‖",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\langle": "⟨",
    r"\rangle": "⟩",
    r"\dots": r"\ldots \cdots \dotsc \dotsb ... … ⋯",
    r"\quad": r"\qquad",
    "\\\\": r"\cr \newline",
    "-": "− –",
    "*": r"\ast ∗",
    "'": r"\prime ′ ’",
    r"\cdot": r"\cdotp \centerdot · ⋅",
    r"\times": "×",
    r"\pm": "±",
    r"\mp": "∓",
    r"\approx": "≈",
    r"\simeq": "≃",
    r"\sim": "∼",
    r"\equiv": "≡",
    r"\propto": r"\varpropto ∝",
    r"\in": "∈",
    r"\infty": "∞",
    r"\partial": "∂",
    r"\nabla": "∇",
    r"\Box": r"\square □",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\int": r"\intop ∫",
    r"\oint": "∮",
    r"\sqrt": "√",
    r"\otimes": "⊗",
    r"\wedge": r"\land ∧",
    r"\vee": r"\lor ∨",
    r"\dagger": r"\dag †",
    r"\perp": r"\bot ⊥",
    r"\top": r"\intercal ⊤",
    r"\odot": r"\sun ⊙",
    r"\vec": r"\overrightarrow \Vec",
    r"\tilde": r"\Tilde",
    r"\hat": r"\Hat",
    r"\bar": r"\Bar",
    r"\dot": r"\Dot",
    r"\hbar": r"\hslash ħ ℏ",
    r"\ell": "ℓ",
    r"\mathrm{d}": r"\dd \diff \differential ⅆ",
    r"\overset": r"\stackrel",
    "i": r"\imath",
    "j": r"\jmath",
    r"\epsilon": "ϵ",
    r"\varepsilon": "ε",
    r"\phi": "ϕ",
    r"\varphi": "φ",
    r"\vartheta": "ϑ",
    r"\varrho": "ϱ",
    r"\mu": "µ",
    r"\Delta": "∆",
}
_GREEK_NAMES = (
    "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon chi psi omega "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_GREEK = dict(zip("αβγδζηθικλμνξπρστυχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True))
SYNONYMS = {
    **{letter: "\\" + name for letter, name in _GREEK.items()},
    **{r"\up" + name: "\\" + name for name in _GREEK.values()},
    **{r"\var" + name: "\\" + name for name in _GREEK.values() if name.istitle()},
    **{spelling: usual for usual, spellings in _SPELLINGS.items() for spelling in spellings.split()},
}
