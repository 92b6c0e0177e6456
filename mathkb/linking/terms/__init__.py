"""The notions that a paper defines or names: each is a concept of the vocabulary, or else a term of the library."""

from mathkb.linking.terms.names import term_id

__all__ = ["term_id"]
