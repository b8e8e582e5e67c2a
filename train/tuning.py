"""Settings that must be in place before PyTorch is loaded."""

import os
import sys

# These are read as the process starts. They keep compiled kernels and freed memory for the next step.
TUNING = {
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "30000",
    "LRU_CACHE_CAPACITY": "30000",
    "MALLOC_MMAP_THRESHOLD_": "1073741824",
    "MALLOC_TRIM_THRESHOLD_": "4294967296",
    "MALLOC_TOP_PAD_": "67108864",
}


def restart_tuned() -> None:
    if any(name not in os.environ for name in TUNING):
        os.execve(sys.executable, [sys.executable, *sys.argv], TUNING | os.environ)
