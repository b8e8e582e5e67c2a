"""What the host returns: its JSON as dicts, with the known fields as typed attributes too."""

import inspect
from typing import Any, ClassVar, Literal


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def _field(key: str, record: type["Record"] | None) -> property:
    def read(self: "Record") -> Any:
        value = self.get(key)
        if record is None or value is None:
            return value
        return [record(item) for item in value] if isinstance(value, list) else record(value)

    return property(read)


class Record(dict[str, Any]):
    """Each annotation becomes a read-only attribute, which is None where the JSON lacks the field."""

    _nested: ClassVar[dict[str, type["Record"]]] = {}

    def __init_subclass__(cls, **nested: type["Record"]) -> None:
        cls._nested = cls._nested | nested
        for name in inspect.get_annotations(cls):
            setattr(cls, name, _field(camel_case(name), cls._nested.get(name)))


class Choice(Record):
    value: Any
    label: str
    aliases: list[str] | None
    fields: dict[str, Any] | None
    selected: bool | None
    visible: bool | None


class Call(Record):
    tool: str
    arguments: dict[str, Any]
    sources: dict[str, dict[str, Any]]
    labels: dict[str, str]
    ungrounded: list[str]


class Executed(Call):
    result: Any
    error: str | None


class Missing(Call, options=Choice):
    parameters: list[str]
    options: list[Choice] | None


class Alternative(Record):
    tool: str
    title: str
    arguments: dict[str, Any]
    labels: dict[str, str]


class Proposal(Call, undoes=Call):
    id: str
    digest: str
    effect: str
    title: str
    expires_at: str
    summary: str | None
    confirm_label: str | None
    revision: str | None
    notice: str | None
    said: str | None
    undoes: list[Call] | None
    schema: dict[str, Any] | None
    destination: str | None
    scope: str | None


class Plan(Record, calls=Call, missing=Missing):
    calls: list[Call]
    missing: Missing | None
    decision: Literal["approve", "deny"] | None


class _Outcome(Record, calls=Executed, missing=Missing, proposal=Proposal, alternatives=Alternative):
    calls: list[Executed]
    text: str | None
    reason: str | None
    code: str | None
    missing: Missing | None
    proposal: Proposal | None
    alternatives: list[Alternative] | None
    undoable: bool | None
    gate: dict[str, Any] | None
    memories: list[dict[str, Any]] | None


class Answer(_Outcome):
    kind: Literal["answer"]
    text: str


class Question(_Outcome):
    kind: Literal["question"]
    text: str
    missing: Missing


class ActionProposal(_Outcome):
    kind: Literal["action_proposal"]
    proposal: Proposal


class Stopped(_Outcome):
    kind: Literal["stopped"]
    reason: str
    code: str


Outcome = Answer | Question | ActionProposal | Stopped

_KINDS: dict[str, type[Outcome]] = {
    "answer": Answer,
    "question": Question,
    "action_proposal": ActionProposal,
    "stopped": Stopped,
}


def outcome_of(data: dict[str, Any]) -> Outcome:
    return _KINDS[data["kind"]](data)
