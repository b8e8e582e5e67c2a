"""What the reader is asked to get right in a lesson, and how often it does."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import torch
from batches import Lesson, Message, Pair, meetings_of, packed, rounded, size_of
from model import WIDTH, Reader
from torch import Tensor
from torch.nn import functional

# The layout of `Reader.scores`. The first is a tool's fit, a field's absence or an option's own merit.
OWN, SENSES, ROLES = 0, slice(1, 10), slice(10, 15)
SENSE_COUNT, TURNED = 9, 1
# The layout of `Reader.alone`.
ASKS, KINDS, CUT = 0, slice(1, 14), 14
NEARNESS_PARTS = 4
NEARNESS_SHARE, INSIDE_SHARE, ABSENT_LEAD = 0.5, 0.3, 4.0
RIVALS = 2
NEVER = -1e4


def vectors_of(reader: Reader, lesson: Lesson) -> Tensor:
    lines, starts = packed(lesson["passages"])
    states = reader.encode(*lines).float()
    pieces = [starts[passage] + at for passage, first, last in lesson["vectors"] for at in range(first, last)]
    offsets = [0, *accumulate(last - first for _, first, last in lesson["vectors"])][:-1]
    return functional.normalize(functional.embedding_bag(torch.tensor(pieces), states, torch.tensor(offsets)), dim=-1)


def nearness_of(reader: Reader, lesson: Lesson, units: Tensor) -> Tensor:
    """[message, offered tool]"""
    tools = lesson["tools"][: lesson["offered"]]
    rows = [
        (vector, i * NEARNESS_PARTS + part)
        for i, tool in enumerate(tools)
        for vector, part in zip(tool["vectors"], tool["parts"], strict=True)
        if part >= 0
    ]
    vectors, places = torch.tensor(rows).T
    cosines = units[[message["vectors"][0] for message in lesson["messages"]]] @ units[vectors].T
    lowest = cosines.new_full((len(cosines), len(tools) * NEARNESS_PARTS), -1)
    greatest = lowest.scatter_reduce(1, places.expand_as(cosines), cosines, "amax")
    return reader.near(greatest.unflatten(1, (-1, NEARNESS_PARTS)))


def alone_loss(scores: Tensor, messages: list[Message], tally: Counter[str]) -> Tensor:
    kinds = torch.tensor([message["kind"] for message in messages])
    guesses = scores[[message["vectors"][0] for message in messages], KINDS]
    terms = [(vector, at in m["cuts"]) for m in messages for at, vector in enumerate(m["vectors"]) if at > 1]
    vectors, is_cut = torch.tensor(terms or [(0, False)], dtype=torch.long).T
    cuts = scores[vectors, CUT] - 4
    tally.update({"kind": int((kinds >= 0).sum()), "kind right": int((guesses.argmax(1) == kinds).sum())})
    tally.update({"cut": int(((cuts > 0) | (is_cut > 0)).sum()), "cut right": int(((cuts > 0) & (is_cut > 0)).sum())})
    cut_loss = functional.binary_cross_entropy_with_logits(cuts, is_cut.float(), reduction="sum")
    return 0.4 * functional.cross_entropy(guesses, kinds, ignore_index=-1, reduction="sum") + 0.5 * cut_loss


def span_scores(edges: Tensor, terms: Tensor) -> Tensor:
    """[field, first term, last term], from [field, edge, term]. Row 0 is the whole message, so no span holds it."""
    at = torch.arange(edges.shape[-1])
    inside = INSIDE_SHARE * edges[:, 2].cumsum(-1)
    starts, ends = edges[:, 0] - inside + INSIDE_SHARE * edges[:, 2], edges[:, 1] + inside
    exists = (at[:, None] > 0) & (at[:, None] <= at) & (at < terms[:, None, None])
    return (starts[:, :, None] + ends[:, None]).masked_fill(~exists, NEVER)


def filling_loss(scores: Tensor, edges: Tensor, pairs: list[Pair], wrong: set[int]) -> Tensor:
    """Adds the position of each pair that has a mistake to `wrong`."""
    counts = [len(message["vectors"]) for message, _, _ in pairs]
    longest, size = max(counts), scores.shape[1]
    roles = [message.get("roles", []) for message, _, _ in pairs]
    padded = torch.tensor([own + [-1] * (longest - len(own)) for own in roles])
    loss = 0.3 * functional.cross_entropy(scores[:, :longest, ROLES].mT, padded, ignore_index=-1, reduction="sum")
    fields = [(i, counts[i] + t["row"], t["values"]) for i, (m, _, _) in enumerate(pairs) for t in m["targets"]]
    if not fields:
        return loss
    group, row = torch.tensor([field[:2] for field in fields]).T
    at = torch.arange(longest)
    terms = torch.tensor(counts)[group]
    spans = span_scores(edges[group, :, row, :longest], terms)
    absent = scores[group, row, OWN] + ABSENT_LEAD
    # Each value must beat every other span and absence. Absence must beat the spans that touch no value.
    is_gold, touches = torch.zeros_like(spans, dtype=torch.bool), torch.zeros_like(spans, dtype=torch.bool)
    values = [(f, *value) for f, (_, _, own) in enumerate(fields) for value in own]
    for f, first, last, _ in values:
        is_gold[f, first, last] = True
        touches[f] |= (at[:, None] <= last) & (at >= first) if first else True
    spare = spans.masked_fill(touches, NEVER).flatten(1).logsumexp(1) - absent
    loss = loss + functional.softplus(spare).sum()
    wrong.update(group[spare > 0].tolist())
    if not values:
        return loss

    field, first, last, meaning = torch.tensor(values).T
    own_group, own_row, is_placed = group[field], row[field], first > 0
    own = spans[field]
    is_near = torch.where(
        is_placed[:, None, None], (at[:, None] <= last[:, None, None]) & (at >= first[:, None, None]), True
    )
    present = own.masked_fill(~is_near, NEVER).flatten(1).logsumexp(1) - absent[field]
    rivals = own.masked_fill(touches[field] & ~is_near | is_gold[field], NEVER).flatten(1)
    gold = spans[field, first, last]
    # Only copied words need exact ends.
    is_copied = meaning == 0
    exactness = is_placed * torch.where(is_copied, 1.0, 0.4)
    loss = (
        loss + functional.softplus(-present).sum() + (exactness * functional.softplus(rivals.logsumexp(1) - gold)).sum()
    )

    within = torch.where(is_placed[:, None], (at >= first[:, None]) & (at <= last[:, None]), at < terms[field, None])
    share = within / within.sum(1, keepdim=True)
    matches = (edges[own_group, 3, :, :longest] @ share[..., None])[..., 0]
    each = torch.arange(len(field))
    senses = scores[own_group, own_row, SENSES] + (share[:, None] @ scores[own_group, :longest, SENSES])[:, 0]
    senses = senses + functional.one_hot(torch.tensor(TURNED), SENSE_COUNT) * matches[each, own_row, None]
    owners = torch.tensor(
        [[0] * counts[i] + t["groups"] + [0] * (size - size_of(pairs[i])) for i, (_, t, _) in enumerate(pairs)]
    )
    is_option = (owners[own_group] == owners[own_group, own_row, None]) & (torch.arange(size) != own_row[:, None])
    options = (scores[own_group, :, OWN] + matches).masked_fill(~is_option, NEVER)
    meanings = torch.cat([senses, options], 1)
    meant = torch.where(meaning < SENSE_COUNT, meaning, meaning + terms[field])
    is_wrong = (present < 0) | (meanings.argmax(1) != meant) | (is_placed & is_copied & (rivals.amax(1) > gold))
    wrong.update(own_group[is_wrong].tolist())
    return loss + functional.cross_entropy(meanings, meant, reduction="sum")


def buckets(indexes: list[int], pairs: list[Pair]) -> Iterator[list[int]]:
    """Pairs of about one size."""
    bucket: list[int] = []
    for i in sorted(indexes, key=lambda i: size_of(pairs[i])):
        if bucket and len(bucket) * (rounded(size_of(pairs[i]), 8) - rounded(size_of(pairs[bucket[-1]]), 8)) > 100:
            yield bucket
            bucket = []
        bucket.append(i)
    if bucket:
        yield bucket


def lesson_loss(reader: Reader, lesson: Lesson, tally: Counter[str]) -> Tensor:
    messages, offered = lesson["messages"], lesson["offered"]
    exact = vectors_of(reader, lesson)
    units = functional.pad(exact, (0, 0, 0, rounded(len(exact), 64) - len(exact))).to(reader.alone.weight.dtype)
    inputs = reader.inputs(units)
    alone = reader.alone(units * WIDTH**0.5).float()
    near = nearness_of(reader, lesson, exact)
    loss = alone_loss(alone, messages, tally)

    # Each message meets its own tool, the nearest others, and an earlier call if it has one.
    noise = torch.randn_like(near) if reader.training else 0
    ranked = (near.detach() + noise).argsort(1, descending=True).tolist()
    rival_count = RIVALS if reader.training else 5
    met: list[tuple[int, int]] = []
    for i, message in enumerate(messages):
        rivals = [tool for tool in ranked[i] if tool != message["gold"]][:rival_count] if message["chooses"] else []
        met += [(i, tool) for tool in dict.fromkeys([message["gold"], message["continued"], *rivals]) if tool >= 0]
    pairs = [(messages[i], lesson["tools"][tool], messages[i]["links"][str(tool)]) for i, tool in met]

    fits = near.new_full((len(messages), len(lesson["tools"])), NEVER)
    misfilled: set[int] = set()
    for bucket in buckets(list(range(len(met))), pairs):
        padded = bucket + bucket[:1] * (len(bucket) % 2)
        states, features = reader.meet(units, inputs, meetings_of([pairs[k] for k in padded], units.dtype))
        heads = torch.tensor([[0, len(pairs[k][0]["vectors"])] for k in bucket])
        own = reader.scores(states[torch.arange(len(bucket))[:, None], heads])[..., OWN].sum(1)
        fits = fits.index_put(tuple(torch.tensor([met[k] for k in bucket]).T), own)
        filled = [at for at, k in enumerate(bucket) if met[k][1] == pairs[k][0]["gold"] and "targets" in pairs[k][0]]
        if filled:
            wrong: set[int] = set()
            edges = reader.edges(states[filled], features[filled])
            loss = loss + filling_loss(
                reader.scores(states[filled]), edges, [pairs[bucket[at]] for at in filled], wrong
            )
            misfilled.update(met[bucket[filled[at]]][0] for at in wrong)

    asks = alone[[message["vectors"][0] for message in messages], ASKS, None]
    fits = fits + functional.pad(NEARNESS_SHARE * near + asks, (0, fits.shape[1] - offered))
    fits = functional.pad(fits, (1, 0))
    gold = torch.tensor([message["gold"] + 1 for message in messages])
    chooses = torch.tensor([message["chooses"] for message in messages])
    loss = loss + functional.cross_entropy(fits[chooses], gold[chooses], reduction="sum")
    is_fresh = chooses & (gold > 0) & (gold <= offered)
    loss = loss + 0.5 * functional.cross_entropy(near[is_fresh], gold[is_fresh] - 1, reduction="sum")
    # Without its tool, a request fits nothing.
    without = fits.scatter(1, gold[:, None], NEVER)[is_fresh]
    loss = loss - 0.15 * without.log_softmax(1)[:, 0].sum()

    is_chosen = (fits.argmax(1) == gold).tolist()
    for i, message in enumerate(messages):
        name = "none" if message["gold"] < 0 else "tool" if message["gold"] < offered else "continued"
        if message["chooses"]:
            tally.update({name: 1, f"{name} right": is_chosen[i], "whole": 1})
            tally["whole right"] += is_chosen[i] and i not in misfilled
        if "targets" in message:
            tally.update({"values": 1, "values right": i not in misfilled})
    return loss
