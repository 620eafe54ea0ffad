import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from semisup_core import SULU
from semisup_core.space.encodings import LocalContext, Nucleotides, TopicalContext


def test_a_nucleotide_is_four_bits():
    rows = Nucleotides().fit_transform(["AT", "gR"])
    assert rows.tolist() == [[1, 0, 0, 0, 0, 0, 0, 1], [0, 0, 1, 0, 1, 0, 1, 0]]


@pytest.mark.parametrize(("sequence", "cause"), [("ACG", "3 bases, not 2"), ("A?", "not the code")])
def test_a_bad_sequence_is_named(sequence, cause):
    with pytest.raises(ValueError, match=cause):
        Nucleotides().fit(["AC"]).transform([sequence])


def test_topical_context_keeps_words_seen_more_than_twice():
    encoding = TopicalContext().fit(["Line line phone", "line phone", "cord cord cord"])
    assert encoding.get_feature_names_out().tolist() == ["cord", "line"]
    assert encoding.transform(["line, line and phone"]).toarray().tolist() == [[0, 1]]


def test_local_context_is_three_words_either_side_with_their_positions():
    encoding = LocalContext().fit([("a b c d line E f", 4)])
    assert set(encoding.get_feature_names_out()) == {"-3:b", "-2:c", "-1:d", "+1:e", "+2:f"}
    assert encoding.transform([("d line f", 1)]).sum() == 1
    with pytest.raises(ValueError, match="no word at index 2"):
        encoding.transform([("a line", 2)])


def test_an_encoding_leads_a_pipeline():
    table = pd.DataFrame({"text": ["phone line dead", "long line waits", "phone line"], "at": 1})
    model = make_pipeline(LocalContext(), SULU()).fit(table, [0, 1, -1])
    assert model.predict([("a phone line", 2), ("long line", 1)]).tolist() == [0, 1]
