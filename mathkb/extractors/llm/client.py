"""A chat endpoint that speaks OpenAI's protocol. The key is read from the environment at each request, and not kept."""

import logging
import os
from urllib.parse import urlsplit

import httpx
import msgspec
import stamina
from msgspec import Struct

from mathkb.errors import ServiceError, UsageError
from mathkb.support.rate_limit import seconds_asked

_KEY = "MATHKB_LLM_KEY"
# A provider's own variable is sent to that provider alone, and only encrypted.
_PROVIDER_KEYS = {
    ("https", "api.openai.com"): "OPENAI_API_KEY",
    ("https", "generativelanguage.googleapis.com"): "GEMINI_API_KEY",
}
_LONGEST_WAIT = 60
_REMEDIES = {
    400: "check the model's name, or send less at a time with --option characters=8000",
    401: f"put a valid key in {_KEY}",
    403: f"put a key that may use this model in {_KEY}",
    404: "check the model's name, and give the base URL as the provider states it, which often ends in /v1",
    413: "send less at a time with --option characters=8000",
}

# With no handler at all, Python prints "stamina.retry_scheduled" at each retry.
logging.getLogger("stamina").addHandler(logging.NullHandler())


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class Reply(Struct, frozen=True):
    text: str
    cut_off: bool = False


class Endpoint(Struct, frozen=True):
    url: str
    model: str

    @classmethod
    def configured(cls, url: str | None, model: str | None) -> "Endpoint":
        """There is no default: a paper goes only where the user says."""
        url = _base(url or os.environ.get("MATHKB_LLM_URL") or os.environ.get("OPENAI_BASE_URL"))
        model = (model or os.environ.get("MATHKB_LLM_MODEL") or "").strip()
        if not url or not model:
            raise UsageError(
                "no language model is named; give --option url=BASE_URL and --option model=NAME, "
                "or set MATHKB_LLM_URL and MATHKB_LLM_MODEL"
            )
        try:
            parsed = httpx.URL(url)
        except httpx.InvalidURL:
            parsed = httpx.URL()
        if parsed.scheme not in ("http", "https") or not parsed.host:
            raise UsageError("the language model's URL is not valid; give one such as http://localhost:11434/v1")
        if parsed.userinfo or parsed.query:
            raise UsageError(f"the language model's URL must hold no login or query; put the key in {_KEY}")
        return cls(url, model)

    def chat(self, messages: list[dict[str, str]], timeout: float, attempts: int) -> Reply:
        key = self._key()
        try:
            for attempt in stamina.retry_context(on=_worth_retrying, attempts=attempts, timeout=None, wait_initial=0.5):
                with attempt:
                    response = httpx.post(
                        f"{self.url}/chat/completions",
                        json={"model": self.model, "messages": messages},
                        headers={"Authorization": f"Bearer {key}"} if key else {},
                        timeout=timeout,
                    ).raise_for_status()
            choice = msgspec.json.decode(response.content, type=_Completion).choices[0]
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            said = _without(key, " ".join(error.response.text.split()))[:200]
            remedy = _REMEDIES.get(status, "try again later")
            raise ServiceError(f"{self.url} answered HTTP {status} ({said}); {remedy}") from None
        except httpx.TimeoutException:
            raise ServiceError(f"{self.url} gave no answer in {timeout:g} s; raise --option timeout") from None
        except httpx.HTTPError as error:
            cause = _without(key, str(error))
            raise ServiceError(f"{self.url} cannot be reached ({cause}); check the URL and the server") from None
        except (msgspec.DecodeError, IndexError):
            raise ServiceError(f"{self.url} did not answer as a chat endpoint; check the base URL") from None
        reply = _without(key, choice.message.content or "")
        if choice.finish_reason not in ("length", "content_filter"):
            return Reply(reply)
        # It may end in half an id, which could be another equation's.
        return Reply(reply[: max(reply.rfind("\n"), reply.rfind(";"), 0)], cut_off=True)

    def _key(self) -> str:
        address = urlsplit(self.url)
        variable = _PROVIDER_KEYS.get((address.scheme, address.hostname or ""), _KEY)
        if self.url == _base(os.environ.get("OPENAI_BASE_URL")):
            variable = "OPENAI_API_KEY"
        key = (os.environ.get(_KEY) or os.environ.get(variable) or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise UsageError(f"the language model's key holds characters that no key has; set {_KEY} again")
        return key


def _base(url: str | None) -> str:
    return (url or "").strip().rstrip("/").removesuffix("/chat/completions")


def _without(key: str, text: str) -> str:
    # Local servers are given placeholders such as "1", which are no secret and may be part of an id.
    return text.replace(key, "[key]") if len(key) >= 8 else text


def _worth_retrying(error: BaseException) -> bool | float:
    """Whether to try again, or after how many seconds if the server says."""
    if not isinstance(error, httpx.HTTPStatusError):
        return isinstance(error, httpx.TransportError)
    if error.response.status_code not in (408, 429) and not error.response.is_server_error:
        return False
    wait = seconds_asked(error.response.headers.get("Retry-After"))
    return True if wait is None else float(min(wait, _LONGEST_WAIT))
