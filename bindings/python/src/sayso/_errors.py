from collections.abc import Sequence
from typing import Any, Literal

from ._records import Executed

ErrorCode = Literal[
    "invalid_argument",
    "invalid_schema",
    "limit",
    "busy",
    "closed",
    "confirmation",
    "lapsed",
    "download",
    "integrity",
    "unsupported_model",
    "storage",
    "runtime",
]


class SaysoError(Exception):
    """`code` is for programs, and the message for people. `calls` is what had run when the request failed."""

    def __init__(self, code: ErrorCode, message: str, calls: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.calls = [Executed(call) for call in calls]

    def __str__(self) -> str:
        return self.message
