"""closest QUESTION SENTENCE...: prints the sentence that is closest in meaning."""

import sys

import torch
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def embed(texts: list[str]) -> torch.Tensor:
    tokens = AutoTokenizer.from_pretrained(MODEL)(texts, padding=True, return_tensors="pt")
    with torch.no_grad():
        states = AutoModel.from_pretrained(MODEL)(**tokens).last_hidden_state
    return torch.nn.functional.normalize((states * tokens.attention_mask[..., None]).sum(1))


vectors = embed(sys.argv[1:])
print(sys.argv[2 + int((vectors[1:] @ vectors[0]).argmax())])
