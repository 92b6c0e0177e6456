"""The commands of LaTeX and its packages that math-core lacks, and what to typeset for each."""

import unicodedata

from mathkb.formula.commands import GREEK, commands


def _pairs(table: str) -> dict[str, str]:
    """Reads entries such as `a,b=x`, which gives x for the commands \\a and \\b."""
    entries = (entry.split("=", 1) for entry in table.split())
    return {f"\\{name}": value for names, value in entries for name in names.split(",")}


# Another name for a command.
SYNONYMS = _pairs(
    r"""
    Hat=\hat Tilde=\tilde Bar=\bar Vec=\vec Dot=\dot Ddot=\ddot Check=\check Breve=\breve Acute=\acute Grave=\grave
    widebar,overbar=\overline wideparen=\overparen underbar,uline=\underline sout=\cancel vv=\overrightarrow
    mathbbm,mathds,mathbbmss,mathbbold,vmathbb,varmathbb=\mathbb mathpzc,EuScript,euscr,CMcal=\mathcal EuFrak=\mathfrak
    mathup,upright=\mathrm mathsfsl,mathsfit=\mathsf bm,pmb,mathbold,mathbfit,symbf=\boldsymbol vb=\mathbf
    mit,sl,em=\it nicefrac,sfrac=\tfrac operatornamewithlimits=\operatorname
    dotsb,dotsi,dotsm=\cdots dotsc,dotso,hdots,mathellipsis=\ldots intop,smallint,bigint,bigints,bigintss,bigintsss=\int
    ointop=\oint thicksim=\sim thickapprox=\approx ga,apprge=\gtrsim la,apprle=\lesssim varpropto=\propto
    smallsetminus=\setminus shortmid=\mid shortparallel=\parallel nshortmid=\nmid nshortparallel=\nparallel
    smallfrown=\frown smallsmile=\smile centerdot,vdot,dotproduct=\cdot cross,crossproduct,texttimes=\times textpm=\pm
    sun,Sun,astrosun=\odot earth,Earth=\oplus grad,gradient=\nabla diameter=\varnothing textbullet=\bullet
    vline,vrule=\vert slash=/ varv=v varw=w varg=g vary=y relbar=- Relbar== ordinarycolon=: enskip=\enspace
    mleft=\left mright=\right texttildelow=\sim textmu,micro=\upmu upi=\uppi textprime=\prime bignplus=\biguplus
    lbag=\lgroup rbag=\rgroup sp=^ sb=_ varvdots=\vdots adots=\iddots
    """
)

# TeX that math-core reads, with #1, #2 and #3 for the arguments. Each stands once, so nesting cannot multiply them.
TEMPLATES = (
    _pairs(
        r"""
        abs=\left|#1\right| norm=\left\|#1\right\| floor=\left\lfloor#1\right\rfloor ceil=\left\lceil#1\right\rceil
        expval,ev=\left\langle#1\right\rangle ketbra,dyad=|#1\rangle\langle#2| mel,matrixel=\langle#1|#2|#3\rangle
        comm,commutator=\left[#1,#2\right] acomm,anticommutator=\left\{#1,#2\right\} order=\mathcal{O}\left(#1\right)
        dv=\frac{\mathrm{d}#1}{\mathrm{d}#2} pdv=\frac{\partial#1}{\partial#2} dd=\mathrm{d}
        hexagon=\text{⬡} openone=\mathbb{1} cancelto=\overset#1{\cancel#2}
        degr,arcdeg,SIUnitSymbolDegree={}^\circ arcmin={}' arcsec={}'' fdg=\overset{\circ}{.} farcs=\overset{''}{.}
        farcm=\overset{'}{.} celsius,textcelsius={}^\circ\mathrm{C} permil,textperthousand=\text{‰} euro=\text{€}
        Angstrom,angstrom=\text{Å} mapsfrom=\mathrel{\text{↤}} longmapsfrom=\mathrel{\text{⟻}}
        sslash=\mathbin{/\!/} fatsemi=\mathbin{\text{⨟}} shuffle=\mathbin{\text{⧢}} interleave=\mathbin{\text{⫴}}
        accentset=\overset#1#2 underaccent=\underset#1#2 overunderset=\overset#1{\underset#2#3}
        ensuremath,lefteqn,mathnormal,mathlarger,mathsmaller,vcenter,shoveleft,shoveright,cramped,mathclap=#1
        mathllap,mathrlap=#1 colon=\mathpunct{:} hdotsfor=\cdots\hphantom#1
        """
    )
    | {f"\\{name}": rf"\operatorname{{{name}}}" for name in ("Tr", "tr", "rank", "erf", "Res", "sgn", "sech", "csch")}
    | {f"\\up{letter[1:]}": rf"\mathrm{{{letter}}}" for letter in GREEK}
    | {f"\\Up{letter[1:].lower()}": letter for letter in GREEK - {r"\Upsilon"} if letter[1].isupper()}
)

