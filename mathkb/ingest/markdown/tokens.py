"""The spellings of maths, code, comments and blocks in the Markdown dialects, and what tells maths from prices."""

import re

from mathkb.ingest.markdown.links import LINKS
from mathkb.ingest.markup.tex_display import ENVIRONMENTS
from mathkb.ingest.markup.tex_macros import DEFINITION

_SAME_PARAGRAPH = r"\n(?![ \t]*\n)"
_KEPT_TAGS = (
    "a|b|br|caption|center|code|details|em|h[1-6]|i|img|li|ol|p|span|strong|su[bp]|summary|table|t[dhr]|u|ul"
    "|thead|tbody|tfoot|col|colgroup|figure|figcaption|blockquote|html|body"
)
# As MkDocs, Jekyll and pandoc-include take in a file.
SITE_INCLUSION = r"""(?:--8<--|\{%-? *include(?:_relative|-markdown)?|\{!|(?<![^\n])!include) *["']?"""
SITE_FILE = r"[\w./-]+\.(?:md|markdown|tex)\b"
NEW_THEOREM = (
    r"\\newtheorem(?P<starred>\*)?\{(?P<theorem>\w+)\}(?:\[(?P<shared>\w+)\])?\{(?P<word>[^{}]+)\}(?P<within>\[\w+\])?"
)


def _between(opening: str, closing: str) -> str:
    # No body may hold its own opening, which keeps the search linear when many are left unclosed.
    return rf"{opening}(?:(?!{opening}).)*?{closing}"


