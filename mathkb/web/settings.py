"""How the reader is served."""

import ipaddress

from msgspec import Struct

from mathkb.errors import UsageError
from mathkb.ingest.limits import MAX_PAPER_BYTES


class Settings(Struct, frozen=True):
    host: str = "127.0.0.1"
    token: str | None = None  # `mathkb serve` always has one
    names: tuple[str, ...] = ()  # further names by which people reach this machine
    upload_bytes: int = MAX_PAPER_BYTES

    def __post_init__(self) -> None:
        if not self.token and (self.names or not is_loopback(self.host)):
            where = self.names[0] if self.names else self.host or "every address"
            raise UsageError(f"serving on {where} lets other machines in, so it needs --token or MATHKB_TOKEN")


def ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = ip_address(host)
    return address.is_loopback if address else host.lower() == "localhost"
