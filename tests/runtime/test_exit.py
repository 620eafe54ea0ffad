import subprocess
import sys

PROGRAM = """
from threading import Event, main_thread
from semisup_core.runtime.background import Lane

def outlast_the_program():
    started.set()
    main_thread().join()
    print("finished")

lane, started = Lane(), Event()
lane.latest("begun", 1, outlast_the_program)
started.wait()
lane.latest("waiting", 1, lambda: print("begun too late"))
"""


def test_an_exit_waits_for_the_work_in_hand_and_starts_no_more():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "finished\n", "")
