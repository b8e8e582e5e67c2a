import os
from collections.abc import Mapping, Sequence
from typing import Any, Self, overload

from ._agent import Agent, given
from ._connection import Connection
from ._errors import SaysoError
from ._records import camel_case

Path = str | os.PathLike[str]
Json = dict[str, Any]


class Memory:
    """`host.memory`. Requests and results are the JSON of the TypeScript calls."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def call(self, method: str, request: object = None) -> Any:
        """Any call that takes plain data, such as `find` or `recall`."""
        return self._connection.call(f"memory.{camel_case(method)}", **given(request=request))

    @overload
    def remember(self, notes: str | Mapping[str, Any]) -> Json: ...
    @overload
    def remember(self, notes: list[Json]) -> list[Json]: ...
    def remember(self, notes: object) -> Json | list[Json]:
        """Returns once the notes are on disk."""
        return self.call("remember", {"text": notes} if isinstance(notes, str) else notes)

    def search(self, text: str, **options: object) -> Json:
        return self.call("search", given(text=text, **options))

    def forget(self, **selector: object) -> Json:
        return self.call("forget", given(**selector))

    def export(self) -> str:
        return self.call("export")

    def import_(self, text: str) -> Json:
        return self.call("import", text)


class Host:
    """Starts `command` with the argument `serve`, and ends it on `close`. Threads that share a host take turns."""

    def __init__(
        self,
        command: Path | Sequence[Path] = "sayso",
        *,
        folder: Path | None = None,
        namespace: str | None = None,
        model: Path | None = None,
        sha256: str | None = None,
        embedder: Path | None = None,
        hub: str | None = None,
        threads: int | None = None,
    ) -> None:
        words = [command] if isinstance(command, str | os.PathLike) else command
        if not words:
            raise SaysoError("invalid_argument", "The command is empty. Name a program, such as ['sayso'].")
        paths = {name: os.fspath(path) for name, path in given(folder=folder, model=model, embedder=embedder).items()}
        options = paths | given(namespace=namespace, sha256=sha256, hub=hub, threads=threads)
        self._connection = Connection([os.fspath(word) for word in words], options)
        self.release: str = self._connection.greeting["release"]
        self.pid = self._connection.pid
        self.memory = Memory(self._connection)

    def agent(
        self,
        *,
        instructions: str | None = None,
        history: Mapping[str, Any] | None = None,
        memory: bool | None = None,
        policy: Mapping[str, Any] | None = None,
        max_steps: int | None = None,
        locale: str | None = None,
        time_zone: str | None = None,
        now: str | None = None,
        strings: Mapping[str, str] | None = None,
    ) -> Agent:
        options = given(instructions=instructions, history=history, memory=memory, policy=policy, max_steps=max_steps)
        return Agent(self._connection, options | given(locale=locale, time_zone=time_zone, now=now, strings=strings))

    def close(self) -> None:
        """Returns once the process has ended. Stored models and memories stay."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
