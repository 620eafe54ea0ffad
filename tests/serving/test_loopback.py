import socket
import subprocess
import time

import pytest
from websockets.sync.client import connect

from benchmarks.driving import Server


def test_the_app_on_the_ipv6_loopback_lets_its_own_page_connect(tmp_path):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("This machine has no IPv6 loopback.")
    server = Server(tmp_path / "projects")
    address = f"[::1]:{server.port}"
    with subprocess.Popen([*server.command(), "--host=::1"], stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket(socket.AF_INET6) as probe:
                    if probe.connect_ex(("::1", server.port)) == 0:
                        break
                time.sleep(0.1)
            options = {"origin": f"http://{address}", "subprotocols": ["streamlit"], "proxy": None}
            with connect(f"ws://{address}/_stcore/stream", **options) as stream:
                assert stream.ping().wait(30)
        finally:
            process.kill()
