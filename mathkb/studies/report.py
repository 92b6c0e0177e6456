"""A folder of results: CSV files and plots for each study, and one page that joins all the studies run so far."""

import base64
from collections.abc import Iterator
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader
from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.export.tables import write_csv
from mathkb.studies.plots import draw
from mathkb.studies.results import Result
from mathkb.support.files import replacing

_ROWS_ON_THE_PAGE = 15
_SUMMARY = "study.json"
_GENERATOR = b'<meta name="generator" content="mathkb study">'


def write(result: Result, folder: Path, *, plots: bool = True) -> Path:
    """Replaces an earlier run of the same study. Returns the path of the page."""
    page, own = folder / "report.html", folder / result.name
    if page.exists() and _GENERATOR not in page.read_bytes():
        raise InputError(f"{page} was not written by `mathkb study`; move it, or choose another folder")
    own.mkdir(parents=True, exist_ok=True)
    for stale in _files_of_last_run(own):
        stale.unlink(missing_ok=True)
    findings = result.findings if plots else replace(result.findings, plots=[])
    for table in findings.tables:
        with (own / f"{table.name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            write_csv(table.rows, file)
    for plot in findings.plots:
        draw(plot, own / f"{plot.name}.png")
    shown = [
        replace(table, rows=table.rows[: None if table.headline else _ROWS_ON_THE_PAGE]) for table in findings.tables
    ]
    (own / _SUMMARY).write_bytes(msgspec.json.encode(replace(result, findings=replace(findings, tables=shown))))

    def picture(study: str, plot: str) -> str:
        path = folder / Path(study).name / f"{Path(plot).name}.png"
        return base64.b64encode(path.read_bytes()).decode() if path.is_file() else ""

    results = filter(None, (_summary(path.parent) for path in sorted(folder.glob(f"*/{_SUMMARY}"))))
    template = Environment(loader=PackageLoader("mathkb.studies", "."), autoescape=True).get_template("report.html")
    with replacing(page) as scratch:
        scratch.write_text(template.render(results=list(results), picture=picture), encoding="utf-8")
    return page


def _summary(own: Path) -> Result | None:
    try:
        return msgspec.json.decode((own / _SUMMARY).read_bytes(), type=Result)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def _files_of_last_run(own: Path) -> Iterator[Path]:
    if last := _summary(own):
        yield from (own / f"{Path(table.name).name}.csv" for table in last.findings.tables)
        yield from (own / f"{Path(plot.name).name}.png" for plot in last.findings.plots)
