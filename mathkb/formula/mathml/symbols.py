"""Symbols that math-core lacks, from packages such as stmaryrd, wasysym, txfonts, mathabx and siunitx."""

import unicodedata

from mathkb.formula.commands import GREEK

# Each entry is a character and then the names of its commands.
_RELATIONS = """
    ↤mapsfrom ⟻longmapsfrom ⤇Mapsto ⤆Mapsfrom ⟾Longmapsto ⟽Longmapsfrom ⇜leftsquigarrow ⇽leftarrowtriangle
    ⇾rightarrowtriangle ⇗Nearrow ⇘Searrow ⇙Swarrow ⇖Nwarrow ⇅updownarrows ⇵downuparrows ↲dlsh ↳drsh ⟜multimapinv
    ⧟multimapboth ⥽strictif ⥼strictfi ≉napprox ≄nsimeq ≭notasymp ⋢nsqsubseteq ⋣nsqsupseteq ∌nni,notowns ≙corresponds
    ⪳preceqq ⪴succeqq ⫫Perp,Bot,upmodels,Vbar ⪻llcurly ⪼ggcurly →shortrightarrow ←shortleftarrow ↑shortuparrow
    ↓shortdownarrow ⊴trianglelefteqslant ⊵trianglerighteqslant ≲alt,lsim ≳agt,gsim ≪muchless ⇢dasharrow
"""
_BINARY = """
    ⫽sslash ⨟fatsemi ⧢shuffle ⫴interleave ⅋parr,invamp,bindnasrepma ◫boxbar ⧄boxslash ⧅boxbslash ⧆boxast ⧇boxcircle
    ⧈boxbox ⌽obar ⦸obslash ⧀olessthan ⧁ogreaterthan ∸dotminus,dotdiv ⊍cupdot ▵smalltriangleup ▿smalltriangledown
    ▹smalltriangleright ◃smalltriangleleft ▶RHD ◀LHD ⨼intprod,iprod ⨽intprodr ⚬medcirc ⦁medbullet ⋆medstar ∗Asterisk
"""
_ORDINARY = """
    ⬡hexagon,varhexagon ⬠pentagon ○Circle,fullmoon ●CIRCLE,newmoon ◐LEFTcircle ◑RIGHTcircle □Square ◆Diamondblack
    ☽rightmoon ☾leftmoon ☿mercury ♀female,venus,Venus ♂male,mars,Mars ♃jupiter,Jupiter ♄saturn,Saturn ♅uranus
    ♆neptune,Neptune ♇pluto ♈aries,vernal ☋descnode ☺smiley ☹frownie ♤varspadesuit ♥varheartsuit ♦vardiamondsuit
    ♧varclubsuit ƛlambdabar,lambdaslash đdj,dbar ðdh ϙqoppa ϟkoppa ϛstigma ϡsampi ϐvarbeta ¢cent,textcent €euro,texteuro
    ‰permil,textperthousand,promille ℃celsius,textcelsius,SIUnitSymbolCelsius Ωohm,textohm,SIUnitSymbolOhm
    ÅAngstrom,angstrom,SIUnitSymbolAngstrom µSIUnitSymbolMicro °SIUnitSymbolDegree,degr,arcdeg,textdegree
    ′arcmin,SIUnitSymbolArcminute ″arcsec,SIUnitSymbolArcsecond ½textonehalf ©textcopyright −textminus
    ·textperiodcentered /textfractionsolidus 'textquotesingle ␣textvisiblespace ∎qed,qedsymbol,QED ⟅Lbag ⟆Rbag
"""


def _symbols(table: str, spacing: str) -> dict[str, str]:
    entries = ((entry[0], name) for entry in table.split() for name in entry[1:].split(","))
    return {f"\\{name}": rf"{spacing}{{\text{{{character}}}}}" for character, name in entries}


# The TeX that math-core reads for each.
SYMBOLS = {
    **_symbols(_RELATIONS, r"\mathrel"),
    **_symbols(_BINARY, r"\mathbin"),
    **_symbols(_ORDINARY, ""),
    # Upright Greek, as upgreek, txfonts and textgreek name it.
    **{
        name.format(letter[1:]): rf"\mathrm{{{letter}}}"
        for letter in GREEK
        for name in (r"\up{}", r"\{}up", r"\text{}")
    },
    **{f"\\Up{letter[1:].lower()}": letter for letter in GREEK if letter[1].isupper()},
}
# The character for what \textcircled encloses.
CIRCLED = {
    unicodedata.normalize("NFKC", chr(code)): chr(code) for code in (*range(0x2460, 0x2474), *range(0x24B6, 0x24EB))
}
