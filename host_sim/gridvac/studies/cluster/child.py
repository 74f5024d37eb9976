"""The process that carries out a Dask worker's runs: it reads a bundle, and then batches."""

import os
import pickle
import sys
import tempfile
import threading
import time
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from gridvac.errors import GridvacError, TargetError
from gridvac.studies.cluster.bundle import Bundle
from gridvac.studies.cluster.worker import BATCH_S
from gridvac.studies.run_spec import carry_out, row_and_seed

_LONGEST_BATCH_S = 4 * BATCH_S  # the next runs may be far slower than the last; hand them back
_CRASH = "the process died twice in this run: the agent crashed it, or memory ran out"


def main(folder: Path) -> None:
    # Agents must not read or print into the pipes.
    pipe_in, pipe_out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe_in, requests), daemon=True).start()

    def tell(kind: str, value: object) -> None:
        pickle.dump((kind, value), pipe_out)
        pipe_out.flush()

    tempfile.tempdir = str(folder)
    bundle: Bundle = pickle.loads(requests.get())
    specs = bundle.unpack(folder)
    while True:
        batch, started_s = requests.get(), time.monotonic()
        for number in batch:
            row, seed = row_and_seed(number, specs, bundle.seeds)
            spec = specs[row]
            tell("starting", pickle.dumps((number, spec.with_context(TargetError(_CRASH), seed))))
            try:
                _, outcome = carry_out(number, spec, row, seed)
            except Exception as error:  # such as a library that only the user's machine has
                outcome = spec.with_context(TargetError(f"a worker failed with {error!r}"), seed)
            if isinstance(outcome, GridvacError):
                outcome = type(outcome)(bundle.with_users_paths(str(outcome), folder))
            tell("finished", pickle.dumps((number, outcome)))
            if time.monotonic() > started_s + _LONGEST_BATCH_S:
                break
        tell("batch_done", time.monotonic() - started_s)


def _listen(pipe: IO[bytes], requests: SimpleQueue[Any]) -> None:
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)  # the worker is gone, and the run in hand may never end


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
