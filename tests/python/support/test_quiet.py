import os
import subprocess
import sys

import pytest

from tickercast.support.quiet import silenced


def test_only_the_chatter_is_dropped(capfd):
    with silenced():
        os.write(2, b"E0000 00:00:1798883668.440857   17265 cuda_dnn.cc:8579] Unable to register cuDNN\n")
        os.write(2, b"ValueError: from another thread\nINFO: Created TensorFlow Lite XNNPACK delegate.\n")
    assert capfd.readouterr().err == "ValueError: from another thread\n"


@pytest.mark.slow
def test_starting_tensorflow_is_quiet_and_leaves_the_users_process_alone():
    script = (
        "import gc, os, tickercast.networks;"
        "print(gc.get_freeze_count(), gc.isenabled(), os.getenv('KERAS_BACKEND'))"
    )
    unset = {name: value for name, value in os.environ.items() if name != "KERAS_BACKEND"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=unset)
    assert (done.stdout, done.stderr) == ("0 True None\n", "")
