"""The training loop. It saves as it goes, and takes up where it stopped."""

import copy
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import torch

LESSONS_PER_STEP = 2
WARM_UP = 60
REPORT_EVERY, SAVE_EVERY = 50, 100

Model = TypeVar("Model", bound=torch.nn.Module)
Lesson = TypeVar("Lesson")
# It counts in the tally each kind of decision that it saw, and as "KIND right" those that were right.
Loss = Callable[[Model, Lesson, Counter[str]], torch.Tensor]


@dataclass
class Schedule:
    steps: int
    # The rate holds until this step, and then falls to nothing.
    falls_from: int
    encoder_rate: float = 1.5e-4
    head_rate: float = 1.5e-3

    def share_at(self, step: int) -> float:
        return min((step + 1) / WARM_UP, 1, (self.steps - step) / (self.steps - self.falls_from))


def use_one_core() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def summary(tally: Counter[str]) -> str:
    names = sorted(name for name in tally if f"{name} right" in tally)
    return "  ".join(f"{name} {tally[f'{name} right'] / max(tally[name], 1):.1%}" for name in names)


def assess(model: Model, lesson_loss: Loss[Model, Lesson], lessons: Iterable[Lesson]) -> str:
    tally: Counter[str] = Counter()
    model.eval()
    with torch.no_grad():
        loss = sum(lesson_loss(model, lesson, tally).item() for lesson in lessons)
    model.train()
    return f"loss {loss / tally['whole']:.3f}  {summary(tally)}"


def optimizers_for(model: torch.nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    groups: dict[str, list[torch.nn.Parameter]] = {"encoder": [], "matrices": [], "rest": []}
    for name, weight in model.named_parameters():
        is_matrix = weight.ndim == 2 and min(weight.shape) >= 128
        if weight.requires_grad:
            groups["encoder" if name.startswith("encoder") else "matrices" if is_matrix else "rest"].append(weight)
    adam = [
        {"params": groups["encoder"], "peak": schedule.encoder_rate},
        {"params": groups["rest"], "peak": schedule.head_rate, "weight_decay": 0},
    ]
    matrices = [{"params": groups["matrices"], "peak": schedule.head_rate}]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(adam, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    ]
    if groups["matrices"]:
        optimizers.append(torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"))
    return optimizers


def fit(
    model: Model,
    lesson_loss: Loss[Model, Lesson],
    schedule: Schedule,
    lessons_from: Callable[[int], Iterator[Lesson]],
    held_back: list[Lesson],
    checkpoint: Path,
) -> None:
    optimizers, done = optimizers_for(model, schedule), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["weights"])
        for optimizer, state in zip(optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(state)
        done = saved["step"]
    # Where the processor has bfloat16, it is several times faster. The float32 weights add up the small steps.
    working = copy.deepcopy(model).to(torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32)
    twins = [pair for pair in zip(model.parameters(), working.parameters(), strict=True) if pair[0].requires_grad]

    def learn(lesson: Lesson) -> tuple[tuple[torch.Tensor, ...], Counter[str]]:
        counts = Counter[str]()
        loss = lesson_loss(working, lesson, counts) / 64
        return torch.autograd.grad(loss, [twin for _, twin in twins], materialize_grads=True), counts

    # A thread for each lesson keeps two cores busier than PyTorch's own threads do on matrices this small.
    threads = ThreadPoolExecutor(LESSONS_PER_STEP, initializer=use_one_core)
    lessons, tally, began = lessons_from(done * LESSONS_PER_STEP), Counter[str](), time.time()

    for step in range(done + 1, schedule.steps + 1):
        gradients, counts = zip(*threads.map(learn, islice(lessons, LESSONS_PER_STEP)), strict=True)
        tally = sum(counts, tally)
        for (weight, _), first, *others in zip(twins, *gradients, strict=True):
            weight.grad = sum(others, first).float()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * schedule.share_at(step - 1)
            optimizer.step()
        with torch.no_grad():
            for weight, twin in twins:
                twin.copy_(weight)

        if step % REPORT_EVERY == 0:
            left = (time.time() - began) / (step - done) * (schedule.steps - step) / 60
            print(f"step {step} of {schedule.steps}, {left:.0f} min left:  {summary(tally)}", flush=True)
            tally.clear()
        if step % SAVE_EVERY == 0 or step == schedule.steps:
            states = [optimizer.state_dict() for optimizer in optimizers]
            torch.save(
                {"weights": model.state_dict(), "optimizers": states, "step": step}, checkpoint.with_suffix(".part")
            )
            checkpoint.with_suffix(".part").replace(checkpoint)
        if step % (3 * SAVE_EVERY) == 0 or step == schedule.steps:
            print(f"held back at step {step}:  {assess(working, lesson_loss, held_back)}", flush=True)
