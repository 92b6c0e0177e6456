"""Bibliographies: the fields of an entry, and the citations that a text makes in plain words."""

from mathkb.ingest.bibliography.entries import parse_bibliography, parse_entry, parse_journal_reference
from mathkb.ingest.bibliography.finder import CitationFinder

__all__ = ["CitationFinder", "parse_bibliography", "parse_entry", "parse_journal_reference"]
