import unicodedata
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from semisup_core.errors import SemisupError
from semisup_core.space.text import terms as terms_module
from semisup_core.space.text.languages import LANGUAGES, language_named
from semisup_core.space.text.terms import fit_terms
from semisup_core.space.text.weighting import fit_tfidf
from semisup_core.space.text.words import words_of
from semisup_core.space.views import Texts


def counted(terms, text):
    row = Texts([text])[terms]
    return {terms.stems[column]: n for column, n in zip(row.indices, row.data, strict=True)}


def test_english_has_the_papers_stems_and_the_commonest_spellings():
    terms, _ = fit_terms(["Sicilian Donkey Preservation", "donkeys, Donkeys", "University"])
    assert terms.stems == ("donkei", "preserv", "sicilian", "univers")
    assert terms.spellings[0] == "donkeys"
    assert counted(terms, "A donkey/DONKEYS university!") == {"donkei": 2, "univers": 1}


def test_other_languages_have_their_own_stems_and_stop_words():
    terms, _ = fit_terms(["Die Häuser und das Haus"], "de", drop_stop_words=True)
    assert counted(terms, "die Häuser, das HAUS") == {"haus": 2}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_counts_words(language):
    _, counts = fit_terms(["zebrafink zebrafink"], language, drop_stop_words=True)
    assert counts.toarray().tolist() == [[2]]


@pytest.mark.parametrize("name", ["Portuguese", " PT ", "pt-BR", "pt_BR"])
def test_a_language_is_named_in_words_or_by_its_code(name):
    assert language_named(name) == "portuguese"


def test_an_unknown_language_gets_the_list():
    with pytest.raises(SemisupError, match=r"klingon.*english"):
        language_named("klingon")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("iPhone手机壳", ["iphone", "手", "手机", "机", "机壳", "壳"]),
        ("你，好。", ["你", "好"]),
        ("น้ำดี", ["น้", "น้ํา", "ํา", "ําดี", "ดี"]),
        ("ｶﾞｽ", ["ガ", "ガス", "ス"]),
        ("ＳＴＲＡßE ﬁn İzmir", ["strasse", "fin", "izmir"]),
        ("co\u00adoperate don’t snake_case", ["cooperate", "don", "t", "snake", "case"]),
        (unicodedata.normalize("NFD", "Café"), ["café"]),
        ("so😀😀good ❤️ Acme™", ["so", "😀", "😀", "good", "❤", "acme"]),
        ("👍🏽 👩🏿\u200d🚒 🇫🇷🇩🇪", ["👍", "👩\u200d🚒", "🇫🇷", "🇩🇪"]),
    ],
)
def test_words_in_any_script(text, words):
    assert words_of(text) == words


def test_stop_words_are_dropped_only_from_long_texts():
    short, _ = fit_terms(["who is the computer"] * 3)
    long, _ = fit_terms(["who is the computer " * 10] * 3)
    assert "who" in short.stems
    assert long.stems == ("comput",)
    assert long.find("The mule computes") == [(0, 3, None), (4, 8, None), (9, 17, 0)]


def test_terms_of_one_text_are_dropped_unless_that_leaves_too_little():
    unique = [f"w{number}" for number in range(200)]
    assert fit_terms([f"{word} {word} shared" for word in unique])[0].stems == ("share",)
    assert len(fit_terms(unique)[0].stems) == 200
    assert fit_terms(["red fox", "red hen"])[0].stems == ("fox", "hen", "red")


def test_the_cap_keeps_the_commonest_terms(monkeypatch):
    monkeypatch.setattr(terms_module, "MAX_TERMS", 2)
    assert fit_terms(["ant bee cow", "bee cow", "cow"])[0].stems == ("bee", "cow")


def test_fitting_counting_and_finding_agree_on_any_text():
    rng = np.random.default_rng(0)
    alphabet = [*"abEsİß1 \t\n\u00a0\u3000\x1c\x00'_-.é\u0301\u200d東京ーｶﾞน้हि½😀\ud800"]
    texts = ["".join(alphabet[at] for at in rng.choice(len(alphabet), 12)) for _ in range(300)]
    terms, counts = fit_terms(texts)
    assert (Texts(texts)[terms] != counts).nnz == 0
    for text in texts:
        found = [terms.stems[word.column] for word in terms.find(text) if word.column is not None]
        assert Counter(found) == counted(terms, text)


def test_tfidf_is_scikit_learns_on_the_examples(tickets):
    examples = [*tickets(150)[0], "Café_x a I don't café", "CAFÉ café_x don"]
    texts = [*examples, "background card card novel", "novel"]
    tfidf, rows = fit_tfidf(Texts(texts), len(examples))
    theirs = TfidfVectorizer(sublinear_tf=True, min_df=2).fit(examples)
    assert list(tfidf.words) == list(theirs.get_feature_names_out())
    for ours in (rows, Texts(texts)[tfidf]):
        np.testing.assert_allclose(ours.toarray(), theirs.transform(texts).toarray(), atol=1e-6)


def test_tfidf_reads_scripts_without_spaces():
    assert fit_tfidf(Texts(["手机 x"]), 1)[0].words == ("手", "手机", "机")
