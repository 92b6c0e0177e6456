"""The base class of extractors, and the record that they return."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import asdict

from mathkb.model import Article, Derivation
from mathkb.model.ranking import rank_equations, times_cited

Share = Annotated[float, Meta(ge=0, le=1)]


class Extraction(Struct, frozen=True):
    derivations: tuple[Derivation, ...] = ()
    ranking: tuple[str, ...] = ()  # anchors, by how likely each is the key equation
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        article: Article,
        derivations: Iterable[Derivation],
        warnings: Iterable[str] = (),
        doubtful: Iterable[Derivation] = (),
    ) -> "Extraction":
        """Put the edges in reading order, and rank the equations by them and by those too `doubtful` to be drawn."""
        position = {equation.anchor: equation.position for equation in article.equations}
        edges = tuple(sorted(derivations, key=lambda edge: (position[edge.result], position[edge.premise])))
        return cls(edges, rank_equations(article.equations, [*edges, *doubtful], times_cited(article)), tuple(warnings))


class Extractor(Struct, frozen=True, dict=True):
    """A method of finding edges. The fields of a subclass are its options."""

    name: ClassVar[str]

    @property
    def settings(self) -> dict[str, object]:
        """All that decides its output: the options, with a file's checksum in place of its path."""
        return asdict(self)

    @property
    def signature(self) -> str:
        """Changes whenever the same article could give other edges."""
        return " ".join([self.name, *(f"{option}={value}" for option, value in self.settings.items())])

    def extract(self, article: Article) -> Extraction:
        raise NotImplementedError
