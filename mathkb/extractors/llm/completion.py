"""Reads the body of a chat completion, in the shapes that OpenAI, Gemini, Ollama, Mistral and gateways give it."""

import re

import msgspec
from msgspec import Struct

from mathkb.errors import ServiceError

_CUT_SHORT = re.compile(r"length|max_tokens", re.IGNORECASE)
_BLOCKED = re.compile(r"filter|safety|sensitive|refusal|recitation|prohibited", re.IGNORECASE)
# A tokeniser seldom joins any two of these, and Ollama's contexts are powers of two unless the user says otherwise.
_PIECE = re.compile(r"[^\w\n]?[^\W\d_]+|\d{1,3}|[^\w\s]+")
_TOKENS_PER_PIECE = 0.9
_CHARACTERS_PER_TOKEN = 4.5
_CONTEXT_SIZES = [1024 << power for power in range(9)]


class Reply(Struct, frozen=True):
    text: str
    stopped: str = ""  # why the model ended early: "length", or a content filter's own words


class PromptCutError(ServiceError):
    """The server dropped a part of the prompt to fit its context, and answered the rest."""

    def __init__(self, tokens: int) -> None:
        super().__init__(f"it read only {tokens} tokens of the prompt")
        self.tokens = tokens


class _Error(Struct):
    message: str = ""
    code: int | str | None = None


class _Block(Struct):
    type: str = "text"
    text: str | None = None


class _Message(Struct):
    content: str | list[_Block | str] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message | None = None  # Gemini sends none with an answer that it has blocked
    finish_reason: str | None = None
    error: _Error | str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None


class _Completion(Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: _Error | str | None = None


def error_in(body: bytes) -> tuple[str, int | None] | None:
    """The message and HTTP status of an error object, which a gateway may send under status 200."""
    completion = _decode(body)
    error = completion.error or next((choice.error for choice in completion.choices or ()), None)
    if isinstance(error, _Error):
        return error.message, int(error.code) if re.fullmatch(r"[45]\d\d", str(error.code)) and error.code else None
    return (error, None) if error else None


def reply_in(body: bytes, prompt: str) -> Reply | None:
    """The reply, or None if the body is no completion. Raises PromptCutError if the model missed some of `prompt`."""
    completion = _decode(body)
    if not completion.choices:
        return None
    if (tokens := completion.usage and completion.usage.prompt_tokens) and _was_cut(prompt, tokens):
        raise PromptCutError(tokens)
    choice = completion.choices[0]
    message, reason = choice.message or _Message(), choice.finish_reason or ""
    blocks = message.content if isinstance(message.content, list) else [message.content or ""]
    text = "".join(one if isinstance(one, str) else one.text or "" for one in blocks if _is_answer(one))
    if message.refusal or _BLOCKED.search(reason):
        return Reply(text, "refusal" if message.refusal else re.sub(r"[^\w: ]", "", reason)[:60])
    return Reply(text, "length" if _CUT_SHORT.search(reason) else "")


def _decode(body: bytes) -> _Completion:
    try:
        found: _Completion | list[_Completion] = msgspec.json.decode(body, type=_Completion | list[_Completion])
    except (msgspec.DecodeError, UnicodeDecodeError):
        return _Completion()
    return next(iter(found), _Completion()) if isinstance(found, list) else found  # Gemini wraps errors in a list


def _is_answer(block: _Block | str) -> bool:
    return isinstance(block, str) or block.type in ("text", "output_text")


def _was_cut(prompt: str, tokens: int) -> bool:
    """Whether the server counted fewer tokens than the prompt can have, or just as many as a context holds.

    Ollama gives no other sign. It keeps either a whole context or half of one, give or take a few tokens.
    """
    fewest = min(_TOKENS_PER_PIECE * len(_PIECE.findall(prompt)), len(prompt) / _CHARACTERS_PER_TOKEN)
    return tokens < fewest or any(abs(tokens - size) <= 4 for size in _CONTEXT_SIZES)
