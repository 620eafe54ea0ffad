import subprocess
from pathlib import Path

import playwright

NODE = next(Path(playwright.__file__).with_name("driver").glob("node*"))  # Playwright ships one.


def test_the_outbox_the_finder_and_the_keys():
    tests = Path(__file__).with_name("scripts.test.js")
    done = subprocess.run([NODE, "--test", tests], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
