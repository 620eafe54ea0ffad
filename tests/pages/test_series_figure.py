import re
from base64 import b64decode

from semisup_core.documents import make_document
from semisup_core.figures import Beside, centroid, figure


def test_a_centroid_lies_over_its_faint_members_between_numbered_axes():
    names = tuple(f"t{n}" for n in range(1, 31))
    members = [make_document("", names, [float(n * k) for n in range(30)], {}) for k in (-1, 3)]
    beside = tuple(Beside("its members", "#888888", one, faint=True) for one in members)
    html = figure(centroid(members), beside, "#CC79A7")
    assert re.findall(r"<span>(.*?)</span>", html) == ["87", "-29", "1", "30"]
    svg = b64decode(re.search(r'base64,([^"]+)', html)[1]).decode()
    lines = [(re.search(r"#\w+", one)[0], "opacity" in one) for one in svg.split("<polyline")[1:]]
    assert lines == [("#888888", True), ("#888888", True), ("#CC79A7", False)]