_UNPRINTED = "|".join(
    [
        _between("<!--", "-->"),
        *(_between(rf"<{tag}(?=[\s>])", f"</{tag}>") for tag in ("pre", "script", "style", "del", "s", "textarea")),
        _between(r"<span [^<>]*display: ?none", "</span>"),
        _between(r"\{/\*", r"\*/\}"),
        _between(r"\{# ", r" #\}"),
        *(
            _between(rf"\\begin\{{{name}\}}", rf"\\end\{{{name}\}}")
            for name in ("comment", "verbatim", "lstlisting", "tikzpicture")
        ),
        _between(r"\\iffalse\b", r"\\fi\b"),
        _between(r"\{%-? *comment *-?%\}", r"\{%-? *endcomment *-?%\}"),
        _between(r"\{--", r"--\}"),
        _between(r"\{>>", r"<<\}"),
        _between("(?<![\\d%])%%(?!%)", "(?<!%)%%(?!%)"),
        rf"(?<!~)~~(?=[^\s~])(?:[^~\n]|~(?!~)|{_SAME_PARAGRAPH})++(?<!\s)~~(?!~)",
        r"^\[(?://|comment)\]: *(?:#|<>)[^\n]*|^\+\+\+(?: *\{[^\n]*\})? *$",
    ]
)
_BLOCKS = (
    r"(?P<fence>(?P<rule>`{3,}+|~{3,}+)[ \t]*+(?P<info>[^`\n]*+|(?<=[ }`~])\{[\w:-]+\}[^\n]*+)(?:\n|\Z))"
    r"|(?P<colons>(?<!:):{3,}+[ \t]*+(?P<attributes>[^\n]*+))"
    r"|(?P<div><div(?:\s[^<>]*)?>)|(?P<end_div></div>)"
    r"|(?P<callout>\[!(?P<callout_kind>[\w-]+)(?:\|(?P<callout_number>[^\]\n]*))?\][+-]?(?P<callout_title>[^\n]*))"
    r"|(?P<include>\{\{<\s*include\s+(?P<file>[^<>\n]+?)\s*>\}\}|\\(?:input|include)\{(?P<tex_file>[^{}]+)\}"
    rf"|{SITE_INCLUSION}(?P<site_file>{SITE_FILE})[\"' ]*(?:-?%\}}|!\}})?"
    r"|`r +(?:knitr::)?knit_child\([\"'](?P<child>[^\"'`]+)[^`]*`"
    r"|!\[\[(?!#)(?P<note>[^\[\]\n|]+)(?:\|[^\[\]\n]*)?\]\])"
    r"|(?P<shortcode>\{\{[<%][^\n{}]*[>%]\}\})"
    r"|(?P<page>^\{(?P<page_index>\d{1,5})\}-{20,}$)"
    r"|(?P<appendices>^# \(APPENDIX\)[^\n]*)|(?P<chapter>^#(?= )(?![^\n]*\{(?:-|[^\n{}]*\.unnumbered))|(?=\\section\{))"
)
_MATHS = (
    r"\$`(?P<quoted>[^`\n]++)`\$"
    r"|(?P<currency>\${3,}(?![\w\\]))"
    r"|\$\$[ \t]*\n(?P<fenced_dollars>(?:[^$\\]|\\.)++)(?<=[\n \t>])\$\$(?<=[\n \t>]\$\$)"
    rf"|\$\$(?P<dollars>(?:[^$\\\n]|\\.|\$(?!\$)|{_SAME_PARAGRAPH})++)\$\$"
    r"|(?P<unclosed>\$\$|\\\[(?=(?:[^\]\\]|\\[^\[\]])*+\Z))"
    rf"|\$(?P<dollar>(?:[^$\\\n{{]|\\.|\{{[^{{}}\n]*+\}}|\{{|{_SAME_PARAGRAPH})++)\$"
    rf"|\\\[(?P<brackets>(?:[^\\\n]|\\[^\[\]]|{_SAME_PARAGRAPH})++)\\\]"
    rf"|\\\((?P<parentheses>(?:[^\\\n]|\\[^()]|{_SAME_PARAGRAPH})++)\\\)"
    # Jekyll and mdBook need each delimiter's backslash doubled.
    rf"|\\\\\[(?P<escaped_brackets>(?:(?!\\\\[\[\]])[^\n]|{_SAME_PARAGRAPH})++)\\\\\]"
    r"|\\\\\((?P<escaped_parentheses>(?:(?!\\\\[()])[^\n])++)\\\\\)"
    rf"|(?P<environment>\\begin\{{(?P<name>{ENVIRONMENTS})\}}(?:(?!\\begin\{{(?P=name)\}}).)*?\\end\{{(?P=name)\}})"
    rf"|(?P<unended>\\begin\{{{ENVIRONMENTS}\}})"
    r"|(?P<begin_group>\\begin\{subequations\}(?:\s*\\label\{(?P<group>[^{}]*)\})?)"
    r"|(?P<end_group>\\end\{subequations\})"
    rf"|(?P<definition>{DEFINITION})|(?P<new_theorem>{NEW_THEOREM})"
    r"|(?P<begin>\\begin\{(?P<begun>[a-zA-Z]+\*?)\})|\\end\{(?P<ended>[a-zA-Z]+\*?)\}"
)
# As site generators mark maths, and as pandoc draws it in a table that it can write only as HTML.
_TAGGED_MATHS = (
    r"(?P<tagged>(?P<opener>\{(?:%|\{<) *katex\b[^{}]*\}\}?|<d-math\b[^<>]*>|<script type=.math/tex[^<>]*>)"
    r"(?P<tagged_tex>(?:(?!\{(?:%|\{<) *(?:end|/)?katex|</?(?:d-math|script)).)++)"
    r"(?:\{(?:%|\{<) *(?:end|/)katex[^{}]*\}\}?|</(?:d-math|script)>))"
    r'|(?P<drawn><span\s+class="math (?P<drawn_form>display|inline)">(?:[^<$\\]|</?(?:em|strong|su[bp])>)++</span>)'
)
# Searching for one of a few characters is many times faster than trying every spelling at every place.
_START = re.compile(
    r"[$\\`~<\[\]@{%^#:!+(-](?:(?<![:!+(-])|(?<=:)::|(?<=!)[\[i]|(?<=-)-8|(?<=\+)\+\+|(?<=\()(?:@|\w[^\s()]*\)=))"
)
_TOKEN = re.compile(
    rf"{_TAGGED_MATHS}"
    r"|(?P<mathjax><script\b[^<>]*>(?:(?!</?script).)*?[mM]acros[\"']?\s*:(?:(?!</?script).)*+</script>)"
    r"|(?P<lost_formula><!-- *formula-not-decoded *-->|!\[[^\[\]\n]*\]\([^\s()]+\.[we]mf\))"
    rf"|(?P<missing_page>\[MISSING_PAGE[\w:]*\])|{_BLOCKS}|(?P<unprinted>{_UNPRINTED})|(?P<percent>^%[^\n]*\n?)"
    rf"|{LINKS}|{_MATHS}"
    rf"|(?<!`)(?P<ticks>`++)(?P<code>(?:[^`\n]|{_SAME_PARAGRAPH}(?![ \t]*```)|(?!(?P=ticks)(?!`))`++){{1,400}}+)"
    r"(?P=ticks)(?P<raw>\{=\w+\})?|<(?:code|kbd|samp|tt)>(?P<html_code>[^<\n]*+)</\w+>"
    rf"|(?P<kept>\]\((?:[^\s()$]*+|https?:[^\s()]*+)\)|</?(?:{_KEPT_TAGS})(?:\s[^<>]*=[^<>]*)?\s*/?>|<https?:[^\s<>]*>)"
    r"|(?P<angle><)|\[\^(?P<footnote>[\w-]+)\](?P<colon>:)?|\\.",
    re.DOTALL | re.MULTILINE,
)

