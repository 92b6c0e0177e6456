import pickle
import subprocess
import sys

import pytest

from mathkb.errors import InputError, UsageError
from mathkb.extractors import get_extractor
from mathkb.extractors.model_file import SHIPPED
from tests.extractors.papers import SPRING, paper

OFFLINE = ["default", "brute-force", "token-similarity", "naive-bayes"]


def test_options_are_the_same_typed_or_as_values():
    typed = get_extractor("Token_Similarity", threshold="0.9", strictness="1", direction="lesser")
    assert typed == get_extractor("token-similarity", threshold=0.9, strictness=1, direction="lesser")
    assert typed.signature != get_extractor("token-similarity").signature


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("bruteforce", {}, "did you mean brute-force"),
        ("default", {"treshold": "0.5"}, "no option 'treshold'; its options are: model, threshold"),
        ("default", {"threshold": "high"}, "value for threshold"),
        ("default", {"threshold": "nan"}, "value for threshold"),
        ("token-similarity", {"threshold": "98"}, "<= 1"),
        ("token-similarity", {"strictness": "3"}, "value for strictness"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(name, options, message):
    with pytest.raises(UsageError, match=message):
        get_extractor(name, **options)


def test_the_signature_follows_a_models_contents_and_not_its_path(tmp_path):
    copy = tmp_path / "copy.npz"
    copy.write_bytes((SHIPPED / "default.npz").read_bytes())
    assert get_extractor(model=copy).signature == get_extractor().signature
    copy.write_bytes(copy.read_bytes() + b"\0")
    assert get_extractor(model=copy).signature != get_extractor().signature


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (None, "No such file"),
        (b"", "not a model file"),
        (pickle.dumps({"extractor": "default"}), "not a model file"),
        ((SHIPPED / "default.npz").read_bytes()[:5000], "not a model file"),
        ((SHIPPED / "naive-bayes.npz").read_bytes(), "for the naive-bayes extractor"),
    ],
    ids=["absent", "empty", "pickle", "cut short", "another extractor's"],
)
def test_a_bad_model_file_is_named(tmp_path, contents, message):
    path = tmp_path / "model.npz"
    if contents is not None:
        path.write_bytes(contents)
    with pytest.raises(InputError, match=message):
        get_extractor(model=path).extract(paper(SPRING))


@pytest.mark.parametrize("name", OFFLINE)
@pytest.mark.parametrize("body", ["Only words.", "<<one: x=1>>"])
def test_too_few_equations_give_no_edges(name, body):
    article = paper(body)
    extraction = get_extractor(name).extract(article)
    assert extraction.derivations == ()
    assert extraction.ranking == tuple(equation.anchor for equation in article.equations)


def test_the_default_needs_no_training_or_network_library():
    script = (
        "import sys; from mathkb.extractors import get_extractor; assert 'numpy' not in sys.modules;"
        "get_extractor().signature; print({'sklearn', 'scipy', 'httpx2', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
