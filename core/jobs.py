"""Long work with progress and cancellation, in the foreground or on a thread of its own."""

import contextvars
import logging
import os
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from .errors import UserError
from .i18n import _, number

T = TypeVar("T")


class Cancelled(Exception):
    """The user stopped the work."""


@dataclass
class Progress:
    """Handed to long work, which reports through it and is stopped through it.

    Attributes:
        listener: Called after each step.
        label: What is being done.
        done: The steps so far.
        total: The steps in all.
        unit: "bytes", or empty for steps.
        partial: Whatever the work can already show.
        cancelled: Set it to stop the work.
    """

    listener: Callable[["Progress"], None] | None = None
    label: str = ""
    done: int = 0
    total: int = 0
    unit: str = ""
    partial: Any = None
    cancelled: threading.Event = field(default_factory=threading.Event)

    def start(self, label: str, total: int, unit: str = "") -> None:
        self.label, self.done, self.total, self.unit = label, 0, total, unit
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        if self.cancelled.is_set():
            raise Cancelled
        if self.listener:
            self.listener(self)

    def describe(self) -> str:
        if self.unit == "bytes":
            sizes = {"done": number(self.done / 1e6), "total": number(self.total / 1e6)}
            return _("{label}: {done} of {total} MB", label=self.label, **sizes)
        return f"{self.label}: {number(self.done)} / {number(self.total)}"

    @property
    def share(self) -> float:
        return min(self.done / self.total, 1.0) if self.total else 0.0


class Job(Generic[T]):
    """Runs `work(progress)` in the background, in the language of whoever started it."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self.progress = Progress()
        self.result: T | None = None
        self.error = ""
        self._started = time.monotonic()
        self._thread = threading.Thread(target=contextvars.copy_context().run, args=(self._run, work), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def age(self) -> float:
        return time.monotonic() - self._started

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job ended within that time."""
        self._thread.join(seconds)
        return not self.running

    def cancel(self) -> None:
        self.progress.cancelled.set()

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self.result = work(self.progress)
        except Cancelled:
            self.error = _("Cancelled. Finished steps are kept, so starting again resumes.")
        except Exception as error:
            self.error = explain(error)


def on_all_cores(work: Callable[[Any], T], parts: Sequence[Any]) -> list[T]:
    """For work in NumPy, SciPy or ONNX Runtime, which let other threads run meanwhile."""
    if len(parts) < 2:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, parts))


def explain(error: Exception) -> str:
    """What to tell the user. A fault of ours is logged without its message, which may quote a visitor's draft."""
    if isinstance(error, UserError):
        return str(error)
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("ballotcast").error("Unexpected %s\n%s", type(error).__name__, place)
    return _("Something went wrong on our side. Please try again; the server's log says where.")
