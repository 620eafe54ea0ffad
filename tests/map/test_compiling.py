import pytest
from filelock import FileLock, Timeout

from semisup_core.map import compiling


def test_umap_is_compiled_ahead_until_one_run_has_finished(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "new"))
    started, start = [], compiling.start_module
    monkeypatch.setattr(
        compiling, "start_module", lambda name: started.append(start(name)) or started[-1]
    )
    # The process waits for its turn, and must end with the app all the same.
    with pytest.raises(KeyboardInterrupt), compiling.sole_use_of_umap():
        with compiling.compiling_ahead(), pytest.raises(Timeout):
            FileLock(tmp_path / "new" / "umap.lock").acquire(blocking=False)
        raise KeyboardInterrupt
    assert [process.returncode for process in started] == [1]
    assert not compiling.compiled_marker().exists()

    with compiling.sole_use_of_umap():
        pass
    with compiling.compiling_ahead():
        assert len(started) == 1
