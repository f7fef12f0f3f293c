"""Record distilgpt2's next-token logits for the course's prompts.

The course reads the stored result and never runs this script, which needs torch and transformers
and downloads the model (distilbert/distilgpt2, Apache-2.0). The stored files come from
torch 2.13.0 and transformers 5.27.1 on a CPU.
"""

import json
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "distilbert/distilgpt2"
DATA = Path(__file__).parents[1] / "src" / "catlib_book" / "_data"
NAMED_TOKENS = 50
PROMPTS = [
    "It was the best of both",  # near-certain
    "The meeting was moved from Monday to",  # a handful of plausible answers
    "In the garden there was a",  # wide open
    "London is the capital of the United",  # confident and wrong
]


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32).eval()
    rows, names = [], {}
    for prompt in PROMPTS:
        with torch.no_grad():
            logits = model(**tokenizer(prompt, return_tensors="pt")).logits[0, -1]
        likeliest = logits.topk(NAMED_TOKENS).indices.tolist()
        names[prompt] = {token: tokenizer.decode([token]) for token in likeliest}
        rows.append(logits.numpy())
    np.savez_compressed(DATA / "distilgpt2_logits.npz", logits=np.stack(rows))
    text = json.dumps(names, indent=1) + "\n"
    (DATA / "distilgpt2_names.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
