"""Many answers at once from a transformers model.

A batch is one long row: the shared opening once, then every request's own tokens. An attention mask lets each token
see only the opening and its own request. Nothing is padded or copied per request, and one step can take several
tokens from one request, which is how the fixed parts of a JSON answer cost no steps of their own.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any

import llguidance.hf
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache
from transformers.utils import logging

from ..errors import UserError
from ..i18n import _
from .chat import Answer, Request
from .sampling import Writer

Memory = list[tuple[Any, Any]]  # Each layer's keys and values.
SHARED = -1
CHUNK_TOKENS = 1024
FLOAT32_MEGABYTES = 4000  # Processors are quicker in float32, which takes twice the download in memory.
_MESSAGE = "\x00message\x00"


class Decoder:
    def __init__(self, folder: Path) -> None:
        logging.disable_progress_bar()
        device = "cuda" if torch.cuda.is_available() else "cpu"
        small = sum(file.stat().st_size for file in folder.glob("*.safetensors")) < FLOAT32_MEGABYTES * 1e6
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            chat = [{"role": "user", "content": _MESSAGE}]
            frame = tokenizer.apply_chat_template(
                chat, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
            self.model = AutoModelForCausalLM.from_pretrained(
                folder,
                dtype=torch.float32 if small and device == "cpu" else "auto",
                attn_implementation="sdpa",
                use_safetensors=True,
                trust_remote_code=False,
            ).to(device)
        except Exception as error:  # Each of the three file formats has errors of its own.
            message = _("{folder} does not hold a chat model that can be loaded: {cause}")
            raise UserError(message.format(folder=folder, cause=str(error)[:200])) from error
        self._head, self._tail = (tokenizer.encode(part, add_special_tokens=False) for part in frame.split(_MESSAGE))
        self._vocabulary = llguidance.hf.from_tokenizer(
            tokenizer, n_vocab=self.model.config.vocab_size, eos_token=self.model.generation_config.eos_token_id
        )
        # Two, because a draft is forecast with two prompts in turn.
        self._opening = lru_cache(maxsize=2)(lambda tokens: self._read([], list(tokens)))

    @torch.inference_mode()
    def answer(self, shared: list[int], questions: list[tuple[Request, list[int]]]) -> list[Answer]:
        opening = self._head + shared
        memory = self._opening(tuple(opening))
        owners = [SHARED] * len(opening)
        pieces, writers, positions, unread = [memory], [], [], {}
        for row, (request, question) in enumerate(questions):
            prompt = question + self._tail
            writers.append(Writer(request, self._vocabulary, len(opening) + len(prompt)))
            *known, last = prompt + writers[row].forced()
            whole = self._read(memory, known)
            pieces.append([(k[:, :, len(opening) :].clone(), v[:, :, len(opening) :].clone()) for k, v in whole])
            owners += [row] * len(known)
            positions.append(len(opening) + len(known))
            if not writers[row].done:
                unread[row] = [last]
        cache = DynamicCache(
            (torch.cat([k for k, v in layer], dim=2), torch.cat([v for k, v in layer], dim=2))
            for layer in zip(*pieces, strict=True)
        )
        del pieces, whole
        while unread:
            places: list[int] = []
            tokens, ends = [], []
            for row, new in unread.items():
                tokens += new
                owners += [row] * len(new)
                places += range(positions[row], positions[row] + len(new))
                positions[row] += len(new)
                ends.append(len(tokens) - 1)
            logits = self._step(cache, tokens, places, owners, ends)
            written = {row: writers[row].write(scores) for row, scores in zip(unread, logits, strict=True)}
            unread = {row: new for row, new in written.items() if not writers[row].done}
        return [writer.answer() for writer in writers]

    def _read(self, memory: Memory, tokens: list[int]) -> Memory:
        """That memory, extended by these tokens."""
        cache = DynamicCache(memory or None)
        for start in range(0, len(tokens), CHUNK_TOKENS):
            chunk = torch.tensor([tokens[start : start + CHUNK_TOKENS]], device=self.model.device)
            self.model(chunk, cache=cache, use_cache=True, logits_to_keep=1)
        return [(layer.keys, layer.values) for layer in cache.layers]

    def _step(self, cache: Any, tokens: list[int], places: list[int], owners: list[int], ends: list[int]) -> Any:
        device = self.model.device
        owner, order = torch.tensor(owners, device=device), torch.arange(len(owners), device=device)
        new = slice(len(owners) - len(tokens), None)
        visible = ((owner == SHARED) | (owner == owner[new, None])) & (order <= order[new, None])
        output = self.model(
            torch.tensor([tokens], device=device),
            position_ids=torch.tensor([places], device=device),
            attention_mask=visible[None, None],
            cache=cache,
            use_cache=True,
            logits_to_keep=torch.tensor(ends, device=device),
        )
        return output.logits[0].float().cpu().numpy()
