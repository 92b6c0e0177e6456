"""Citations by key, such as `[@euler, p. 3]`, and the entries that they name in the paper's `.bib` files."""

import re

from msgspec.structs import replace

from mathkb.ingest.builder import ArticleBuilder
from mathkb.ingest.markdown.files import locate
from mathkb.ingest.markdown.pieces import Keys, Pieces
from mathkb.ingest.source import Source
from mathkb.model import BibEntry, Citation
from mathkb.model.names import surname


def cited_entries(names: list[str], pieces: Pieces, builder: ArticleBuilder) -> list[BibEntry]:
    """The entries of these `.bib` files that the paper cites, without labels. The LaTeX reader reads them."""
    keys = [cited.key for piece in pieces if isinstance(piece, Keys) for cited in piece.keys]
    source, databases = builder.source, []
    for name in dict.fromkeys(names if keys else ()):
        if (path := locate(source.files, name, source.main)) and path.lower().endswith(".bib"):
            databases.append(source.text(path))
        else:
            builder.warn(
                f"the bibliography {name} is not read, as it is no .bib file in the paper's folder", located=False
            )
    if not databases:
        return []
    from mathkb.ingest import latex  # slow to import

    listed = ",".join(key for key in dict.fromkeys(keys) if not re.search(r"[\\{}%#]", key))
    document = (
        rf"\documentclass{{article}}\begin{{document}}Cited.\nocite{{{listed}}}\bibliography{{all}}\end{{document}}"
    )
    files = {"main.tex": document.encode(), "all.bib": "\n".join(databases).encode()}
    return [replace(entry, label="") for entry in latex.read(Source(source.name, files, "main.tex")).bibliography]


def citation_of(cited: Keys, entries: dict[str, BibEntry]) -> Citation:
    """A citation by keys, printed by number where the entries have one, else by author and year as pandoc does."""
    known = [entries[one.key] for one in cited.keys if one.key in entries]
    is_dated = bool(known) and all(entry.authors and entry.year and not entry.label for entry in known)
    printed = []
    for one in cited.keys:
        entry, note = entries.get(one.key), f", {one.locator}" if one.locator else ""
        if entry is None or not is_dated:
            name = f"{(entry.label if entry else '') or one.key}{note}"
        elif cited.form == "in_text":
            name = f"{_authors(entry)} ({entry.year}{note})"
        else:
            name = f"{_authors(entry)} {entry.year}{note}"
        printed.append(f"{one.before} {name}".strip())
    text = ("; " if is_dated or any(one.locator for one in cited.keys[:-1]) else ", ").join(printed)
    text = f"[{text}]" if not is_dated else text if cited.form == "in_text" else f"({text})"
    return Citation(text, tuple(one.key for one in cited.keys), cited.keys[-1].locator or None)


def _authors(entry: BibEntry) -> str:
    names = [
        next((w for w in name.replace(",", " ").split() if surname(w) == surname(name)), name) for name in entry.authors
    ]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
