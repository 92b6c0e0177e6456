"""Who builds on whom: the citations among the library's papers, weighed by the results that rest on them."""

from msgspec import Struct

from mathkb.kb.indexes import citing, tallies
from mathkb.kb.papers import Papers, titles_of
from mathkb.support.batches import page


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
            # The weightiest links are among those of as many articles, ranked by the weightiest link of each.
            ids = (id for id, _ in page(tallies.ranked(self.store, "citing", offset + limit), offset + limit, 0))
            every = ((id, *link) for id, own in citing.links_from(self.store, ids).items() for link in own.items())
            links = page(sorted(every, key=lambda link: (-link[2], link)), limit, offset)
        else:
            rows = self.store.rows("paper-links-of", article=self.article_id(article), limit=limit, offset=offset)
            links = [(row["citing"], row["cited"], row["results"]) for row in rows]
        titles = titles_of(self.store, (id for link in links for id in link[:2]))
        held = (link for link in links if link[0] in titles and link[1] in titles)
        return [PaperLink(start, titles[start], end, titles[end], results) for start, end, results in held]
