"""Choosing one answer's tokens: at exactly its temperature, from its own seed, and within its schema."""

import json
import re
from typing import Any

import numpy as np
from llguidance import LLMatcher, LLTokenizer

from .chat import Answer, Request, cut_short
from .forms import without

CLOSING_SHARE = 0.8  # Past this share of max_tokens, free text is closed so that the rest of the answer fits.


class Writer:
    def __init__(self, request: Request, vocabulary: LLTokenizer, input_tokens: int) -> None:
        self._request, self._vocabulary, self._input_tokens = request, vocabulary, input_tokens
        self._random = np.random.default_rng(request.seed)
        self._tokens: list[int] = []
        self._ended = False
        self._matcher: LLMatcher | None = None
        self._distinct: dict[str, list[str]] = {}
        if request.schema:
            # One layout only: given the choice, a small model writes white space without end.
            grammar = LLMatcher.grammar_from_json_schema(
                without(request.schema, "uniqueItems"),
                overrides={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
            )
            self._matcher = LLMatcher(vocabulary, grammar, log_level=0)
            if self._matcher.is_error():
                raise ValueError(self._matcher.get_error())
            self._distinct = {
                name: [json.dumps(option, ensure_ascii=False) for option in part["items"]["enum"]]
                for name, part in request.schema.get("properties", {}).items()
                if part.get("uniqueItems")
            }

    @property
    def done(self) -> bool:
        return self._ended or len(self._tokens) >= self._request.max_tokens

    def forced(self) -> list[int]:
        """Write the tokens that the schema leaves no choice about."""
        tokens = self._matcher.compute_ff_tokens() if self._matcher and not self._ended else []
        self._take(tokens)
        return tokens

    def write(self, logits: Any) -> list[int]:
        """Write the next token and any that must follow it."""
        token = self._choose(logits)
        if token in self._vocabulary.eos_tokens:
            self._ended = True
            return []
        self._take([token])
        return [token, *self.forced()]

    def answer(self) -> Answer:
        error = "" if self._ended else cut_short(self._request)
        text = self._vocabulary.decode_str(self._tokens)
        return Answer(text, self._input_tokens, len(self._tokens), self._request.temperature, error=error)

    def _choose(self, logits: Any) -> int:
        # The highest score after Gumbel noise is a draw from the softmax, also once some tokens are ruled out.
        temperature = self._request.temperature
        scores = logits + temperature * self._random.gumbel(size=len(logits)) if temperature else logits
        if self._matcher is None:
            return int(scores.argmax())
        allowed = np.frombuffer(self._matcher.compute_logit_bias(), dtype=np.uint8)[: len(scores)] > 0
        if len(self._tokens) > CLOSING_SHARE * self._request.max_tokens:
            quote = self._vocabulary.greedy_tokenize('"')[0]
            if allowed[quote] and not self._repeats(quote):
                return quote
        scores = np.where(allowed, scores, -np.inf)
        while self._repeats(token := int(scores.argmax())) and np.isfinite(scores[token]):
            scores[token] = -np.inf
        return token

    def _repeats(self, token: int) -> bool:
        """Whether the token commits a `uniqueItems` list to an item that it already has. No grammar can say that."""
        if not self._distinct:
            return False
        text = self._vocabulary.decode_str([*self._tokens, token])
        for name, options in self._distinct.items():
            if found := re.search(rf'"{re.escape(name)}": \[([^\]]*)(\]?)', text):
                *earlier, last = (item.strip() for item in found[1].split(","))
                left = [option for option in options if option not in earlier]
                possible = last in [*left, ""] if found[2] else any(option.startswith(last) for option in left)
                if not possible or len(set(earlier)) < len(earlier):
                    return True
        return False

    def _take(self, tokens: list[int]) -> None:
        self._tokens += tokens
        if self._matcher and tokens:
            self._matcher.consume_tokens(tokens)
            self._ended = self._matcher.is_stopped()