SIGN_OF_TEX = re.compile(r"[\\^_={}<>+]")
_INLINE = re.compile(r"\$[^$]*\$")
_SIGN_OF_PROSE = re.compile(r"\]\(#|\$|[a-z]{3,}\s[a-z]{3,}\s[a-z]{2}")
_SIGN_OF_CODE = re.compile(
    r"(?m)^\s*(?:\$ [a-z]{2}|>>> |#!/|(?:echo|kill|export|import|def|cd|sudo|awk|sed) \S"
    r"|[\w.$]+ <- |\w+ = ['\"]|[a-z_.]{3,}\(['\"])"
)
_OPENS_MARKUP = re.compile(r"(?m)^\s*(?:\$\$|\\\[|\\begin|```|~~~|:::)")
_AMOUNT = re.compile(r"\d[\d,.]*[kKMB]?[,.;:)]?(?:\s+|/)[^\W\d_]{2}")
_WORD = re.compile(r"[^\W\d_]{3}|\b(?:or|to|in|of|is|at)\b")


def next_token(text: str, position: int) -> re.Match[str] | None:
    while start := _START.search(text, position):
        if token := _TOKEN.match(text, start.start()):
            return token
        position = start.start() + 1
    return None


def line_before(token: re.Match[str]) -> str:
    return token.string[max(0, token.start() - 40) : token.start()].rpartition("\n")[2]


def opens_line(token: re.Match[str]) -> bool:
    """Whether only indentation and the marks of a list or quotation stand before it."""
    return bool(re.fullmatch(r"(?:[ \t>*+-]|\d+[.)])*", line_before(token)))


def is_own_line(token: re.Match[str]) -> bool:
    return opens_line(token) and token.string[token.end() : token.end() + 1] in ("", "\n")


def is_formula(body: str, following: str) -> bool:
    """Whether two dollar signs enclose maths, and are not two prices or shell variables."""
    if "`" in body:
        return False
    if "\\" in body or "{" in body:
        return not (_AMOUNT.match(body) and body[-1].isspace())
    if body == body.strip():
        is_price = body[0].isdigit() and (following.isdigit() or bool(_AMOUNT.match(body)))
        return not is_price or bool(SIGN_OF_TEX.search(body.rstrip("+")))
    is_price = following.isdigit() or (body[0].isdigit() and not SIGN_OF_TEX.search(body))
    return not (is_price or body.isspace() or _WORD.search(body))


def is_display(token: re.Match[str], body: str) -> bool:
    """Whether two `$$` enclose maths, and are not two price ratings or a shell's process ids."""
    if "`" in body and "\\" not in body:
        return False
    if SIGN_OF_TEX.search(body) or is_own_line(token):
        return True
    is_padded_or_cut = body != body.strip() or body[0] in ").,;"
    return any(map(str.isalnum, body)) and "\n" not in body.strip() and not (is_padded_or_cut and _WORD.search(body))


def is_bracketed_display(token: re.Match[str], body: str) -> bool:
    """Whether `\\[` and `\\]` enclose maths. Markdown writes a plain bracket in the same way."""
    if "\\" not in _INLINE.sub("", body) and _SIGN_OF_PROSE.search(body):
        return False
    return bool(SIGN_OF_TEX.search(body)) or is_own_line(token)


def is_code(indented: str) -> bool:
    """CommonMark takes all indented text for code, but in a paper it is far more often a formula or a quotation."""
    return bool(_SIGN_OF_CODE.search(indented)) and not _OPENS_MARKUP.search(indented)
