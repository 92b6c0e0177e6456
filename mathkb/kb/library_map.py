"""Who builds on whom: the citations among the library's papers, weighed by the results that rest on them."""

from msgspec import Struct

from mathkb.kb.papers import Papers


class PaperLink(Struct, frozen=True):
    citing: str
    citing_title: str
    cited: str
    cited_title: str
    results: int  # those of the citing paper that are taken from the cited one


class LibraryMap(Papers):
    def paper_links(self, article: str | None = None, *, limit: int = 50, offset: int = 0) -> list[PaperLink]:
        """The library's papers that cite each other, or those pairs that one article is in; the weightiest first."""
        if article is None:
            rows = self.store.rows("paper-links", limit=limit, offset=offset)
        else:
            rows = self.store.rows("paper-links-of", article=self.paper(article).id, limit=limit, offset=offset)
        return [PaperLink(**row) for row in rows]
