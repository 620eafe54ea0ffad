import random

import pytest

from semisup_core.store.passages import LONGEST_WORDS, split_passages


def test_a_text_of_ordinary_length_stays_whole():
    text = " word" * LONGEST_WORDS
    assert split_passages(text) == [text]


def test_passages_end_between_paragraphs():
    paragraphs = [f"Part {n} begins. " + "It goes on. " * 60 + "It ends." for n in range(5)]
    assert split_passages("\n\n".join(paragraphs)) == paragraphs


def test_a_script_without_spaces_is_cut_between_sentences():
    passages = split_passages("快递三天了还没有送到。" * 200)
    assert passages == ["快递三天了还没有送到。" * 40] * 5


@pytest.mark.parametrize("pieces", [["word ", "end. ", "\n", "\n\n"], ["word "], ["น้ำ", "ที่"]])
def test_nothing_is_lost_and_no_passage_is_long_or_starts_on_a_mark(pieces):
    rng = random.Random(0)
    for length in (3000, 4321, 9000):
        text = "".join(rng.choices(pieces, k=length))
        passages = split_passages(text)
        assert len(passages) > 2
        assert "".join("".join(passages).split()) == "".join(text.split())
        assert all(split_passages(passage) == [passage] for passage in passages)
        assert all(passage[0].isalpha() for passage in passages)
