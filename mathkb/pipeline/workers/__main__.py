"""A worker in an interpreter of its own: `python -m mathkb.pipeline.workers PARENT`."""

import os
import sys

from mathkb.pipeline.workers.child import serve

if __name__ == "__main__":
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a library prints must not get among the replies
    serve(sys.stdin.buffer, replies, int(sys.argv[1]))
