import pytest

from semisup_core import Project
from semisup_core.models.model import classify
from semisup_core.models.predicting import cluster


def test_losing_the_one_worker_that_has_the_model_loses_no_answer(tmp_path, tickets):
    distributed = pytest.importorskip("distributed")
    texts, labels = tickets(12)
    (project := Project.create(tmp_path / "p")).add(texts, "labeled", labels)
    project.train("naive-bayes").save(tmp_path / "m")
    options = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(
            n_workers=1, processes=False, protocol="tcp", dashboard_address=None, **options
        ) as local,
        cluster(local.scheduler_address, tmp_path / "m", classify) as classifier,
    ):
        assert [answers.names.tolist() for answers in classifier([texts])] == [labels]
        (worker,) = local.workers.values()
        local.sync(worker.close)
        local.scale(2)
        assert [answers.names.tolist() for answers in classifier([texts])] == [labels]
