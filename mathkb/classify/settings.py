"""What a classifier predicts, and from what."""

from typing import Literal, get_args

import msgspec
from msgspec import Struct

from mathkb.errors import UsageError, did_you_mean
from mathkb.ingest.categories import broad_class
from mathkb.model import Article

Level = Literal["archive", "category", "msc"]
Group = Literal["words", "symbols", "names", "concepts"]
Encoding = Literal["tfidf", "doc2vec"]
Learner = Literal["blend", "logistic", "svc"]
Text = Literal["auto", "abstract", "full"]

_CHOICES = {"level": Level, "features": Group, "encoding": Encoding, "learner": Learner, "text": Text}


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    level: Level = "archive"
    multi_label: bool = False
    features: tuple[Group, ...] = ("words", "symbols")  # on abstracts, concepts add time and no accuracy
    encoding: Encoding = "tfidf"
    learner: Learner = "blend"
    text: Text = "auto"  # full, if nearly all the training papers have a body
    max_features: int | None = None  # by default, as many as keep the model file under 30 MB

    @classmethod
    def checked(cls, **given: object) -> "Settings":
        """From values as a user types them: in any letter case, and the features as one list with commas."""
        for name in given.keys() & _CHOICES.keys():
            value, choices = given[name], get_args(_CHOICES[name])
            typed = ",".join(value) if isinstance(value, list | tuple) else str(value)
            words = typed.lower().replace(",", " ").split() if name == "features" else [typed.lower()]
            for word in words or [""]:
                if word not in choices:
                    near = did_you_mean(word, choices)
                    raise UsageError(f"{word!r} is no choice of {name}{near}; choose from {', '.join(choices)}")
            given[name] = list(dict.fromkeys(words)) if name == "features" else words[0]
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError as error:
            raise UsageError(f"{error}; the settings are {', '.join(cls.__struct_fields__)}") from error


def labels_of(article: Article, level: Level) -> list[str]:
    """An article's stated classes at a level, the primary one first."""
    scheme = "msc" if level == "msc" else "arxiv"
    codes = (found.code for found in article.categories if found.scheme == scheme and found.source == "stated")
    return list(dict.fromkeys(code if level == "category" else broad_class(code) for code in codes))
