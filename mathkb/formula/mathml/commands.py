"""The commands of LaTeX and its packages that math-core lacks, and what to typeset for each."""

from mathkb.formula.commands import commands
from mathkb.formula.mathml.symbols import SYMBOLS


def pairs(table: str) -> dict[str, str]:
    """Reads entries such as `a,b=x`, which gives x for the commands \\a and \\b."""
    entries = (entry.split("=", 1) for entry in table.split())
    return {f"\\{name}": value for names, value in entries for name in names.split(",")}


# Another name for a command.
SYNONYMS = pairs(
    r"""
    Hat=\hat Tilde=\tilde Bar=\bar Vec=\vec Dot=\dot Ddot=\ddot Check=\check Breve=\breve Acute=\acute Grave=\grave
    widebar,overbar=\overline wideparen=\overparen underbar,uline=\underline sout=\cancel
    mathbbm,mathds,mathbbmss,mathbbold,vmathbb,varmathbb=\mathbb mathpzc,EuScript,euscr,CMcal=\mathcal EuFrak=\mathfrak
    mathup,upright=\mathrm mathsfsl,mathsfit=\mathsf bm,pmb,mathbold,mathbfit,symbf=\boldsymbol vb=\mathbf
    vectorbold=\mathbf vectorarrow=\vec Trace=\Tr trace=\tr exponential=\exp sine=\sin cosine=\cos tangent=\tan
    logarithm=\log naturallogarithm=\ln hypsine=\sinh hypcosine=\cosh hyptangent=\tanh determinant=\det imaginary=\Im
    bigast,bigasterisk=\ast varprod=\bigtimes Bbbone=\openone displaylimits=\limits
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
    pairs(
        r"""
        bra=\langle#1| Bra=\left\langle#1\right| Ket=\left|#1\right\rangle
        floor=\left\lfloor#1\right\rfloor ceil=\left\lceil#1\right\rceil order=\mathcal{O}\left(#1\right)
        laplacian=\nabla^2 divergence=\nabla\cdot curl=\nabla\times vectorunit=\hat{\mathbf#1} openone=\mathbb{1}
        fdg=\overset{\circ}{.} farcs=\overset{''}{.} farcm=\overset{'}{.} colon=\mathpunct{:} micron=\text{µm}
        accentset=\overset#1#2 underaccent=\underset#1#2 overunderset=\overset#1{\underset#2#3}
        cancelto=\overset#1{\cancel#2} leftidx={}#1#2#3 hdotsfor=\cdots\hphantom#1 LaTeX=\text{LaTeX} TeX=\text{TeX}
        ensuremath,lefteqn,mathnormal,mathlarger,mathsmaller,vcenter,shoveleft,shoveright,cramped=#1
        mathclap,mathllap,mathrlap,smashoperator=#1 splitfrac,splitdfrac=\genfrac{}{}{0pt}{}#1#2
        """
    )
    | {f"\\{name}": rf"\operatorname{{{name}}}" for name in ("Tr", "tr", "rank", "erf", "Res", "sgn", "sech", "csch")}
    | SYMBOLS
)

# Operators that take limits, as \mathop gives them.
OPERATORS = pairs(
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
            "smallskip medskip bigskip par indent selectfont toprule midrule bottomrule hline hdashline "
            "mathstrut bigstrut vfil eject allowdisplaybreaks "
            "begingroup endgroup bgroup egroup smash joinrel footnotemark normalfont upshape rmfamily mdseries @ / - *"
        ),
        0,
    ),
    **dict.fromkeys(commands("label tag vspace color textcolor cline noalign cellcolor rowcolor leftroot uproot"), 1),
    **dict.fromkeys(commands("pgfsys@color@gray@stroke pgfsys@color@gray@fill"), 1),
    **dict.fromkeys(commands("setlength multicolumn fontsize"), 2),
    **dict.fromkeys(commands("definecolor pgfsys@color@rgb@stroke pgfsys@color@rgb@fill"), 3),
    **dict.fromkeys(commands("pgfsys@color@cmyk@stroke pgfsys@color@cmyk@fill"), 4),
}

# The style of the words that follow, in the terms of Unicode's names for styled letters.
TEXT_SWITCHES = pairs(
    "rm,normalfont,upshape,rmfamily,mdseries= bf,bfseries=BOLD it,itshape,sl,slshape,em=ITALIC "
    "sf,sffamily=SANS-SERIF tt,ttfamily=MONOSPACE sc,scshape=SMALL-CAPS Bbb=DOUBLE-STRUCK cal=SCRIPT"
)
TEXT_FONTS = pairs(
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
# Plain TeX's commands that are LaTeX's environments.
PLAIN_TABLES = pairs("matrix=matrix pmatrix=pmatrix cases=cases* eqalign=aligned displaylines=gathered")
PICTURES = commands("includegraphics xymatrix tikz epsfbox epsfig ytableaushort ydiagram young yng Qcircuit")
DEFINITIONS = commands(
    "def gdef edef xdef let global newcommand renewcommand providecommand newenvironment renewenvironment "
    "DeclareMathOperator"
)
