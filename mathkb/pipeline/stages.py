"""The one place that orders the stages: Source → Article → edges and links → Analysis."""

from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mathkb import ingest, linking
from mathkb.classify.shipped import with_predicted_category
from mathkb.extractors import Extractor, get_extractor
from mathkb.extractors.dependencies import find_dependencies
from mathkb.extractors.inline import inline_premises, with_formulas
from mathkb.ingest import Source
from mathkb.linking.citations.taken import taken_from
from mathkb.linking.own_model import own_model_version
from mathkb.linking.phrases.options import LIVE, PhraseOptions
from mathkb.linking.vocabulary import load_vocabulary, vocabulary_version
from mathkb.model import Analysis, Article
from mathkb.model.places import with_places
from mathkb.pipeline import versions
from mathkb.support.digest import digest


class Pipeline(Struct, frozen=True):
    """Small and picklable: a worker loads the models that it names once, on first use."""

    extractor: str = "default"
    options: tuple[tuple[str, object], ...] = ()
    phrases: PhraseOptions = PhraseOptions()

    def run(self, source: Source) -> Analysis:
        return self.analyze(self.read(source))

    def read(self, source: Source) -> Article:
        return with_places(ingest.read(source))

    def analyze(self, article: Article) -> Analysis:
        return self.link(self.extract(Analysis(article, self.extractor)))

    def extract(self, analysis: Analysis) -> Analysis:
        method = _extractor(self.extractor, self.options)
        found = method.extract(analysis.article)
        inline = inline_premises(analysis.article)
        dependencies = find_dependencies(analysis.article, found.derivations)
        return replace(
            analysis,
            dependencies=dependencies.edges,
            extractor=method.name,
            derivations=with_formulas(found.derivations, inline),
            inline_premises=inline,
            ranking=found.ranking,
            warnings=found.warnings + dependencies.warnings,
        )

    def link(self, analysis: Analysis) -> Analysis:
        """The category comes first, since it tells the linker what a symbol or a word usually means."""
        article = with_predicted_category(analysis.article)
        links = linking.link(article, load_vocabulary(), self.phrases)
        return replace(
            analysis,
            article=article,
            identifiers=links.identifiers,
            formula_links=links.formula_links,
            mentions=links.mentions,
            statement_links=links.statement_links,
            terms=links.terms,
            taken_from=taken_from(article),
        )

    @property
    def uses_network(self) -> bool:
        return _extractor(self.extractor, self.options).name in ("llm", "hybrid") or self.phrases.backend in LIVE

    def extraction_version(self) -> str:
        return digest(_extractor(self.extractor, self.options).signature, str(versions.EXTRACTION))

    def linker_version(self) -> str:
        return digest(vocabulary_version() + own_model_version(), self.phrases.signature, str(versions.LINKING))


def file_version(source: Source) -> str:
    """The name counts, because it can give the id. The folder does not, so that a library can be moved."""
    names = (Path(source.name).name, source.main)
    return digest(source.checksum(), *names, str(versions.READING))


@cache
def _extractor(name: str, options: tuple[tuple[str, object], ...]) -> Extractor:
    return get_extractor(name, **dict(options))
