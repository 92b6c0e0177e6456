"""The one hook through which a notebook shows mathkb's records."""

from importlib import import_module


class ShownInNotebook:
    """A record that `mathkb.display.notebook` can draw. That module is loaded only when a notebook asks."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return str(import_module("mathkb.display.notebook").to_html(self))
