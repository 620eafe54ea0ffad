"""The words and pairs of words that an ONNX model knows, as a graph and as a matrix.

The graph has no stemmer, and changing case would need a locale. So a table gives every spelling
of a word its stem's number.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.errors import SemisupError
from semisup_core.models.portable.graph import FLOAT, STRING, Graph, as_model, session_of, tensor
from semisup_core.space.text.languages import stems_of
from semisup_core.space.text.words import fold, tally

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
TOKEN = rf"(?:[^\PL{_UNSPACED}]|[\pN\pM])+|[\pL\pP\pS\x02\x03]\pM*"
"""A word, a character of a script without spaces, or a sign. It is in RE2's syntax."""
OPENING = r"^(?:\PM\pM*){1,5}"
"""What is kept of a word where words have so many endings that each spelling alone is rare."""
UNSPACED_LANGUAGES = ("chinese", "japanese", "korean", "thai")
AT_ONCE = 32
"""Texts. All are padded to the longest among them, so few keep the memory level."""
MOST_BYTES = 1_800_000
PAIR_WEIGHT = 0.6


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Column 0 stands for all that is unknown, and has no weight. Words come next, then pairs."""

    language: str
    spellings: dict[str, int]
    pairs: Ints
    """Each pair's first word times `n_words`, plus its second, in order."""
    idf: Floats

    @property
    def n_words(self) -> int:
        return len(self.idf) - len(self.pairs)

    def matrix(self, texts: Sequence[str]) -> Sparse:
        """Return the texts' TF-IDF."""
        tokens, names = _tokenized(texts, self.language)
        words = np.array([self.spellings.get(name, 0) for name in names])[tokens.indices]
        keys = _pair_keys(words, tokens.indptr, self.n_words)
        places = np.searchsorted(self.pairs, keys)
        pairs = np.where(np.append(self.pairs, -1)[places] == keys, self.n_words + places, 0)
        counts = _counts(np.column_stack([words, pairs]).ravel(), 2 * tokens.indptr, len(self.idf))
        counts.data = ((1 + np.log(counts.data)) * self.idf[counts.indices]).astype(np.float32)
        counts.eliminate_zeros()
        return normalize(counts)

    def in_graph(self, graph: Graph, texts: str) -> tuple[str, str]:
        """Add the same to a graph. Return the TF-IDF in the columns that occur, and those."""
        spellings = {"keys_strings": [*self.spellings], "values_int64s": [*self.spellings.values()]}
        words = graph.LabelEncoder(
            _tokens(graph, texts, self.language), default_int64=0, **spellings
        )
        firsts, seconds = (graph.Slice(words, [a], [b], [1]) for a, b in ((0, -1), (1, 2**62)))
        pairs = graph.LabelEncoder(
            graph.Add(graph.Mul(firsts, self.n_words), seconds),
            keys_int64s=[-1, *self.pairs.tolist()],
            values_int64s=[0, *range(self.n_words, len(self.idf))],
            default_int64=0,
        )
        found, width = graph.Concat(words, pairs, axis=1), len(self.idf)
        texts = graph.Unsqueeze(graph.Range(0, graph.Size(texts), 1), [1])
        keys = graph.Add(found, graph.Mul(texts, width))
        keys = graph.Compress(keys, graph.Reshape(graph.Greater(found, 0), [-1]))
        keys, _, _, counts = graph.Unique(keys, n_outputs=4)
        columns = graph.Mod(keys, width)
        logs = graph.Add(graph.Log(graph.Cast(counts, to=FLOAT)), 1.0)
        values = graph.Mul(logs, graph.Gather(self.idf, columns))
        is_own = graph.Cast(graph.Equal(texts, graph.Div(keys, width)), to=FLOAT)
        return graph.LpNormalization(graph.Mul(is_own, values), axis=1), columns


def _tokenized(texts: Sequence[str], language: str) -> tuple[Sparse, list[str]]:
    """Return each text's tokens in order, by the operator that the model's file will run."""
    graph = Graph()
    outputs = {_tokens(graph, "text", language): tensor("tokens", STRING, None)}
    session = session_of(as_model(graph.closed("text", outputs)))

    def rows() -> Iterator[list[str]]:
        for start in range(0, len(texts), AT_ONCE):
            padded = session.run(None, {"text": np.array(texts[start : start + AT_ONCE], object)})
            yield from ([*filter(None, row)] for row in padded[0].tolist())

    return tally(rows())


