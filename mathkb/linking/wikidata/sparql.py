"""SELECT queries through SPARQLWrapper, in plain SPARQL 1.1 so that either of Wikidata's engines runs them."""

import json
from contextlib import suppress
from http.client import HTTPException, IncompleteRead
from urllib.error import HTTPError

from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException

from mathkb.errors import ServiceError
from mathkb.linking.wikidata.service import Service, rate_limited, status_error, unavailable

Row = dict[str, str]

_ERROR_BYTES = 100_000  # an error repeats the query
_PREFIXES = """\
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX schema: <http://schema.org/>
"""


class QueryTimeoutError(ServiceError):
    """The query asked for too much at once. Repeating it is useless; a smaller one may pass."""

    def __init__(self, url: str) -> None:
        super().__init__(f"{url} gave no whole answer in time; try again later, or give another endpoint")


def select(service: Service, query: str) -> list[Row]:
    """The rows of a query, without their unbound variables."""
    client = SPARQLWrapper(service.sparql_url, returnFormat=JSON, agent=service.user_agent)
    client.setMethod(POST)
    client.setTimeout(service.timeout)
    client.setOnlyConneg(True)
    client.setQuery(_PREFIXES + query)
    return rate_limited(service, service.sparql_url, lambda: _rows(_fetch(client, service), service))


def literal(text: str, language: str) -> str:
    """A SPARQL string in a language. JSON's escapes for quotes, backslashes and line ends are also SPARQL's."""
    return f"{json.dumps(text, ensure_ascii=False)}@{language}"


def qid_of(iri: str) -> str:
    return iri.rpartition("/")[2]


def _fetch(client: SPARQLWrapper, service: Service) -> bytes:
    url = service.sparql_url
    try:
        with client.query().response as response:
            return bytes(response.read())
    except (TimeoutError, IncompleteRead, EndPointInternalError) as error:
        raise QueryTimeoutError(url) from error
    except HTTPError as error:
        if _is_timeout(error):
            raise QueryTimeoutError(url) from error
        raise status_error(service, url, error.code, error.headers.get("Retry-After")) from error
    except SPARQLWrapperException as error:
        raise ServiceError(f"{url} refused the query ({type(error).__name__}); check the endpoint") from error
    except (OSError, HTTPException) as error:
        raise unavailable(service, url, str(error)) from error


def _is_timeout(error: HTTPError) -> bool:
    """Whether the query was too slow. QLever answers that with 429, so only the body tells it from throttling."""
    if error.code == 429 and "Retry-After" not in error.headers:
        with suppress(OSError, HTTPException):
            return b"timed out" in error.read(_ERROR_BYTES)
    return error.code == 504


def _rows(body: bytes, service: Service) -> list[Row]:
    url = service.sparql_url
    if not body.lstrip().startswith(b"{"):
        raise unavailable(service, url, "the reply was not JSON")
    try:
        return [{name: cell["value"] for name, cell in row.items()} for row in json.loads(body)["results"]["bindings"]]
    except (ValueError, KeyError, TypeError) as error:
        # A timeout can come as HTTP 200, with the JSON cut short.
        raise QueryTimeoutError(url) from error
