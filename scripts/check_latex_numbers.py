"""Compare the numbers of equations and theorems that mathkb reads from LaTeX sources with those that pdflatex prints.

    python scripts/check_latex_numbers.py FOLDER... [--sample 50] [--seed 1] [--cache DIR]

Each FOLDER is one paper. Papers are taken in random order until --sample of them have compiled.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from mathkb.ingest import latex
from mathkb.ingest.latex.project import main_files
from mathkb.ingest.source import Source
from mathkb.ingest.statements.kinds import kind_of, split_number

# Each number is logged when its page is shipped out, so amsmath's trial settings of a display log nothing.
HOOK = r"""
\makeatletter
\PassOptionsToPackage{demo}{graphicx}
\newwrite\oracle@file \immediate\openout\oracle@file=oracle.numbers
\newif\iforacle@quiet
\protected\def\oracle@log#1{\iforacle@quiet\else\protected@write\oracle@file{}{#1}\fi}
\newwrite\oracle@heads \immediate\openout\oracle@heads=oracle.statements
\def\oracle@head#1#2{{\let\protect\noexpand\immediate\write\oracle@heads{\unexpanded{#1}|#2}}}
\def\oracle@watch#1{%
  \ifdefined#1\expandafter\let\csname oracle\string#1\endcsname#1%
  \def#1##1##2{\oracle@head{##1}{##2}\csname oracle\string#1\endcsname{##1}{##2}}\fi}
\AddToHook{begindocument/end}{%
  \@ifpackageloaded{ntheorem}{%
    \let\oracle@x\@xthm \let\oracle@y\@ythm
    \def\@xthm#1#2#3{\oracle@head{#3}{\csname the#2\endcsname}\oracle@x{#1}{#2}{#3}}%
    \def\@ythm#1#2#3{\oracle@head{#3}{\csname the#2\endcsname}\oracle@y{#1}{#2}{#3}}%
  }{\@ifpackageloaded{theorem}{%
    \let\oracle@thm\@thm
    \def\@thm#1#2{{\advance\value{#1}1 \oracle@head{#2}{\csname the#1\endcsname}}\oracle@thm{#1}{#2}}%
  }{%
    \oracle@watch\@begintheorem \oracle@watch\@opargbegintheorem
  }}%
  \oracle@watch\@spbegintheorem \oracle@watch\@spopargbegintheorem
  \ifdefined\maketag@@@
    \let\oracle@tag\maketag@@@ \def\maketag@@@#1{\oracle@tag{\oracle@log{#1}#1}}%
  \fi
  \ifdefined\eqref
    \NewCommandCopy\oracle@eqref\eqref
    \protected\def\eqref#1{{\oracle@quiettrue\oracle@eqref{#1}}}%
  \fi
  \let\oracle@number\@eqnnum
  \def\@eqnnum{{\hbox{\oracle@log{\theequation}}\oracle@quiettrue\oracle@number}}%
}
\makeatother
\input{%s}
"""
SECONDS = 90
RESTATES = re.compile(rb"restat(?:able|e *=)|apxproof|proof-at-the-end")
NUMBERING_STYLES = {"jheppub", "jcappub", "jinstpub", "autonum"}


def stand_in_for_missing_packages(text: str, work: Path) -> None:
    """An empty file does for a font or a paper's own style. It would not for a style that sets the numbering."""
    lists = re.findall(r"\\usepackage\s*(?:\[[^\]]*\])?\s*\{([\w\s,-]+)\}", text)
    names = {name for names in lists for name in names.replace(",", " ").split()} - NUMBERING_STYLES
    names -= {"mathtools"} if "showonlyrefs" in text else set()
    names |= {"epsf", "ulem"}  # classes ask for these
    wanted = [f"{name}.sty" for name in names]
    found = subprocess.run(["kpsewhich", "--", *wanted], cwd=work, capture_output=True, text=True).stdout.split()
    for name in set(wanted) - {Path(path).name for path in found}:
        (work / name).write_text(r"\DeclareOption*{}\ProcessOptions\relax")


