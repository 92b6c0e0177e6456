"""The base class of extractors that load a trained model."""

from functools import cached_property
from typing import ClassVar, Self

from msgspec.structs import replace

from mathkb.extractors.base import Extractor
from mathkb.extractors.model_file import ModelFile


class Learner(Extractor, frozen=True):
    model_kind: ClassVar[str]  # the extractor that its model is trained for
    model_option: ClassVar[str] = "model"  # the option that names the model's file

    @cached_property
    def model_file(self) -> ModelFile:
        return ModelFile(self.model_kind, getattr(self, self.model_option))

    @property
    def settings(self) -> dict[str, object]:
        return super().settings | {self.model_option: self.model_file.checksum}

    def with_model(self, path: str) -> Self:
        return replace(self, **{self.model_option: path})
