"""The LLM method of Prasad, Kim and Kani: a language model reads the article and lists the edges."""

from functools import cached_property
from typing import Annotated

from msgspec import Meta

from mathkb.errors import ServiceError
from mathkb.extractors.base import Extraction, Extractor
from mathkb.extractors.llm.client import Endpoint
from mathkb.extractors.llm.completion import PromptCutError
from mathkb.extractors.llm.prompt import REMINDER, PromptPart, split_article
from mathkb.extractors.llm.replies import Answer, AnswerCache, read_reply
from mathkb.model import Article, Derivation

_SCORE = 0.6  # a model gives no degrees; about this share of a strong one's edges are right
_MIN_CHARACTERS = 1000
_CHARACTERS_PER_TOKEN = 2  # of the paper in a part; few, to leave room for the instructions and the answer
_IN_SMALLER_PARTS = "try --option characters=8000"


class UnusableReplyError(ServiceError):
    """The model answered, but with no list of edges."""


class LanguageModel(Extractor, frozen=True):
    """Asks a chat model for the edges of each part of a paper."""

    name = "llm"

    url: str | None = None
    model: str | None = None
    characters: Annotated[int, Meta(ge=_MIN_CHARACTERS)] = 100_000  # of the article, in one request
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 300
    attempts: Annotated[int, Meta(ge=1)] = 4
    cache: bool = True

    def __post_init__(self) -> None:
        _ = self.settings  # a missing endpoint is one wrong call, not a failure of each paper

    @cached_property
    def endpoint(self) -> Endpoint:
        return Endpoint.configured(self.url, self.model)

    @property
    def settings(self) -> dict[str, object]:
        return {"url": self.endpoint.url, "model": self.endpoint.model, "characters": self.characters}

    def extract(self, article: Article) -> Extraction:
        characters = self.characters
        while True:
            parts = split_article(article, characters)
            try:
                return self._extraction(article, parts, characters)
            except PromptCutError as error:
                longest = min(characters, max(len(part.prompt) for part in parts))
                if characters == _MIN_CHARACTERS:
                    raise UnusableReplyError(
                        f"{self.endpoint.model} has too small a context: {error}; "
                        "start the server with a larger one, such as OLLAMA_CONTEXT_LENGTH=32768"
                    ) from None
                characters = max(min(longest // 2, _CHARACTERS_PER_TOKEN * error.tokens), _MIN_CHARACTERS)

    def _extraction(self, article: Article, parts: list[PromptPart], characters: int) -> Extraction:
        model = self.endpoint.model
        pairs: dict[tuple[str, str], None] = {}
        warnings: list[str] = []
        unread = 0
        for part in parts:
            answer = self._answer(part)
            where = f"for {part.equations[0].name} to {part.equations[-1].name}"
            if isinstance(answer, str):
                unread += 1
                cause, remedy = _why_incomplete(answer)
                warnings.append(f"{model} gave no list of edges {where}, as it {cause}; {remedy}")
                continue
            pairs.update(dict.fromkeys(answer.edges))
            if answer.stopped:
                cause, remedy = _why_incomplete(answer.stopped)
                warnings.append(f"{model} {cause} {where}, so edges may be missing; {remedy}")
            if answer.unknown:
                warnings.append(
                    f"{model} named ids that are no equations {where}; left out: {', '.join(answer.unknown[:5])}"
                )
        if parts and unread == len(parts):
            raise UnusableReplyError(warnings[0])
        if characters < self.characters:
            warnings.append(
                f"{model} could not read all that it was sent, so the paper went in parts of {characters} characters; "
                "a larger context, such as OLLAMA_CONTEXT_LENGTH=32768, shows it more at once"
            )
        name = {equation.anchor: equation.name for equation in article.equations}
        derivations = (
            Derivation(premise, result, _SCORE, f"{self.endpoint.model} reads {name[result]} as from {name[premise]}")
            for premise, result in pairs
        )
        return Extraction.of(article, derivations, warnings)

    def _answer(self, part: PromptPart) -> Answer | str:
        """The model's answer or, if it gave no list, why it stopped early (which may be empty)."""
        cache = AnswerCache(self.endpoint.url, self.endpoint.model, part.prompt)
        if self.cache and (answer := cache.load()):
            return answer
        messages = [{"role": "user", "content": part.prompt}]
        for _ in range(2):
            reply = self.endpoint.chat(messages, self.timeout, self.attempts)
            if answer := read_reply(reply.text, part.equations, reply.stopped):
                if self.cache:
                    cache.save(answer)
                return answer
            if reply.stopped:
                break
            said = reply.text[:2000] or "…"
            messages += {"role": "assistant", "content": said}, {"role": "user", "content": REMINDER}
        return reply.stopped


def _why_incomplete(stopped: str) -> tuple[str, str]:
    """What the model did, and the remedy."""
    if stopped == "length":
        return "was cut off", _IN_SMALLER_PARTS
    if stopped:
        return f"was stopped by its provider ({stopped})", "try another model"
    return "twice answered in another form", f"use a larger model, or {_IN_SMALLER_PARTS}"
