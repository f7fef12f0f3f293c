"""Record which tokens the transformers library keeps, for the tests of `catlib.truncate`.

It needs torch and transformers, which the course does not.
"""

import json
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

ROOT = Path(__file__).parents[1]
RULES = {
    "top_k": transformers.TopKLogitsWarper,
    "top_p": transformers.TopPLogitsWarper,
    "min_p": transformers.MinPLogitsWarper,
}
SETTINGS: list[dict[str, Any]] = [
    *({"top_k": k} for k in (1, 5, 50, 1000, 10**6)),
    *({"top_p": p} for p in (0, 0.5, 0.9, 0.95, 0.99, 1)),
    *({"min_p": p} for p in (0, 0.001, 0.05, 0.5, 1)),
    {"top_k": 40, "top_p": 0.9},
    {"top_k": 100, "top_p": 0.95, "min_p": 0.02},
]

if __name__ == "__main__":
    logits = np.load(ROOT / "src/catlib_book/_data/distilgpt2_logits.npz")["logits"]
    records = []
    for settings, temperature in product(SETTINGS, (0.5, 1, 2)):
        scores = torch.tensor(logits, dtype=torch.float64) / temperature
        for name, value in settings.items():
            scores = RULES[name](value)(None, scores)
        kept = scores.isfinite().sum(dim=1).tolist()
        records.append(json.dumps({"rules": settings, "temperature": temperature, "kept": kept}))
    about = f"Tokens kept for each prompt by transformers {transformers.__version__}, in float64"
    text = f'{{"about": "{about}",\n"cases": [\n' + ",\n".join(records) + "\n]}\n"
    (ROOT / "tests/catlib/truncations.json").write_text(text, encoding="utf-8")
