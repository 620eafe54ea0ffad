import re
from inspect import getfile
from pathlib import Path

import semisup_core
from semisup_core.records import KINDS, record_class, record_kind


def test_the_table_of_kinds_lists_each_record_where_it_is_defined():
    defined = {
        (path, name)
        for path in Path(semisup_core.__file__).parent.rglob("*.py")
        for name in re.findall(r"^@record\nclass (\w+)", path.read_text("utf-8"), re.MULTILINE)
    }
    classes = [record_class(kind) for kind in KINDS]
    assert {(Path(getfile(cls)), cls.__name__) for cls in classes} == defined
    assert [record_kind(cls) for cls in classes] == [*KINDS]