def compile_paper(folder: Path, main: str) -> dict:
    """The numbers that pdflatex prints and the number of each label, or why it cannot compile the paper."""
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(folder, scratch, dirs_exist_ok=True, copy_function=shutil.copyfile)
        work = Path(scratch, main).parent
        work.chmod(0o700)
        (work / "oracle.tex").write_text(HOOK.replace("%s", Path(main).name))
        text = "".join(path.read_text(errors="replace") for path in Path(scratch).rglob("*.tex"))
        stand_in_for_missing_packages(text, work)
        needs_labels = bool(re.search(r"showonlyrefs|autonum|restat|\\tag\*?\{.*ref", text))
        command = ["pdflatex", "-draftmode", "-no-shell-escape", "-interaction=nonstopmode", "oracle.tex"]
        environment = {**os.environ, "openin_any": "p", "max_print_line": "10000"}
        try:
            for _ in range(1 + needs_labels):
                run = subprocess.run(
                    command, cwd=work, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS
                )
        except subprocess.TimeoutExpired:
            return {"failure": "timeout"}
        log = run.stdout.decode(errors="replace")
        if "Fatal error" in log or "Emergency stop" in log:
            missing = re.findall(r"File `(.*?)' not found", log)
            return {"failure": f"missing {missing[-1]}" if missing else "fatal error"}
        if re.search(r"Undefined control sequence\.\n.*\\be(?:a|q|qa|qn)? *\n", log):
            return {"failure": "its displays are defined in a missing style"}
        labels = "".join(path.read_text(errors="replace") for path in work.rglob("*.aux"))
        return {
            "numbers": (work / "oracle.numbers").read_text(errors="replace").splitlines(),
            "statements": (work / "oracle.statements").read_text(errors="replace").splitlines(),
            "labels": dict(re.findall(r"\\newlabel\{([^{}]*)\}\{\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}", labels)),
        }


def bare(number: str) -> str:
    number = re.sub(r"\\(ast|star)\b", "*", number).replace(r"\prime", "'")
    return re.sub(r"\\[a-zA-Z@]+|\\.|[\s{}()$^~]", "", number)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="a folder that keeps pdflatex's answers between runs")
    arguments = parser.parse_args()
    folders = sorted(filter(Path.is_dir, arguments.folders))
    random.Random(arguments.seed).shuffle(folders)
    totals: Counter[str] = Counter()
    for folder in folders:
        if totals["papers"] == arguments.sample:
            break
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        source = Source(folder.name, files, main_files(files)[0])
        cached = arguments.cache and arguments.cache / f"{folder.name}.json"
        oracle = json.loads(cached.read_text()) if cached and cached.exists() else compile_paper(folder, source.main)
        if cached:
            cached.write_text(json.dumps(oracle))
        if "failure" in oracle:
            print(f"{folder.name}: not compiled: {oracle['failure']}", flush=True)
            totals["not compiled"] += 1
        else:
            totals.update(compare(source, oracle))
    print(f"papers: {totals['papers']}, and {totals['not compiled']} that did not compile")
    for what in ("equations", "equation labels", "statements", "statement labels"):
        print(f"{what} agree: {totals[f'same {what}']} of {totals[what]}")


def kind_and_number(logged: str) -> tuple[str, str]:
    word, _, number = logged.rpartition("|")
    word, in_word = split_number(
        re.sub(r"\\(?:protect|MakeUppercase|(?:end)?csname) *|[\\{}]|name\b", "", word).strip()
    )
    return kind_of(word), bare(number or in_word or "")


def compare(source: Source, oracle: dict) -> Counter[str]:
    """A number that only one side has counts against us. Labels show that a number is on the right thing."""
    article = latex.read(source)
    equations = [equation for equation in article.equations if equation.number is not None]
    # Headings typed by hand are not logged. Each copy of a theorem that is printed again is.
    statements = [each for each in article.statements if each.number and "Thm" in each.anchor]
    printed = [head for head in map(kind_and_number, oracle["statements"]) if head[1] and head[0] != "proof"]
    if any(RESTATES.search(text) for text in source.files.values()):
        printed = list(dict.fromkeys(printed))
    totals = Counter(papers=1)
    totals += agreement(source, "equations", [bare(each.number) for each in equations], [*map(bare, oracle["numbers"])])
    totals += agreement(source, "statements", [(each.kind, bare(each.number)) for each in statements], printed)
    for what, found in (("equation labels", equations), ("statement labels", statements)):
        ours = {name: bare(each.number) for each in found for name in each.aliases if name in oracle["labels"]}
        theirs = {name: bare(oracle["labels"][name]) for name in ours}
        if wrong := {name: (ours[name], theirs[name]) for name in ours if ours[name] != theirs[name]}:
            print(f"{source.name}: {len(wrong)} {what} differ, such as {next(iter(wrong.items()))}", flush=True)
        totals.update({what: len(ours), f"same {what}": len(ours) - len(wrong)})
    return totals


def agreement(source: Source, what: str, ours: list, theirs: list) -> Counter[str]:
    totals: Counter[str] = Counter()
    for kind, start, end, their_start, their_end in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        totals[what] += max(end - start, their_end - their_start)
        if kind == "equal":
            totals[f"same {what}"] += end - start
        else:
            print(f"{source.name}: read {ours[start:end][:6]}, printed {theirs[their_start:their_end][:6]}", flush=True)
    return totals


if __name__ == "__main__":
    main()
