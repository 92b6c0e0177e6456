"""Reads entities through pywikibot, kept from the user's own bot configuration and working folder."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from mathkb.errors import ServiceError, UsageError
from mathkb.linking.wikidata.items import Entity
from mathkb.linking.wikidata.service import Service, lagging, rate_limited, status_error, unavailable
from mathkb.support.digest import digest
from mathkb.support.home import home

BATCH = 50  # the most ids or titles that one request may name


def entities_by_id(service: Service, qids: Sequence[str]) -> list[Entity]:
    """The entities with these ids. A merged one comes under the id that it redirects to; a deleted one is left out."""
    return _get_entities(service, ids=qids, props="labels|descriptions|aliases|claims|sitelinks")


def entities_by_title(service: Service, titles: Sequence[str]) -> list[Entity]:
    """The items of those titles that name a page of the English Wikipedia."""
    return _get_entities(
        service, sites="enwiki", titles=titles, props="labels|descriptions|sitelinks", sitefilter="enwiki"
    )


def _get_entities(service: Service, **parameters: object) -> list[Entity]:
    languages = list(dict.fromkeys((service.language, "mul", "en")))
    parameters = {"action": "wbgetentities", "languages": languages, **parameters}
    found = rate_limited(service, service.api_url, lambda: _submit(service, parameters))
    return [entity for entity in found.values() if "missing" not in entity]


def _submit(service: Service, parameters: dict[str, object]) -> dict[str, Entity]:
    url = service.api_url
    with _configured(service) as (pywikibot, replies):
        errors = pywikibot.exceptions
        try:
            site = _site(url)
            # Making a site sends a request too, and hides its failure.
            _check_status(service, replies)
            reply = pywikibot.data.api.Request(site=site, parameters=parameters, throttle=False).submit()
        except errors.APIError as error:
            _check_status(service, replies)
            if error.code == "ratelimited" or error.code.startswith("internal_api_error"):
                raise unavailable(service, url, error.code, service.patience) from error
            raise ServiceError(f"{url} answered {error.code} ({error.info}); check the endpoint") from error
        except errors.MaxlagTimeoutError as error:
            raise lagging(service, replies[-1].headers.get("Retry-After")) from error
        except (errors.Error, OSError) as error:
            _check_status(service, replies)
            raise unavailable(service, url, "the reply was not JSON" if replies else "no connection") from error
    _check_status(service, replies)
    if not isinstance(entities := reply.get("entities"), dict):
        raise unavailable(service, url, "the reply had no entities")
    return entities


def _check_status(service: Service, replies: list[Any]) -> None:
    if replies and not (last := replies[-1]).ok:
        raise status_error(service, service.api_url, last.status_code, last.headers.get("Retry-After"))


@contextmanager
def _configured(service: Service) -> Iterator[tuple[Any, list[Any]]]:
    """Gives pywikibot, quiet and with no retries of its own, and a list that gathers its HTTP replies."""
    pywikibot = _import_pywikibot()
    replies: list[Any] = []
    settings = {
        "max_retries": 0,
        "socket_timeout": service.timeout,
        "user_agent_format": service.user_agent.replace("{", "{{").replace("}", "}}") + " {pwb}",
    }
    config, session = pywikibot.config, pywikibot.comms.http.session
    # The process may use pywikibot for other work too, so all is put back.
    before = {name: getattr(config, name) for name in settings}, session.hooks, logging.root.manager.disable
    vars(config).update(settings)
    session.hooks = {"response": [lambda reply, **_: replies.append(reply)]}
    logging.disable(logging.ERROR)
    try:
        yield pywikibot, replies
    finally:
        vars(config).update(before[0])
        session.hooks = before[1]
        logging.disable(before[2])


@cache
def _import_pywikibot() -> Any:
    # On import, pywikibot runs the user-config.py of the working folder, and later writes files there, unless
    # PYWIKIBOT_DIR names a folder that has such a file of its own.
    folder = home() / "wikidata" / "pywikibot"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "user-config.py").touch(mode=0o600)
    os.environ["PYWIKIBOT_DIR"] = str(folder)
    try:
        import pywikibot
    except ModuleNotFoundError as error:
        raise UsageError("this needs pywikibot; run `pip install pywikibot`, which may need a C compiler") from error
    return pywikibot


@cache
def _site(api_url: str) -> Any:
    pywikibot = _import_pywikibot()
    # pywikibot keeps sites and cached replies by name, so each endpoint needs its own.
    name = f"mathkb{digest(api_url, length=8)}"
    return pywikibot.Site(name, pywikibot.family.AutoFamily(name, api_url), interface="DataSite")
