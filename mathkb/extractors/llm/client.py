"""A chat endpoint that speaks OpenAI's protocol. The key is read from the environment at each request, and not kept."""

import os
import re
from urllib.parse import urlsplit

import httpx2
from msgspec import Struct

from mathkb.errors import ServiceError, UsageError
from mathkb.extractors.llm.completion import Reply, error_in, reply_in
from mathkb.support.rate_limit import seconds_asked, try_again
from mathkb.support.retry import Backoff, TemporaryError, retry

_KEY = "MATHKB_LLM_KEY"
# A provider's own variable is sent to that provider alone, and only encrypted.
_PROVIDER_KEYS = {
    ("https", "api.openai.com"): "OPENAI_API_KEY",
    ("https", "generativelanguage.googleapis.com"): "GEMINI_API_KEY",
}
_FIRST_WAIT = 0.5
_QUOTA_WAIT = 20  # seconds, after a 429 that names no wait; three of them outlast a quota for each minute
_REMEDIES = {
    400: "check the model's name, or send less at a time with --option characters=8000",
    401: f"put a valid key in {_KEY}",
    403: f"put a key that may use this model in {_KEY}",
    404: "check the model's name, and give the base URL as the provider states it, which often ends in /v1",
    413: "send less at a time with --option characters=8000",
}


class Endpoint(Struct, frozen=True):
    """A model at a base URL."""

    url: str
    model: str

    @classmethod
    def configured(cls, url: str | None, model: str | None) -> "Endpoint":
        """The endpoint in the options, else the environment. There is no default: a paper goes nowhere unasked."""
        url = _base(url or os.environ.get("MATHKB_LLM_URL") or os.environ.get("OPENAI_BASE_URL"))
        model = (model or os.environ.get("MATHKB_LLM_MODEL") or "").strip()
        if not url or not model:
            raise UsageError(
                "no language model is named; give --option url=BASE_URL and --option model=NAME, "
                "or set MATHKB_LLM_URL and MATHKB_LLM_MODEL"
            )
        try:
            parsed = httpx2.URL(url)
        except httpx2.InvalidURL:
            parsed = httpx2.URL()
        if parsed.scheme not in ("http", "https") or not parsed.host:
            raise UsageError("the language model's URL is not valid; give one such as http://localhost:11434/v1")
        if parsed.userinfo or parsed.query:
            raise UsageError(f"the language model's URL must hold no login or query; put the key in {_KEY}")
        return cls(url, model)

    def chat(self, messages: list[dict[str, str]], timeout: float, attempts: int) -> Reply:
        """The model's reply. Raises PromptCutError if the server did not show it the whole of the messages."""
        key = self._key()
        body = retry(lambda: self._post(messages, key, timeout, Backoff(_FIRST_WAIT, attempts)))
        reply = reply_in(body, "\n".join(message["content"] for message in messages))
        if reply is None:
            raise ServiceError(f"{self.url} did not answer as a chat endpoint; check the base URL")
        return Reply(_without(key, reply.text), reply.stopped)

    def _post(self, messages: list[dict[str, str]], key: str, timeout: float, backoff: Backoff) -> bytes:
        try:
            response = httpx2.post(
                f"{self.url}/chat/completions",
                json={"model": self.model, "messages": messages},
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=httpx2.Timeout(timeout, connect=min(timeout, 10)),
            )
        except httpx2.ReadTimeout:  # not sent again: the model is still at work on it, and it is paid for
            raise ServiceError(f"{self.url} gave no answer in {timeout:g} s; raise --option timeout") from None
        except httpx2.HTTPError as error:
            cause = _without(key, str(error) or type(error).__name__)
            failure = ServiceError(f"{self.url} cannot be reached ({cause}); check the URL and the server")
            raise TemporaryError(failure, backoff) from None
        stated = error_in(response.content)
        if response.is_success and not stated:
            return response.content
        message, code = stated or ("", None)
        status = code if code and response.is_success else response.status_code
        said = _without(key, " ".join((message or response.text).split()))[:200]
        wait = _asked_wait(response, status)
        answer = "an error" if status == 200 else f"HTTP {status}"
        failure = ServiceError(f"{self.url} answered {answer} ({said}); {_REMEDIES.get(status, try_again(wait))}")
        raise TemporaryError(failure, backoff, wait) if status in (408, 429) or status >= 500 else failure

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


def _asked_wait(response: httpx2.Response, status: int) -> float | None:
    """The seconds to wait before the next request. Gemini gives them in the body, and others in a header."""
    in_body = re.search(r'retryDelay\\?"\s*:\s*\\?"([\d.]+)s', response.text)
    wait = seconds_asked(in_body[1] if in_body else response.headers.get("Retry-After"))
    if in_body and wait:
        wait += 1  # Gemini rounds it down
    return _QUOTA_WAIT if wait is None and status == 429 else wait
