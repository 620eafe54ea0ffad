import io
import zipfile

import pytest

from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload


@pytest.fixture
def read():
    """Reads content as an upload of this name."""

    def read(name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        return read_table(Upload(name, data), ReadOptions(**options))

    return read


@pytest.fixture
def pairs(read):
    """Each row's text and label."""
    return lambda *file, **options: [(row.text, row.label) for row in read(*file, **options).rows]


@pytest.fixture
def zipped():
    def zipped(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return zipped
