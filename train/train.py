"""Trains the reader, and packs it as the shipped weights. See README.md."""

import argparse
import subprocess
from pathlib import Path

from tuning import restart_tuned

BASE = "sentence-transformers/all-MiniLM-L12-v2"
SCRIPT = "train/lessons/index.ts"
HELD_BACK_LESSONS, CALIBRATION_LESSONS, AGREEMENT_LESSONS = 50, 20, 12
ROOT = Path(__file__).resolve().parent.parent
DECISIONS = ROOT / "test/fixtures/reader/decisions.jsonl"


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--public", help="the folder of public requests")
    parser.add_argument("--work", type=Path, default=Path("build/reader"), help="where the checkpoint is kept")
    parser.add_argument("--steps", type=int, default=11_000)
    parser.add_argument("--falls-from", type=int, help="the step at which the rate starts to fall (default: 60%%)")
    parser.add_argument("--encoder-rate", type=float, default=1.5e-4)
    parser.add_argument("--head-rate", type=float, default=1.5e-3)
    parser.add_argument(
        "--from-shipped", action="store_true", help="start from the shipped weights, not the base model"
    )
    parser.add_argument("--out", type=Path, help="where the packed weights go (default: in place of the shipped ones)")
    parser.add_argument("--pack-only", action="store_true", help="pack the checkpoint as it stands")
    return parser.parse_args()


def evaluate_shipped(cases: Path) -> None:
    """Scores the packed weights on the held-back apps, through the planner and the kernels that pages run."""
    node = ["node", "--import", "tsx"]
    cases.write_bytes(subprocess.run([*node, "train/data/cases.ts"], cwd=ROOT, check=True, capture_output=True).stdout)
    subprocess.run([*node, "cli/main.ts", "eval", str(cases)], cwd=ROOT, check=True)


def main() -> None:
    import torch
    from batches import lessons
    from decisions import write_decisions
    from fit import LESSONS_PER_STEP, Schedule, assess, fit, use_one_core
    from huggingface_hub import hf_hub_download
    from losses import lesson_loss
    from model import from_bert
    from pack import SHIPPED, pack, record_inputs, unpack
    from safetensors.torch import load_file

    given = options()
    use_one_core()
    torch.manual_seed(0)
    given.work.mkdir(parents=True, exist_ok=True)
    vocabulary = Path(hf_hub_download(BASE, "vocab.txt"))
    reader = from_bert(load_file(hf_hub_download(BASE, "model.safetensors")))
    if given.from_shipped:
        reader.load_state_dict(unpack(SHIPPED)[0])
    schedule = Schedule(given.steps, given.falls_from or given.steps * 3 // 5, given.encoder_rate, given.head_rate)
    public = ["--public", str(Path(given.public).resolve())] if given.public else []
    checkpoint = given.work / "checkpoint.pt"
    if given.pack_only:
        reader.load_state_dict(torch.load(checkpoint)["weights"])
    else:
        held_back = list(lessons(SCRIPT, vocabulary, 0, HELD_BACK_LESSONS, "--held-back"))
        last = given.steps * LESSONS_PER_STEP
        fit(
            reader,
            lesson_loss,
            schedule,
            lambda first: lessons(SCRIPT, vocabulary, first, last, *public),
            held_back,
            checkpoint,
        )

    fixture = given.out / "decisions.jsonl" if given.out else DECISIONS
    write_decisions(reader, lessons(SCRIPT, vocabulary, 0, AGREEMENT_LESSONS, "--held-back"), fixture)
    with record_inputs(reader) as inputs:
        assess(reader, lesson_loss, lessons(SCRIPT, vocabulary, 0, CALIBRATION_LESSONS))
    pack(reader.state_dict(), vocabulary.read_text().splitlines(), given.out or SHIPPED, inputs)
    if not given.out:
        evaluate_shipped(given.work.resolve() / "held-back.jsonl")


if __name__ == "__main__":
    restart_tuned()
    main()
