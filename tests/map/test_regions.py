import numpy as np

from semisup_core.map.regions import distinctive_words, find_regions
from semisup_core.space.space import build_space


def test_distinctive_words_are_common_here_and_rare_elsewhere():
    here = ["the foal vet saddle 12", "the foal vet saddle 12", "the foal vet", "the foal vet hay"]
    space = build_space([*here, "vet cat", "vet dog", "vet cow", "pig"], ["foal", "foal saddle"])
    # By p log(p / q), with q out of 9: foal 0.81, saddle 0.41, vet 0.25. Hay is used but once.
    assert distinctive_words(space, np.arange(4), 9) == ["foal", "saddle", "vet"]
    assert distinctive_words(space, np.arange(4), 1) == ["foal"]
    assert distinctive_words(space, np.array([7]), 9) == ["pig"]
    assert distinctive_words(space, np.arange(0), 9) == []


def test_words_are_spelled_as_in_the_texts():
    space = build_space(["donkeys graze", "donkeys bray", "cats purr"], [])
    assert distinctive_words(space, np.arange(2), 1) == ["donkeys"]


def test_each_region_is_named_after_the_texts_that_lie_there():
    words = ["horse", "sheep", "poultry"]
    space = build_space([f"{word} {word}{number}" for word in words for number in range(80)], [])
    centres = np.array([[0, 0], [1, 0], [0, 1]])
    places = np.repeat(centres, 80, axis=0) + np.random.default_rng(0).normal(0, 0.05, (240, 2))

    regions = find_regions(space, places, np.arange(240))

    assert {region.level for region in regions} == {0, 1}
    assert {region.words[0].lower() for region in regions} == set(words)
    for region in regions:
        assert np.allclose(
            [region.x, region.y], centres[words.index(region.words[0].lower())], atol=0.25
        )


def test_a_few_texts_have_no_regions():
    space = build_space(["a horse", "a cow"], [])
    assert find_regions(space, np.eye(2), np.arange(2)) == ()
