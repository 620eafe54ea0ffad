from semisup_core.labeling.history import suspects


def test_slips_are_listed_first_with_the_class_that_was_meant(training_of, tickets):
    classes = [0, 1, 2] * 15
    classes[4], classes[30] = 0, 2
    found = suspects(training_of(tickets(120)[0], classes))
    assert dict(zip(found.indices[:2], found.likelier[:2], strict=True)) == {4: 1, 30: 0}
    assert 1 >= found.doubt[0] >= found.doubt[1] > 0.9
    assert found.doubt[2:].sum() < 0.5


def test_the_only_label_of_a_class_is_not_doubted(training_of, tickets):
    found = suspects(training_of(tickets(60)[0], [0, 1, 2] * 5 + [3]))
    assert len(found.indices) == 0
