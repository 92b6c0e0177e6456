"""Installs mathkb where `pip install .` fails, leaving out the libraries that have no build for this platform.

python scripts/install.py                            into the environment of this Python
python scripts/install.py download --dest wheels     any other pip command and options, in place of `install`
"""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OPTIONAL = {  # the libraries that mathkb runs without, and what changes then
    ("arcadedb-embedded", "jpype1"): "there is no embedded store, so give a Neo4j server with --db",
    ("fast-sugiyama",): "graphs are drawn with more crossings",
    ("mcp",): "`mathkb mcp` does not work",
    ("neo4j-rust-ext",): "rows are read more slowly",
    ("pywikibot",): "`mathkb wikidata sync` does not work",
    ("scikit-learn",): "models cannot be trained, nor studies run",
}


def main() -> None:
    pip = [sys.executable, "-m", "pip", *(sys.argv[1:] or ["install"])]
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    required = {re.split(r"[^\w.-]", line)[0]: line for line in listed}
    optional = {names: [required.pop(name).partition(";")[0] for name in names] for names in OPTIONAL}
    for arguments in (required.values(), ["--no-deps", str(ROOT)]):
        if status := subprocess.run([*pip, *arguments], check=False).returncode:
            sys.exit(status)
    for names, lines in optional.items():
        done = subprocess.run([*pip, "--only-binary", ":all:", *lines], capture_output=True, text=True, check=False)
        if done.returncode:
            cause = re.search(r"ERROR: (?:No matching|Cannot).*", done.stderr)
            print(f"Without {names[0]}, {OPTIONAL[names]}.\n  {cause[0] if cause else done.stderr.strip()}")


if __name__ == "__main__":
    main()
