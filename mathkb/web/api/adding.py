"""Adding papers, which takes a while, and so gives a job to ask after."""

from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import BaseModel, Field

from mathkb.errors import UsageError
from mathkb.kb.jobs import Job, Jobs
from mathkb.model.ids import parse_arxiv_id
from mathkb.web.api.description import Api
from mathkb.web.guard import UPLOAD_PATH

api = Api("Adding papers")


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


Queue = Annotated[Jobs, Depends(_jobs)]


class ArxivPaper(BaseModel):
    id: str = Field(max_length=300, description="An arXiv id or URL.")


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
    return jobs.all()


@api.route("GET", "/jobs/{job}")
def get_job(jobs: Queue, job: str) -> Job:
    """How far a job has come, with what became of each of its papers so far."""
    return jobs.get(job)
