"""Adding papers, which takes a while and so gives a job to ask after, and removing them."""

from typing import Annotated

from fastapi import Depends, Query, Request
from msgspec import Struct
from msgspec.structs import replace
from pydantic import BaseModel, Field

from mathkb.errors import UsageError
from mathkb.kb.jobs import Job, Jobs
from mathkb.model.ids import parse_arxiv_id
from mathkb.web.api.description import Api
from mathkb.web.guard import UPLOAD_PATH
from mathkb.web.messages import for_browser
from mathkb.web.parameters import Kb

api = Api("Adding papers")


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


Queue = Annotated[Jobs, Depends(_jobs)]


class ArxivPaper(BaseModel):
    id: str = Field(max_length=300, description="An arXiv id or URL.")


class Removal(Struct):
    article: str


@api.route("POST", UPLOAD_PATH.removeprefix("/api"), 202, takes_file=True)
async def upload(request: Request, jobs: Queue, name: Annotated[str, Query(min_length=1, max_length=255)]) -> Job:
    """Add the paper or archive that is the request's body. `name` is its file name."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise UsageError("send the file itself as the body, as `curl --data-binary @FILE` does, and not a form")
    path = jobs.new_upload()
    try:
        with path.open("wb") as file:
            async for piece in request.stream():
                file.write(piece)
        return jobs.submit(name, path)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


@api.route("POST", "/arxiv", 202)
def fetch_from_arxiv(jobs: Queue, paper: ArxivPaper) -> Job:
    """Fetch a paper from arXiv, and add it."""
    found = parse_arxiv_id(paper.id)
    if found is None:
        raise UsageError(f"{paper.id!r} is not an arXiv id or URL; give one such as 2303.08043, or upload the file")
    article, version = found
    return jobs.submit(f"{article}v{version}" if version else article)


@api.route("GET", "/jobs")
def list_jobs(jobs: Queue) -> list[Job]:
    """The latest jobs, oldest first."""
    return list(map(_worded, jobs.all()))


@api.route("GET", "/jobs/{job}")
def get_job(jobs: Queue, job: str) -> Job:
    """How far a job has come, with what became of each of its papers so far."""
    return _worded(jobs.get(job))


@api.route("DELETE", "/jobs/{job}")
def dismiss_job(jobs: Queue, job: str) -> Job:
    """Take a finished job off the list."""
    return _worded(jobs.dismiss(job))


@api.route("DELETE", "/articles/{article:path}")
def remove_article(kb: Kb, article: str, forget: bool = False) -> Removal:
    """Remove an article. Its corrections and gold edges are kept for its return, unless they are to be forgotten."""
    return Removal(kb.remove(article, forget=forget))


def _worded(job: Job) -> Job:
    job = replace(job)  # the state is read before the outcomes, so that a finished job has them all
    outcomes = [
        replace(one, message=for_browser(one.message), warnings=tuple(map(for_browser, one.warnings)))
        for one in job.outcomes
    ]
    return replace(job, outcomes=outcomes, error=job.error and for_browser(job.error))
