"""How long lines look on a terminal and in a pipe."""

import sys

import pytest

from mathkb.cli.output import print_table, say_hanging

LATEX = r"\lambda=\frac{\int^b_a\left|y\right|^2\,\mathrm{d}x}{\alpha\beta\gamma\delta\epsilon}\\\mu=\nu^\alpha" * 3


@pytest.fixture
def on_a_terminal(capsys, monkeypatch):
    def printed(draw):
        monkeypatch.setenv("COLUMNS", "60")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        draw()
        return capsys.readouterr().out.splitlines()

    return printed


def test_a_row_is_one_line_in_a_pipe(capsys):
    print_table([("(1)", LATEX)])
    assert capsys.readouterr().out == f"(1)  {LATEX}\n"


def test_tex_wraps_in_its_column_and_only_before_a_command(on_a_terminal):
    first, *rest = on_a_terminal(lambda: say_hanging("├── (1)  ", LATEX, "│"))
    assert rest and all(line.startswith("│        \\") and line[10].isalpha() for line in rest)
    assert max(map(len, [first, *rest])) <= 60
    assert "".join(line[9:] for line in [first, *rest]) == LATEX


def test_a_last_column_with_no_room_goes_below_its_row(on_a_terminal):
    lines = on_a_terminal(lambda: print_table([("a" * 50, "some words " * 6)]))
    assert lines == ["a" * 50, "    " + " ".join(["some words"] * 5), "    some words"]


def test_a_long_text_goes_below_a_wide_name(on_a_terminal):
    name = "display 1 in Remark 7.12  "
    assert on_a_terminal(lambda: say_hanging(name, "some words " * 5))[0].startswith(f"{name}some words")
    assert on_a_terminal(lambda: say_hanging(name, "some words " * 20))[0] == name.rstrip()


def test_a_cell_keeps_the_shape_of_its_value(capsys):
    print_table([([[1, 2], [None]], {"a": [1, 2]}, 1e20)])
    assert capsys.readouterr().out == "[1, 2], [null]  {a: [1, 2]}  1e+20\n"
