"""The Python API, which every other interface calls. Each module of this package gives it the methods of one task."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from mathkb.cypher import named_query
from mathkb.cypher.schema import FORMAT_VERSION
from mathkb.errors import NotFoundError
from mathkb.kb.adding import Adding
from mathkb.kb.corrections import Corrections
from mathkb.kb.exporting import Exporting
from mathkb.kb.gold import Gold
from mathkb.kb.library_map import LibraryMap
from mathkb.kb.papers import find_id
from mathkb.kb.review import Review
from mathkb.kb.sections import Sections
from mathkb.kb.shared_formulas import SharedFormulas
from mathkb.kb.terms import Terms
from mathkb.store.address import Login, locate
from mathkb.store.store import Store
from mathkb.store.user_query import QueryResult
from mathkb.support.home import default_db


class KnowledgeBase(Adding, Terms, Corrections, Review, Gold, Exporting, SharedFormulas, Sections, LibraryMap):
    """A store of papers: a folder, or a Neo4j URI. The default is $MATHKB_DB, else ./mathkb-data.

    It is safe to share between threads. Close it, or use it in a `with` block. A store of an earlier format is
    migrated when it is opened.
    """

    def __init__(self, db: str | os.PathLike[str] | None = None, *, create: bool = True) -> None:
        place = default_db() if db is None else db
        self._place = place if isinstance(place, str) else Path(place)
        self.store = Store(self._place, create=create)
        if self.store.format not in (None, FORMAT_VERSION):
            from mathkb.kb.migration import migrate

            try:
                migrate(self.store)
            except BaseException:
                self.close()
                raise

    def __repr__(self) -> str:
        found = locate(self._place)  # leaves out a password in the address
        return f"<KnowledgeBase at {found if isinstance(found, Path) else found.address}>"

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return int(self.store.column("count-articles")[0])

    def __bool__(self) -> bool:
        return True

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, timeout: float = 30, limit: int | None = None
    ) -> QueryResult:
        """Run read-only Cypher."""
        return self.store.connection.user_query(cypher, parameters, timeout, limit)

    def run_named(
        self, name: str, parameters: Mapping[str, Any] | None = None, *, timeout: float = 30, limit: int | None = None
    ) -> QueryResult:
        """Run one of `mathkb.cypher.named_queries()`. Articles and results may be named in any spelling."""
        named = named_query(name)
        given = {key: str(value).upper() if key == "qid" else str(value) for key, value in (parameters or {}).items()}
        named.check(given)
        result = self.query(named.cypher, given, timeout=timeout, limit=limit)
        if result.rows or "article" not in given:
            return result
        exact = given | {"article": find_id(self.store, given["article"]) or ""}
        for key in given.keys() & {"equation", "from", "to"}:
            if not self.store.rows("named-result", article=exact["article"], equation=given[key]):
                with suppress(NotFoundError):
                    exact[key] = f"@{self.paper(exact['article']).result(given[key]).key}"
        return result if exact == given else self.query(named.cypher, exact, timeout=timeout, limit=limit)

    def login(self) -> Login:
        """What another Bolt client needs in order to read the store."""
        return self.store.connection.login()
