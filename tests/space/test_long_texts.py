"""Long texts: their passages, what they share, their tone, and the passage that decides."""

import random

import numpy as np
import pytest

from semisup_core import Project, load_model
from semisup_core.explanation.explanation import Explanation
from semisup_core.space.encoders.view import MAX_TOKENS, START_WEIGHT, Encoder
from semisup_core.space.space import build_space
from semisup_core.space.text.boilerplate import find_boilerplate, without_boilerplate
from semisup_core.space.text.passages import LONGEST, passage_spans, passages_of

NOUNS = [first + last for first in "bdfgklmnprst" for last in ("arn", "olm", "isk", "ulp", "emb")]


def filler(rng, n_sentences):
    return " ".join(" ".join(rng.choices(NOUNS, k=14)) + "." for _ in range(n_sentences))


@pytest.mark.parametrize(
    "pieces", [["word ", "end. ", "\n\n", "\f"], ["word "], ["快递", "到。"], "x"]
)
def test_passages_are_short_and_lose_nothing(pieces):
    text = "".join(random.Random(0).choices(pieces, k=2000))
    passages = passages_of(text)
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(len(one) <= LONGEST + 2 and one == one.strip() for one in passages)
    assert not any("\f" in one for one in passages)
    every = passage_spans(text)
    assert passage_spans(text, 2) == [every[0], every[-1]]


def test_the_encoder_reads_to_the_end_unless_its_model_is_older(encoder_folder):
    cats, horses = "cat " * 15 + "cat\n\n", "horse " * 15 + "horse\n\n"
    text = cats * (MAX_TOKENS // 16) + horses * 3
    expected = np.array([3, START_WEIGHT + MAX_TOKENS // 16, 0])
    found = Encoder.named(str(encoder_folder)).encode([text, "horse cat"])
    np.testing.assert_allclose(
        found, [expected / np.hypot(*expected[:2]), [0.6, 0.8, 0]], atol=1e-6
    )
    assert Encoder(str(encoder_folder)).encode([text]).tolist() == [[0, 1, 0]]


def test_words_that_most_long_texts_share_are_left_out():
    rng = random.Random(0)
    opening, own = filler(rng, 10) + " and so", [f"Text {n} " + filler(rng, 1) for n in range(30)]
    own = [f"{n} {text}" for n, text in enumerate(own)]
    boilerplate = find_boilerplate([f"{opening} {text}" for text in own])
    assert [without_boilerplate(f"{opening} {text}", boilerplate) for text in own] == own
    assert without_boilerplate(opening, boilerplate) == opening
    assert without_boilerplate(opening[:200] + " x", boilerplate) == opening[:200] + " x"


def test_words_learn_their_tone_from_the_long_texts_that_use_them():
    rng = random.Random(0)
    moods = ["a great happy zorp, and no bad", "a terrible sad blick, and no good"]
    texts = [" ".join(f"{filler(rng, 1)} {moods[n % 2]}." for _ in range(9)) for n in range(40)]
    space = build_space(texts, [])
    kind, unkind, unknown = type(space.texts)(["zorp", "blick", "xyz"])[space.features.long_tone]
    assert kind > unknown == 0 > unkind
    assert build_space([text[:90] for text in texts], []).features.long_tone is None


@pytest.mark.parametrize(("multi_label", "with_encoder"), [(False, True), (True, False)])
def test_the_deciding_passage_is_the_one_that_was_planted(
    tmp_path, encoder_folder, multi_label, with_encoder
):
    rng = random.Random(0)
    planted = {
        "horse": "The horse was taken to the stable for hay and a new saddle.",
        "cat": "The cat was given a bowl of milk, and purred by the warm fire.",
    }
    names = [*planted] * 20
    texts = [
        f"{filler(rng, 9)}\n\f{planted[name]} {filler(rng, n % 5)}" for n, name in enumerate(names)
    ]
    encoder = str(encoder_folder) if with_encoder else None
    project = Project.create(tmp_path / "project", encoder=encoder, multi_label=multi_label)
    project.add(texts[:30], "labeled", [[name] if multi_label else name for name in names[:30]])
    project.train().save(tmp_path / "model")
    *spans, empty, short = load_model(tmp_path / "model").passages([*texts[30:], "", "A cat"])
    found = [text[start:end] for text, (start, end) in zip(texts[30:], spans, strict=True)]
    assert found == [planted[name] for name in names[30:]]
    assert (empty, short) == ((0, 0), (0, 5))

    table = project.table(passages=True)
    assert table["passage"].tolist() == [planted[name] for name in names[:30]]
    assert set(table["passage_page"]) == {2}

    facts = Explanation.of(project._workspace, "auto", texts[30]).facts()
    assert (facts["passages"][0]["text"], facts["passages"][0]["page"]) == (planted["horse"], 2)
    lead = facts["lead"]
    parts = lead["start"] + lead["other_words"] + sum(word["part"] for word in lead["words"])
    assert parts == pytest.approx(lead["total"], abs=1e-5)
