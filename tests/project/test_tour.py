import numpy as np

from semisup_core.project.tour import the_tour


def test_the_mule_goes_from_the_cattle_to_a_donkey_as_explain_has_it():
    tour = the_tour()
    first, *_, last = stops = tour.journey("british mule")
    contrast, classes = tour.pair.contrast("british mule"), tour.pair.without.classes
    for stop, vote in ((first, contrast.without), (last, contrast.with_background)):
        assert [one.text for one in stop.vote.nearest] == [one.text for one in vote.nearest]
    assert [classes[stop.vote.answer].name for stop in (first, last)] == ["cow", "horse"]

    labeled = tour.training.labeled
    beside = labeled[np.linalg.norm(tour.places[labeled] - last.place, axis=1).argmin()]
    assert "Donkey" in tour.space.texts.documents[beside]
    read = np.concatenate([stop.added for stop in stops])
    assert sorted(read) == [*range(len(tour.space.texts))]


def test_unknown_words_have_no_place():
    assert {stop.place for stop in the_tour().journey("qwzx ???")} == {None}
