"""Source → Article, whatever the format."""

from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest.bibliography import parse_journal_reference
from mathkb.ingest.formats import detect
from mathkb.ingest.source import Source
from mathkb.model import Article, Metadata
from mathkb.model.ids import parse_arxiv_id
from mathkb.support.text import garbled_word


def read(source: Source) -> Article:
    """Read one paper. The message of an InputError begins with the source's name."""
    try:
        found = detect(source)
        article = found.read(source)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from error
    warnings = source.warnings + article.warnings
    if found.name != "pdf" and (word := garbled_word(" ".join([article.title, *(s.text for s in article.sentences)]))):
        cause = "the file is in an encoding that it does not declare; save it as UTF-8"
        warnings = (f"its text is garbled, as in “{word[:20]}”: {cause}", *warnings)
    if not article.equations:
        warnings += ("no display equations were found",)
    # Only the first few are shown, and a lack of references matters less than a lost or misread equation.
    warnings = tuple(sorted(warnings, key=lambda warning: warning.startswith("the bibliography")))
    article = replace(article, format=found.name, checksum=source.checksum(), warnings=warnings)
    return with_metadata(article, source.metadata) if source.metadata else article


def with_metadata(article: Article, metadata: Metadata) -> Article:
    """Take a catalogue's word for the id, front matter and categories; keep the paper's own where it is silent."""
    return replace(
        article,
        id=metadata.id,
        id_origin="arxiv" if parse_arxiv_id(metadata.id) else article.id_origin,
        version=(article.version if article.id == metadata.id else None) or metadata.version,
        title=metadata.title or article.title,
        abstract=article.abstract or metadata.abstract,
        authors=metadata.authors or article.authors,
        date=metadata.date or article.date,
        licence=metadata.licence or article.licence,
        categories=tuple(dict.fromkeys(metadata.categories + article.categories)),
        doi=article.doi or metadata.doi,
        published=parse_journal_reference(metadata.journal_ref) if metadata.journal_ref else article.published,
    )
