"""A small language model on this computer, which the agent and the grader share.

It needs `pip install torch transformers`, and downloads SmolLM2-135M-Instruct unless `MODEL` names another. In this folder:

    backsight run suite.toml --system smol --trials 1 --evidence synthetic -- python3 agent.py
    backsight check suite.toml --grader no_advice -- python3 grader.py

So small a grader gets 1 of its 3 controls right, and stays advisory.
"""

import os

os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

NAME = os.environ.get("MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")

tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)


def reply(messages: list[dict[str, str]], most_tokens: int) -> str:
    """Always the likeliest words, so the same messages get the same reply."""
    prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt", return_dict=True)
    tokens = model.generate(**prompt, max_new_tokens=most_tokens, do_sample=False)
    return tokenizer.decode(tokens[0, prompt["input_ids"].shape[1] :], skip_special_tokens=True).strip()
