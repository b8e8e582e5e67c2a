"""JSON-RPC with the host. A thread reads its output, and whoever waits for an answer runs the callbacks."""

import contextlib
import dataclasses
import datetime
import io
import json
import queue
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any

from . import _process
from ._errors import SaysoError

PROTOCOL = 1
HANDSHAKE_SECONDS = 30
# How long a host that has broken off may take to end by itself, so that its exit status can be named.
BROKEN_SECONDS = 1

Message = dict[str, Any]
Callback = Callable[[str, Message, threading.Event], object]


def _as_json(value: object) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")


def _encode(**message: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **message}, allow_nan=False, default=_as_json).encode() + b"\n"


def _read(output: IO[bytes], inbox: queue.SimpleQueue[Message | str], running: dict[int, threading.Event]) -> None:
    """Ends by putting the cause in the inbox."""
    cause = "closed its output"
    with io.BufferedReader(output) as lines:  # type: ignore[type-var]
        for line in lines:
            try:
                message = json.loads(line)
                if message.get("method") == "cancel":
                    running.get(message["params"]["id"], threading.Event()).set()
                    continue
                if "method" in message:
                    running[message["id"]] = threading.Event()
                inbox.put({**message, "id": message["id"]})
            except (ValueError, AttributeError, KeyError, TypeError, RecursionError):
                cause = f"wrote {line[:80]!r}, which is not JSON-RPC"
                break
    inbox.put(cause)


class Connection:
    def __init__(self, command: Sequence[str], options: Message) -> None:
        self.agents: dict[int, Callback] = {}
        self._process = _process.start(command)
        # Also when the host is dropped or Python exits without `close`.
        self._finalize = weakref.finalize(self, _process.stop, self._process, _process.EXIT_SECONDS)
        self._inbox: queue.SimpleQueue[Message | str] = queue.SimpleQueue()
        self._running: dict[int, threading.Event] = {}
        # Re-entrant, as a handler may call the host.
        self._turn = threading.RLock()
        self._last_id = 0
        self._answers: dict[int, Message] = {}
        self._abandoned: set[int] = set()
        self._end: SaysoError | None = None
        self._greeted = False
        reading = (self._process.stdout, self._inbox, self._running)
        threading.Thread(target=_read, args=reading, name="sayso", daemon=True).start()
        try:
            self.greeting: Message = self.call("initialize", protocol=PROTOCOL, options=options)
        except BaseException:
            self.close()
            raise
        self._greeted = True

    @property
    def pid(self) -> int:
        return self._process.pid

    def call(self, method: str, /, **params: object) -> Any:
        with self._turn:
            self._check_open()
            self._last_id = call_id = self._last_id + 1
            try:
                request = _encode(id=call_id, method=method, params=params)
            except (TypeError, ValueError, RecursionError) as error:
                raise SaysoError("invalid_argument", f"Only JSON can pass to the host: {error}.") from error
            try:
                self._write(request)
                while call_id not in self._answers:
                    self._take_message()
            except BaseException:
                self._abandon(call_id)
                raise
            answer = self._answers.pop(call_id)
        if "error" not in answer:
            return answer.get("result")
        data = answer["error"].get("data", {})
        raise SaysoError(data.get("code", "runtime"), answer["error"]["message"], data.get("calls", ()))

    def close(self) -> None:
        """Takes no turn, so that another thread can end a call that is waiting."""
        self._end = SaysoError("closed", "This host is closed. Open another with Host().")
        self._finalize()
        self._inbox.put("was closed")

    def _check_open(self) -> None:
        if self._end:
            raise SaysoError(self._end.code, self._end.message)

    def _break_off(self, cause: str) -> None:
        if self._end:
            return
        if self._finalize.detach():
            _process.stop(self._process, BROKEN_SECONDS)
        fix = "Open a new host." if self._greeted else _process.NEEDS
        ending = _process.describe_end(self._process)
        self._end = self._end or SaysoError("runtime", f"Sayso's host {cause}, and ended with {ending}. {fix}")

    def _write(self, line: bytes) -> None:
        assert self._process.stdin
        rest = memoryview(line)
        try:
            while rest:
                rest = rest[self._process.stdin.write(rest) :]
        except (OSError, ValueError):
            self._break_off("closed its input")
        self._check_open()

    def _abandon(self, call_id: int) -> None:
        """After an interrupt, nothing more of that request may run."""
        if self._end or self._answers.pop(call_id, None):
            return
        self._abandoned.add(call_id)
        with contextlib.suppress(SaysoError):
            self._write(_encode(method="cancel", params={"id": call_id}))

    def _take_message(self) -> None:
        try:
            message = self._inbox.get(timeout=None if self._greeted else HANDSHAKE_SECONDS)
        except queue.Empty:
            message = f"did not answer within {HANDSHAKE_SECONDS} seconds"
        if isinstance(message, str):
            self._break_off(message)
        elif "method" in message:
            self._call_back(message)
        elif message["id"] is None:
            self._break_off("could not read a message")
        elif message["id"] in self._abandoned:
            self._abandoned.remove(message["id"])
        else:
            self._answers[message["id"]] = message
        self._check_open()

    def _call_back(self, request: Message) -> None:
        call_id, params = request["id"], request["params"]
        try:
            cancelled = self._running[call_id]
            if self._end or self._abandoned or cancelled.is_set():
                raise RuntimeError("The request was cancelled.")
            result = self.agents[params["agent"]](request["method"], params, cancelled)
            try:
                answer = _encode(id=call_id, result=result)
            except (TypeError, ValueError) as error:
                raise TypeError(f"The function ran, but its result is not JSON: {error}.") from error
        except Exception as error:
            answer = _encode(id=call_id, error={"code": -32000, "message": str(error) or type(error).__name__})
        finally:
            del self._running[call_id]
        self._write(answer)
