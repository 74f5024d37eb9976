import os
import threading
from contextlib import ExitStack
from subprocess import PIPE

import pytest

from gridvac.children import child_process

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a shell")


def test_a_child_outlives_the_thread_that_started_it_and_ends_with_its_own_children():
    command, started = ["sh", "-c", 'sleep 600 & read line; echo "$line"; wait'], []
    with ExitStack() as stack:
        child = child_process(command, stdin=PIPE, stdout=PIPE, bufsize=0)
        thread = threading.Thread(target=lambda: started.append(stack.enter_context(child)))
        thread.start()
        thread.join()
        started[0].stdin.write(b"here\n")
        assert started[0].stdout.readline() == b"here\n"
    with started[0].stdout as pipe:
        assert pipe.read() == b""  # returns once the sleep has gone too
