"""Class-data sharing: an archive of parsed classes, which takes a third off the JVM's start.

A server that finds no archive lists the classes that it loads, and builds one from the list once it is idle.
"""

import os
import subprocess
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import arcadedb_embedded

from mathkb.support.home import home

_ENGINE = Path(arcadedb_embedded.__file__).resolve().parent
_CLASS_LIST = Path("classes.lst")  # in the store's folder


class ClassArchive:
    def __init__(self, jvm_options: list[str]) -> None:
        """`jvm_options` are those that must be the same when the archive is built and when it is used."""
        self._jvm_options = jvm_options
        self._jars = list((_ENGINE / "jars").glob("*.jar"))  # in the engine's own order, which the JVM checks
        stamp = repr([jvm_options, [(jar, jar.stat().st_mtime) for jar in self._jars]])
        self._file = home() / "cache" / f"classes-{zlib.crc32(stamp.encode()):08x}.jsa"
        self._missing = not os.access(self._file, os.R_OK)

    def options(self) -> list[str]:
        if self._missing:
            return [f"-XX:DumpLoadedClassList={_CLASS_LIST}"]
        return [f"-XX:SharedArchiveFile={self._file}", "-XX:+VerifySharedSpaces", "-Xlog:cds=off,aot=off"]

    def build(self) -> None:
        """A failure costs only speed, and the log has its cause."""
        if not self._missing:
            return
        with suppress(OSError, subprocess.CalledProcessError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._file.parent) as scratch:
                # The JVM is still writing the list, so its last line may be cut short.
                Path(scratch, "list").write_bytes(_CLASS_LIST.read_bytes().rpartition(b"\n")[0] + b"\n")
                dump = ["-Xshare:dump", "-Xlog:cds=error", "-XX:SharedClassListFile=list", "-XX:SharedArchiveFile=new"]
                classpath = ["-cp", os.pathsep.join(map(str, self._jars))]
                subprocess.run(
                    [_ENGINE / "jre/bin/java", *self._jvm_options, *dump, *classpath], cwd=scratch, check=True
                )
                for outdated in self._file.parent.glob("classes-*.jsa"):
                    outdated.unlink()
                Path(scratch, "new").replace(self._file)
