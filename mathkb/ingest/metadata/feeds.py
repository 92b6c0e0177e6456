"""Replies of arXiv's API (Atom) and of its OAI-PMH service (the formats `arXiv` and `arXivRaw`)."""

from collections.abc import Iterator

from mathkb.errors import InputError
from mathkb.ingest.markup.trees import Element, local_name, parse_xml, text_of
from mathkb.ingest.metadata.fields import metadata_of
from mathkb.model import Metadata
from mathkb.model.ids import parse_arxiv_id


def feed_records(text: str) -> Iterator[Metadata]:
    root = parse_xml(text)
    if local_name(root) not in {"feed", "OAI-PMH"}:
        raise InputError("this XML is neither Atom nor OAI-PMH; give a reply of arXiv's API or OAI-PMH service")
    if (error := root.find("{*}error")) is not None:
        raise _error_reply(text_of(error) or error.get("code", ""))
    for record in root.iter("{*}entry", "{*}arXiv", "{*}arXivRaw"):
        if parse_arxiv_id(text_of(record.find("{*}id"))):
            yield from filter(None, [metadata_of(_fields(record).items())])
        elif text_of(record.find("{*}title")) == "Error":
            raise _error_reply(text_of(record.find("{*}summary")))
        else:
            raise InputError("this feed has entries with no arXiv id; give a reply of arXiv's API")


def _error_reply(reason: str) -> InputError:
    return InputError(f"this is an error reply of arXiv ({reason}); correct the query and fetch it again")


def _fields(record: Element) -> dict[str, object]:
    fields: dict[str, object] = {local_name(child): child.get("term") or text_of(child) for child in record}
    if "created" in fields:
        fields["created"] = _first_version_date(str(fields["created"]), str(fields["id"]))
    fields["category"] = [category.get("term") for category in record.iterfind("{*}category")]
    fields["versions"] = [
        [version.get("version"), text_of(version.find("{*}date"))] for version in record.iterfind("{*}version")
    ]
    fields["authors_parsed"] = [
        text_of(author.find("{*}name"))
        or [text_of(author.find(f"{{*}}{part}")) for part in ("keyname", "forenames", "suffix")]
        for author in record.iter("{*}author")
    ]
    return fields


def _first_version_date(created: str, article: str) -> str:
    """OAI-PMH's `created` may be the day of the latest version. Then only the month in the id is known of the first."""
    year, month = (digits := article.rpartition("/")[2])[:2], digits[2:4]
    announced = f"{19 if year >= '91' else 20}{year}-{month}"
    return created if created[:7] <= announced else announced
