"""Lists of people, as catalogues and front matter write them. Each name comes out with its given names first."""

import re
from itertools import takewhile

from mathkb.ingest.building.builder import clean

_AFFILIATION = re.compile(r"\((?:[^()]|\([^()]*\))*\)|<[^<>]*@[^<>]*>")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]{1,3}\.?[ -]?|[A-Z][a-z]\.[ -]?)+")
_PARTICLE = r"(?:[a-z']+|Van|Von|De[lnr]?|Della|Di|Da|Dos|Du|La|Le|El|Al|Ben|St\.?|Mac|Ter|Ten)"
_FAMILY_NAME = re.compile(rf"(?:{_PARTICLE} )*[^\s.]+")
_ORGANISATION = re.compile(r"\b(?:Collaboration|Consortium|Group|Team|Inc|Ltd|Universit|Institut)")
ADDRESS = re.compile(
    r"(?i)univ|institut|istitut|depart|dept|dipart|laborat|\blabs?\b|school|college|cent(?:er|re|ro)\b|facult|academy"
    r"|observator|research|physi[ckq]|mathemat|science|@|\bdated\b|received|\bcern\b|\binc\b|google|corporation|\busa\b"
    r"|division|foundation|e-?mail|communicated|\bgroup\b|\b(?:member|fellow|ieee|article|keywords|united|street)\b"
)
FULL_NAME = re.compile(
    r"(?:(?:[^\Wa-z\d][\w’'.-]*|van|von|de[rnl]?|d[aiu]|la|le|dos|ten|ter|[a-z]’\w+) ){1,4}[^\Wa-z\d][\w’'-]+"
    r"|(?:[A-Z]\.-?)+[^\Wa-z\d][\w’'-]+|[\u4e00-\u9fff]{2,3}"
)
_HAN_NAMES = re.compile(r"[\u4e00-\u9fff]{2,3}(?: [\u4e00-\u9fff]{2,3})+")
_FOOTNOTE_MARK = re.compile(r"\$[^$]*\$|\d[\d,]*|[∗†‡§¶⋆✉\uf000-\uf0ff]|\\")
_BETWEEN_PEOPLE = re.compile(r"[,;·│|&•，、]|\b(?:and|AND|[bB]y|BY)\b")


def people_in(value: object) -> list[str]:
    """The names in a string, a record, or a list of either."""
    if isinstance(value, list):
        return list(filter(None, map(_person, value)))
    if not isinstance(value, str):
        return list(filter(None, [_person(value)]))
    text = _AFFILIATION.sub("", clean(value)).strip("[]")
    if re.fullmatch(r"""(?:\s*(['"]).*?\1\s*,?)+""", text):  # a list as Python prints it
        return [_in_order(name) for _, name in re.findall(r"""(['"])(.*?)\1(?=\s*(?:,|$))""", text)]
    parts = [re.sub(r"^(?:and|&) ", "", part.strip(" ,")) for part in re.split(r"[;|]", text)]
    if len(parts) > 1 and all(map(_is_one_person, parts)):
        return list(filter(None, map(_in_order, parts)))
    groups = [group.strip(" ,") for part in parts for group in re.split(r"(?:^|,? )(?:and|&) ", part)]
    return [name for group in groups for name in _comma_separated(group) if name not in ("", "others", "et al.")]


def people_in_byline(text: str) -> list[str]:
    """The names that lines under a title begin with, before any address. Nothing if the lines hold other words."""
    names: list[str] = []
    for line in _FOOTNOTE_MARK.sub(",", _AFFILIATION.sub(",", text)).split("\n"):
        parts = filter(None, (clean(part).strip(" .") for part in _BETWEEN_PEOPLE.split(line)))
        listed = list(takewhile(lambda part: not ADDRESS.search(part), parts))
        listed = [name for part in listed for name in (part.split() if _HAN_NAMES.fullmatch(part) else [part])]
        if not listed or not all(map(FULL_NAME.fullmatch, listed)) or _FOOTNOTE_MARK.match(text):
            break
        names += (name.title() if name.isupper() else name for name in listed)
    return names


def _person(value: object) -> str:
    if isinstance(value, list):  # arXiv's: family name, given names, suffix, affiliations
        return clean(" ".join(part for part in (*value[1:2], *value[:1], *value[2:3]) if isinstance(part, str)))
    if not isinstance(value, dict):
        return _in_order(clean(value)) if isinstance(value, str) else ""
    if name := value.get("name") or value.get("literal"):
        return _person(name if not isinstance(name, dict) or "name" not in name else "")
    parts = {re.sub(r"[-_ ]?names?$", "", str(key).lower()): part for key, part in value.items()}
    keys = ("given", "first", "middle", "dropping-particle", "non-dropping-particle", "family", "last", "sur", "suffix")
    return clean(" ".join(part for key in keys if isinstance(part := parts.get(key), str)))


def _is_one_person(text: str) -> bool:
    return " and " not in text and len([part for part in text.split(",") if not _SUFFIX.fullmatch(part.strip())]) <= 2


def _in_order(name: str) -> str:
    """ "Ann Writer Jr." for "Writer, Ann, Jr." and for BibTeX's "Writer, Jr., Ann"."""
    parts = [part for part in map(str.strip, name.split(",")) if part]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    names = [part for part in parts if part not in suffixes]
    return " ".join([names[1], names[0], *suffixes]) if len(names) == 2 and not _ORGANISATION.search(name) else name


def _comma_separated(text: str) -> list[str]:
    """A comma parts two people in "A. One, B. Two", but one person's names in "One, A." and "van Two, Bo"."""
    parts: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if parts and _SUFFIX.fullmatch(part):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    are_surnames = all(_FAMILY_NAME.fullmatch(family.partition(",")[0]) for family, _ in pairs)
    is_inverted = len(parts) % 2 == 0 and (
        all(_INITIALS.fullmatch(given.partition(",")[0]) for _, given in pairs)
        or are_surnames
        or (len(parts) == 2 and "." not in parts[0] and bool(re.fullmatch(r"[^\s.]+(?: \w\.)*", parts[1])))
    )
    return [_in_order(f"{family}, {given}") for family, given in pairs] if is_inverted else parts
