"""What scripts/install.py leaves out is truly optional."""

import re
import subprocess
import sys
import tomllib

from scripts import install
from tests.papers import write


def test_every_library_that_it_may_leave_out_is_a_dependency():
    listed = tomllib.loads((install.ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {name for names in install.OPTIONAL for name in names} <= {re.split(r"[^\w.-]", line)[0] for line in listed}


def test_the_command_runs_without_those_libraries(tmp_path):
    missing = ["arcadedb_embedded", "jpype", "fast_sugiyama", "pywikibot", "sklearn"]
    code = f"""import sys; sys.modules.update(dict.fromkeys({missing}))
import mathkb.cli, mathkb.web.server
mathkb.cli.build_app(list(mathkb.cli.COMMANDS))
mathkb.cli.main()"""
    command = [sys.executable, "-c", code, "analyze", write(tmp_path / "spring.html")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, '"edges":[{' in done.stdout) == (0, True), done.stderr
