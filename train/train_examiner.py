"""Trains the examiner, and packs it as the shipped weights. See examiner/README.md."""

import argparse
import json
from pathlib import Path

from tuning import restart_tuned

BASE = "cross-encoder/nli-deberta-v3-xsmall"
SCRIPT = "train/examiner/lessons.ts"
# The commonest pieces of the base model's 128,000, and single characters further down.
COMMON_PIECES, COMMON_CHARACTERS = 34_000, 100_000
HELD_BACK_LESSONS, CALIBRATION_LESSONS, AGREEMENT_LESSONS = 50, 20, 6
TABLE_BITS = 5
ROOT = Path(__file__).resolve().parent.parent
SHIPPED = ROOT / "worker/examiner/weights"
ODDS = ROOT / "test/fixtures/examiner/odds.jsonl"


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("build/examiner"), help="where the checkpoint is kept")
    parser.add_argument("--steps", type=int, default=7100)
    parser.add_argument("--falls-from", type=int, help="the step at which the rate starts to fall (default: 30%%)")
    parser.add_argument("--rate", type=float, default=8e-5)
    parser.add_argument(
        "--from-shipped", action="store_true", help="start from the shipped weights, not the base model"
    )
    parser.add_argument("--pack-only", action="store_true", help="pack the checkpoint as it stands")
    return parser.parse_args()


def kept_pieces(tokenizer: Path) -> dict[str, int]:
    """Each piece that we keep, with its id in the base model."""
    pieces = [piece for piece, _ in json.loads(tokenizer.read_text())["model"]["vocab"]]
    return {
        piece: at
        for at, piece in enumerate(pieces)
        if at < (COMMON_CHARACTERS if len(piece) == 1 else COMMON_PIECES) and not piece.startswith("<0x")
    }


def main() -> None:
    import torch
    from batches import lessons
    from examiner_model import from_deberta, lesson_loss
    from fit import LESSONS_PER_STEP, Schedule, assess, fit, use_one_core
    from huggingface_hub import hf_hub_download
    from pack import pack, record_inputs, unpack
    from safetensors.torch import load_file

    given = options()
    use_one_core()
    torch.manual_seed(0)
    given.work.mkdir(parents=True, exist_ok=True)
    kept = kept_pieces(Path(hf_hub_download(BASE, "tokenizer.json")))
    vocabulary = given.work.resolve() / "vocabulary.json"
    vocabulary.write_text(json.dumps(list(kept)))
    examiner = from_deberta(load_file(hf_hub_download(BASE, "model.safetensors")), list(kept.values()))
    if given.from_shipped:
        # The frozen parts are the base model's own, which need not be rounded twice.
        shipped = unpack(SHIPPED)[0]
        trained = {name: shipped[name] for name, weight in examiner.named_parameters() if weight.requires_grad}
        examiner.load_state_dict(trained, strict=False)
    checkpoint = given.work / "checkpoint.pt"
    held_back = list(lessons(SCRIPT, vocabulary, 0, HELD_BACK_LESSONS, "--held-back"))
    if given.pack_only:
        examiner.load_state_dict(torch.load(checkpoint)["weights"])
    else:
        schedule = Schedule(given.steps, given.falls_from or given.steps * 3 // 10, given.rate, 10 * given.rate)
        last = given.steps * LESSONS_PER_STEP
        fit(examiner, lesson_loss, schedule, lambda at: lessons(SCRIPT, vocabulary, at, last), held_back, checkpoint)

    ODDS.parent.mkdir(parents=True, exist_ok=True)
    with torch.no_grad(), ODDS.open("w") as file:
        for examples in held_back[:AGREEMENT_LESSONS]:
            for example, odds in zip(examples, examiner.eval()(examples), strict=True):
                record = {**example["inputs"], "odds": [round(each, 1) for each in odds.flatten().tolist()]}
                print(json.dumps(record, separators=(",", ":"), ensure_ascii=False), file=file)
    with record_inputs(examiner) as inputs:
        assess(examiner, lesson_loss, lessons(SCRIPT, vocabulary, 0, CALIBRATION_LESSONS))
    pack(examiner.state_dict(), list(kept), SHIPPED, inputs, TABLE_BITS)


if __name__ == "__main__":
    restart_tuned()
    main()
