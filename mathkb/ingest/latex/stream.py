"""The tokens that are still to be read, and the ways that a command takes its arguments from them, unexpanded."""

import re
from collections.abc import Sequence

from mathkb.errors import InputError
from mathkb.ingest.latex.tokens import BOUNDARIES, END, Tokens, excerpt, is_text

MAX_EXPANSION = 300_000  # tokens that macros may make
EXPANSION_PER_TOKEN = 3  # and so many more for each token of the source that is read
CHARACTERS_PER_TOKEN = 16  # a long run of text is one token, but must not be free to copy
_COST_OF_A_CALL = 4
_LONGEST_OPTION = 2000  # tokens


class UnclosedError(InputError):
    """The file ended inside something."""

    def __init__(self, what: str) -> None:
        super().__init__(f"the text ends inside {what}, so it may be cut short; close that, or get the whole file")


def cost_of(tokens: Sequence[str]) -> int:
    """What it takes from the allowance to put these tokens in front."""
    return len(tokens) + sum(map(len, tokens)) // CHARACTERS_PER_TOKEN + _COST_OF_A_CALL


class Stream:
    def __init__(self) -> None:
        self.stack: Tokens = [END]  # the next token is the last; no method here takes a boundary off it
        self.allowance = MAX_EXPANSION
        self._unpaid = 0  # source tokens that have earned nothing yet

    def add_source(self, tokens: Tokens) -> None:
        """Put a file's tokens in front of the rest. Each adds to the allowance once it has been read."""
        self.count_as_source(len(tokens))
        self.stack += tokens[::-1]

    def count_as_source(self, count: int) -> None:
        self._unpaid += count

    def push(self, tokens: Sequence[str]) -> None:
        """Put tokens in front of the rest. All that is read twice comes through here, which bounds the work."""
        self.allowance -= cost_of(tokens)
        if self.allowance < 0:
            self._earn()
        self.stack += tokens[::-1]

    def put_back(self, tokens: Tokens) -> None:
        """Put tokens in front that were set aside unread, and so cost nothing more."""
        self.stack += tokens[::-1]

    def spend(self, cost: int) -> None:
        self.allowance -= cost
        if self.allowance < 0:
            self._earn()

    def _earn(self) -> None:
        """The cap keeps a long source from saving up for a runaway macro."""
        read = max(0, self._unpaid - len(self.stack))
        self._unpaid -= read
        self.allowance += min(EXPANSION_PER_TOKEN * read, MAX_EXPANSION)
        if self.allowance < 0:
            raise InputError(
                f"its macros expand past the limit of {MAX_EXPANSION:,} tokens; look for one that calls itself"
            )

    def peek(self) -> str:
        """The next token after any spaces, which are dropped."""
        stack = self.stack
        while stack[-1][0] == " ":
            if rest := stack.pop().lstrip(" "):
                stack.append(rest)
        return stack[-1]

    def token(self) -> str:
        """One token as TeX counts them, so a single character of text. It is empty at a boundary."""
        token = self.peek()
        if token in BOUNDARIES:
            return ""
        if len(token) > 1 and is_text(token):
            self._consume(1)
            return token[0]
        return self.stack.pop()

    def accept(self, wanted: str) -> bool:
        """Take this character or command, if it is next. If not, spaces stay."""
        stack = self.stack
        token = stack[-2] if stack[-1].isspace() else stack[-1].lstrip(" ")
        return (token == wanted or token[:1] == wanted != "\\") and bool(self.token())

    def match(self, pattern: re.Pattern[str]) -> str:
        """Take the text that matches at the start of the next token."""
        found = pattern.match(self.stack[-1]) if is_text(self.stack[-1]) else None
        if found is None:
            return ""
        self._consume(found.end())
        return found.group()

    def argument(self) -> Tokens:
        stack = self.stack
        if stack[-1] == "{":
            stack.pop()
        elif self.peek() == "}":
            return []
        elif (token := self.token()) != "{":
            return [token] if token else []
        depth = 1
        for index in range(len(stack) - 1, -1, -1):
            token = stack[index]
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
                if not depth:
                    return self._take(index)
            elif token in BOUNDARIES:
                break
        raise UnclosedError(f"the braces opened at {excerpt(stack[:-13:-1])}")

    def optional(self, opener: str = "[", closer: str = "]") -> Tokens | None:
        if self.stack[-1] == "{" != opener or not self.accept(opener):
            return None
        found = self.until(closer, opener if opener != "[" else None, _LONGEST_OPTION)
        if found is None:
            self.stack.append(opener)
        return found

    def until(self, closer: str, opener: str | None = None, limit: int | None = None) -> Tokens | None:
        """Take all up to a command or character outside braces. If it never comes, take nothing."""
        stack = self.stack
        in_text = is_text(closer)
        depth = nested = 0
        index = top = len(stack) - 1
        for index in range(top, max(top - limit, -1) if limit else -1, -1):
            token = stack[index]
            if not depth and in_text and is_text(token):
                self.spend(len(token) // CHARACTERS_PER_TOKEN)
                for found in re.finditer("|".join(map(re.escape, filter(None, (closer, opener)))), token):
                    nested += 1 if found.group() != closer else -1
                    if nested < 0:
                        before, after = token[: found.start()], token[found.end() :]
                        taken = self._take(index)
                        stack += filter(None, [after])
                        return [*taken, before] if before else taken
            elif not depth and token == closer and not nested:
                return self._take(index)
            elif not depth and not in_text:
                nested += (token == opener) - (token == closer)
            depth += (token == "{") - (token == "}")
            if depth < 0 or token in BOUNDARIES:
                break
        self.spend(top - index)
        return None

    def skip_arguments(self) -> None:
        """Drop the groups in braces and brackets that follow."""
        while self.optional() is not None or self.peek() == "{":
            if self.peek() == "{":
                self.argument()

    def take(self, length: int) -> Tokens:
        """Take so many tokens, and drop the closer that follows them."""
        return self._take(len(self.stack) - length - 1)

    def _take(self, index: int) -> Tokens:
        taken = self.stack[:index:-1]
        del self.stack[index:]
        return taken

    def _consume(self, length: int) -> None:
        if rest := self.stack.pop()[length:]:
            self.spend(len(rest) // (CHARACTERS_PER_TOKEN * 64))
            self.stack.append(rest)