def _tokens(graph: Graph, texts: str, language: str) -> Any:
    """Marks at both ends let a pair say how a text opens or closes."""
    marked = graph.StringConcat(graph.StringConcat(["\x02"], texts), ["\x03"])
    tokenize = partial(graph.Tokenizer, mark=0, mincharnum=1, pad_value="")
    tokens = tokenize(marked, tokenexp=TOKEN)
    if language == "english" or language in UNSPACED_LANGUAGES:
        return tokens
    return graph.Squeeze(tokenize(tokens, tokenexp=OPENING), [2])


def fit_vocabulary(
    texts: Sequence[str], language: str, min_documents: int, n_classes: int
) -> Vocabulary:
    """Return the commonest words and pairs that fit the file, and that enough texts have."""
    tokens, names = _tokenized(texts, language)
    plain = [*map(_plain, names)]
    forms, form_of = np.unique(np.array(plain, object), return_inverse=True)
    stems = np.unique(np.array(stems_of(forms, language), object), return_inverse=True)[1] + 1
    form_sizes = _n_texts(form_of[tokens.indices], tokens.indptr)[1]
    stems[form_sizes < min_documents] = 0
    if not any(form.isalnum() or form[0].isalpha() for form in forms[stems > 0]):
        raise SemisupError(
            f"No word is in {min_documents:,} of the texts, so a shareable model would know "
            "none. Add more texts, or allow rarer words."
        )
    spelled = defaultdict[int, set[str]](set)
    for name, form in zip(names, form_of.tolist(), strict=True):
        if stems[form]:
            spelled[stems[form]] |= _spellings(name, forms[form])
    words, width = stems[form_of][tokens.indices], stems.max() + 1
    keys, sizes = _n_texts(
        np.column_stack([words, _pair_keys(words, tokens.indptr, width)]).ravel(), 2 * tokens.indptr
    )
    keys, sizes = (each[(keys > 0) & (sizes >= min_documents)] for each in (keys, sizes))
    # A word comes before its pairs, since it is in no fewer texts and has a lower key.
    order = np.argsort(-sizes / np.where(keys < width, 1, 2), kind="stable")
    costs = [
        sum(len(s.encode()) + 6 for s in spelled.get(key, ["12345"]))
        for key in keys[order].tolist()
    ]
    kept = np.sort(order[np.cumsum(np.add(costs, n_classes + 4)) <= MOST_BYTES])
    keys, sizes = keys[kept], sizes[kept]
    own, pairs = keys[keys < width], keys[keys >= width]
    numbers = np.zeros(width, np.int64)
    numbers[own] = np.arange(1, len(own) + 1)
    idf = (1 + np.log(tokens.shape[0] / sizes)) * np.where(keys < width, 1, PAIR_WEIGHT)
    return Vocabulary(
        language,
        {one: int(numbers[stem]) for stem in own.tolist() for one in sorted(spelled[stem])},
        numbers[pairs // width] * (len(own) + 1) + numbers[pairs % width],
        np.r_[0, idf].astype(np.float32),
    )


def _plain(token: str) -> str:
    """Return a token without its case and its accents."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(token)))
    return unicodedata.normalize("NFC", bare) or token


def _spellings(token: str, plain: str) -> set[str]:
    cases = {
        case for one in (token, plain) for case in (one, one.lower(), one.capitalize(), one.upper())
    }
    return {unicodedata.normalize(form, one) for one in cases for form in ("NFC", "NFD")} | {token}


def _pair_keys(words: Ints, starts: Ints, width: int) -> Ints:
    """Return a key for each word with the next in its text, or 0 unless both are known."""
    following = np.append(words[1:], 0)
    following[starts[1:] - 1] = 0
    return np.where((words > 0) & (following > 0), words * width + following, 0)


def _counts(columns: Ints, starts: Ints, width: int) -> Sparse:
    counts = sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, starts.copy()), (len(starts) - 1, width)
    )
    counts.sum_duplicates()
    return counts


def _n_texts(keys: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """Return the distinct keys, and how many texts have each."""
    distinct, columns = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(_counts(columns, starts, len(distinct)).indices)