# Operators that take limits, as \mathop gives them.
OPERATORS = _pairs(
    r"varliminf=\underline{\lim} varlimsup=\overline{\lim} varinjlim=\underrightarrow{\lim} "
    r"varprojlim=\underleftarrow{\lim}"
)

# Commands that print nothing, and how many arguments each takes after any star and option.
SILENT = {
    **dict.fromkeys(
        commands(
            "nonumber notag centering noindent omit protect xspace leavevmode boldmath unboldmath allowbreak nobreak "
            "displaybreak linebreak nolinebreak pagebreak qedhere relax strut hfill hfil hss vss vfill null unskip "
            "ignorespaces tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge normalcolor sc "
            "smallskip medskip bigskip par indent selectfont displaylimits toprule midrule bottomrule hline hdashline "
            "begingroup endgroup bgroup egroup smash joinrel footnotemark normalfont upshape rmfamily mdseries @ / -"
        ),
        0,
    ),
    **dict.fromkeys(commands("label tag vspace color textcolor cline noalign scalebox cellcolor rowcolor"), 1),
    **dict.fromkeys(commands("pgfsys@color@gray@stroke pgfsys@color@gray@fill"), 1),
    **dict.fromkeys(commands("resizebox setlength multicolumn fontsize"), 2),
    **dict.fromkeys(commands("definecolor pgfsys@color@rgb@stroke pgfsys@color@rgb@fill"), 3),
    **dict.fromkeys(commands("pgfsys@color@cmyk@stroke pgfsys@color@cmyk@fill"), 4),
}

# The style of the words that follow, in the terms of Unicode's names for styled letters.
TEXT_SWITCHES = _pairs(
    "rm,normalfont,upshape,rmfamily,mdseries= bf,bfseries=BOLD it,itshape,sl,slshape,em=ITALIC "
    "sf,sffamily=SANS-SERIF tt,ttfamily=MONOSPACE sc,scshape=SMALL-CAPS"
)
TEXT_FONTS = _pairs(
    "text,textrm,textup,textnormal,textmd,mbox,hbox,vbox,llap,rlap,clap= textbf=BOLD textit,textsl,emph=ITALIC "
    "textsf=SANS-SERIF texttt=MONOSPACE textsc=SMALL-CAPS"
)
# The style of a maths font within \boldsymbol.
BOLD_FONTS = {
    **dict.fromkeys(commands("mathrm rm"), "BOLD"),
    **dict.fromkeys(commands("mathcal mathscr cal"), "BOLD SCRIPT"),
    **dict.fromkeys(commands("mathsf sf"), "SANS-SERIF BOLD"),
    r"\mathfrak": "BOLD FRAKTUR",
}
# These hold for the rest of their group.
SWITCHES = commands(
    "rm bf it sf tt cal displaystyle textstyle scriptstyle scriptscriptstyle over atop choose brace brack"
)
SIZED_DELIMITERS = frozenset(
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
)
DELIMITER_SYNONYMS = {"<": r"\langle", ">": r"\rangle", r"\lt": r"\langle", r"\gt": r"\rangle", r"\mid": "|", "": "."}
DELIMITER_SYNONYMS |= {r"\parallel": r"\|", r"\setminus": r"\backslash"}
CIRCLED = {
    unicodedata.normalize("NFKC", chr(code)): chr(code) for code in (*range(0x2460, 0x2474), *range(0x24B6, 0x24EB))
}
PICTURES = commands("includegraphics xymatrix tikz epsfbox epsfig ytableaushort ydiagram young yng Qcircuit")
DEFINITIONS = commands(
    "def gdef edef xdef let global newcommand renewcommand providecommand newenvironment renewenvironment "
    "DeclareMathOperator"
)
