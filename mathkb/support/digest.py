"""Short, stable hashes, for keys that must be the same in every process and version."""

import hashlib


def digest(*parts: str | bytes, length: int = 24) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.encode(errors="surrogatepass") if isinstance(part, str) else part)
        hashed.update(b"\0")
    return hashed.hexdigest()[:length]
