import numpy as np

from semisup_core import Project
from semisup_core.assessment.novelty import has_later_file, new_topics, novelty_in

WEATHER = ["storm", "rain", "thunder", "flood", "wind", "hail"]


def about_weather(n):
    rng = np.random.default_rng(0)
    return [" ".join(rng.choice(WEATHER, 4, replace=False)) + f" w{at}" for at in range(n)]


def test_a_file_after_a_fully_labeled_one_is_searched_for_news(tmp_path, tickets):
    project = Project.create(tmp_path / "p")
    project.add(tickets(150)[0], "labeled", tickets(150)[1])
    project.add([*tickets(90, seed=1)[0], *about_weather(30)])
    name = novelty_in(project._workspace.fit("auto")).groups[0].name
    assert set(name.lower().split()) <= {*WEATHER, "and"}


def test_the_first_pile_after_a_few_examples_is_no_news(veterinary):
    assert not has_later_file(veterinary.state())


def test_a_group_is_a_new_topic_only_if_it_is_unfamiliar_beyond_chance(tickets):
    texts, usual = [*about_weather(20), *tickets(60)[0]], tickets(300, seed=1)[0]
    by_chance = np.tile([0.025, 0.075, 0.125, 0.175, 0.225], 16)
    assert new_topics(texts, by_chance, usual, "english") == []
    (group,) = new_topics(texts, np.where(np.arange(80) < 20, 0.01, by_chance), usual, "english")
    assert sorted(group.members) == list(range(20))
