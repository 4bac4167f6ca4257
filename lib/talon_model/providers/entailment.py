"""The entailment model that checks an edit's meaning: obtained in the background, and run in a child."""

import logging
import os
import threading
import time
from collections.abc import Sequence

from talon_model.base.errors import Cancelled, UserError
from talon_model.base.extras import has_extra, require_extra
from talon_model.base.job import Job
from talon_model.models.child import Child
from talon_model.models.store import Published, StoredModel
from talon_model.pipeline.changes.invariants import Entailment

_log = logging.getLogger(__name__)

MODEL = StoredModel(
    "the model that checks meaning",
    Published(
        "cross-encoder/nli-deberta-v3-xsmall",
        "a150876415327c80daeff35ca6f68f5ed8cf5c24",
        {
            "config.json": "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
            "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
            "model.safetensors": "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        },
    ),
    place="entailment/deberta-v3-xsmall-1",
    converter="talon_model.providers.entailment_model",
)
_EXTRA = "screen"
_RETRY_SECONDS = 3600
_BATCH = 16  # pairs; between batches, another request has its turn
_LONGEST_WAIT = 60  # seconds for one batch


class Entailer:
    """One for each engine. No request ever waits for its download: until that ends, `judge` gives None."""

    def __init__(self, idle_seconds: float = 900) -> None:
        self._idle_seconds = idle_seconds
        self._child = Child(MODEL.converter, urgent=True)
        self._turn = threading.Lock()
        self._setup = Job()
        self._retry_at = 0.0
        self._idle: threading.Timer | None = None

    @property
    def is_ready(self) -> bool:
        return MODEL.is_ready and has_extra(_EXTRA)

    def obtain(self, job: Job) -> None:
        require_extra(_EXTRA, job)
        MODEL.obtain(job)

    def prepare(self) -> None:
        """Returns at once. Call it before a rewrite, so that the model loads while the answer is written."""
        if _is_wanted() and not self._child.running and time.monotonic() >= self._retry_at:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            threading.Thread(target=self._prepare, daemon=True).start()

    def judge(self, pairs: Sequence[tuple[str, str]], job: Job | None = None) -> list[Entailment] | None:
        if not (_is_wanted() and self.is_ready):
            self.prepare()
            return None
        chances = []
        try:
            for start in range(0, len(pairs) or 1, _BATCH):
                with self._turn:
                    batch = pairs[start : start + _BATCH]
                    chances += self._child.call("chances", MODEL.path, batch, job=job, seconds=_LONGEST_WAIT)
                    self._restart_idle_timer()
        except (ChildProcessError, TimeoutError, UserError) as error:
            if job:
                job.check()
            # The error's own words may quote the user's text.
            _log.warning("%s failed (%s), so words are compared instead.", MODEL.name, type(error).__name__)
            return None
        return [Entailment(*each) for each in chances]

    def close(self) -> None:
        self._setup.cancel()
        self._child.kill()
        self._unload()

    def _prepare(self) -> None:
        try:
            self.obtain(self._setup)
            if self.judge([], self._setup) is not None:
                self._retry_at = 0
        except Cancelled:
            pass
        except UserError as error:
            _log.warning("%s", error)

    def _restart_idle_timer(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = threading.Timer(self._idle_seconds, self._unload)
        self._idle.daemon = True
        self._idle.start()

    def _unload(self) -> None:
        with self._turn:
            self._child.close()


def _is_wanted() -> bool:
    return os.environ.get("TALON_MODEL_ENTAILMENT") != "off"
