"""What the float weights decide, for test/reader/agreement.test.ts to hold the shipped ones to."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from batches import Lesson, meetings_of
from losses import ABSENT_LEAD, ASKS, KINDS, NEARNESS_SHARE, OWN, nearness_of, span_scores, vectors_of
from model import WIDTH, Reader


def decisions_in(reader: Reader, lesson: Lesson) -> list[dict[str, Any]]:
    """For each message: its kind, the offered tool that it asks for, and the words for each field of its own tool."""
    units = vectors_of(reader, lesson)
    inputs, near = reader.inputs(units), nearness_of(reader, lesson, units)
    decisions = []
    for i, message in enumerate(lesson["messages"]):
        offered = lesson["tools"][: lesson["offered"]] if message["chooses"] else []
        alone, terms = reader.alone(units[message["vectors"][0]] * WIDTH**0.5), len(message["vectors"])
        decision: dict[str, Any] = {"kind": int(alone[KINDS].argmax())}
        if offered:
            pairs = [(message, tool, message["links"][str(at)]) for at, tool in enumerate(offered)]
            states, features = reader.meet(units, inputs, meetings_of(pairs, units.dtype))
            scores = reader.scores(states)
            odds = scores[:, 0, OWN] + scores[:, terms, OWN] + NEARNESS_SHARE * near[i] + alone[ASKS]
            decision["tool"] = int(odds.argmax()) if odds.max() > 0 else -1
            if 0 <= (gold := message["gold"]) < len(offered) and message.get("targets"):
                rows = [terms + target["row"] for target in message["targets"]]
                edges = reader.edges(states[gold, None], features[gold, None])[0, :, rows, :terms].transpose(0, 1)
                best, place = span_scores(edges, torch.tensor([terms] * len(rows))).flatten(1).max(1)
                is_given = best > scores[gold, rows, OWN] + ABSENT_LEAD
                spans = [divmod(int(at), terms) if given else None for at, given in zip(place, is_given, strict=True)]
                decision |= {"own": gold, "spans": spans}
        decisions.append(decision)
    return decisions


def write_decisions(reader: Reader, lessons: Iterable[Lesson], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with torch.no_grad(), path.open("w") as file:
        for lesson in lessons:
            record = {**lesson["inputs"], "decisions": decisions_in(reader.eval(), lesson)}
            print(json.dumps(record, separators=(",", ":"), ensure_ascii=False), file=file)
