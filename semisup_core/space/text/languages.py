"""The languages that a project can be in, with their stemmers and stop words."""

from collections import Counter
from collections.abc import Iterable, Sequence

import Stemmer

from semisup_core.errors import SemisupError

# fmt: off
_CODES = {
    "arabic": "ar", "armenian": "hy", "basque": "eu", "bengali": "bn", "bulgarian": "bg",
    "catalan": "ca", "chinese": "zh", "croatian": "hr", "czech": "cs", "danish": "da",
    "dutch": "nl", "english": "en", "esperanto": "eo", "estonian": "et", "finnish": "fi",
    "french": "fr", "german": "de", "greek": "el", "hebrew": "he", "hindi": "hi",
    "hungarian": "hu", "indonesian": "id", "irish": "ga", "italian": "it", "japanese": "ja",
    "korean": "ko", "latvian": "lv", "lithuanian": "lt", "malay": "ms", "nepali": "ne",
    "norwegian": "no", "persian": "fa", "polish": "pl", "portuguese": "pt", "romanian": "ro",
    "russian": "ru", "serbian": "sr", "slovak": "sk", "slovenian": "sl", "spanish": "es",
    "swahili": "sw", "swedish": "sv", "tagalog": "tl", "tamil": "ta", "thai": "th",
    "turkish": "tr", "ukrainian": "uk", "urdu": "ur", "vietnamese": "vi", "yiddish": "yi",
    "other": "und",
}
# fmt: on

LANGUAGES = tuple(_CODES)
"""Every language's name. The last, "other", has no stemmer and no stop words."""

# Words are split at apostrophes, which leaves these of "it's", "don't" and "we'll".
_ENGLISH_CLITICS = frozenset({"s", "t", "d", "m", "ll", "re", "ve"})
_SURELY_ENGLISH = frozenset({"the", "and", "with", "what", "how", "you", "my", "that", "for", "it"})


def language_named(name: str) -> str:
    """Return the entry of `LANGUAGES` for an English name or an ISO 639-1 code, such as "pt-BR"."""
    wanted = name.strip().lower().replace("_", "-").partition("-")[0]
    for language, code in _CODES.items():
        if wanted in (language, code):
            return language
    raise SemisupError(f"There is no language {name!r}. Choose one of: {', '.join(LANGUAGES)}.")


def stop_words_of(language: str) -> frozenset[str]:
    # Imported here, so that naming a language stays quick.
    import stopwordsiso
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    if language == "english":
        # stopwordsiso's English list holds content words, such as "computer" and "research".
        return frozenset(ENGLISH_STOP_WORDS | _ENGLISH_CLITICS)
    return frozenset(stopwordsiso.stopwords(_CODES[language]))


def stems_of(words: Iterable[str], language: str) -> list[str]:
    """Return the words' stems: Porter's in English, and otherwise Snowball's, if it has any."""
    words = list(words)
    algorithm = "porter" if language == "english" else language
    if algorithm not in Stemmer.algorithms():
        return words
    stems = Stemmer.Stemmer(algorithm, 0).stemWords(words)  # No cache: callers don't repeat words.
    return [stem or word for word, stem in zip(words, stems, strict=True)]


def language_of(texts: Sequence[str]) -> str | None:
    """Return the language of most of these texts, or None if there is too little to tell."""
    sample = texts[:: max(len(texts) // 500, 1)]
    words = [word for text in sample for word in text[:200].lower().split()]
    if 20 * sum(word in _SURELY_ENGLISH for word in words) > len(words):
        return "english"  # This spares most projects a second, and 100 MB, for the detector.

    import py3langid

    # A title or two is too short to judge, so they are taken twenty at a time.
    chunks = [
        " ".join(text[:200] for text in sample[at : at + 20]) for at in range(0, len(sample), 20)
    ]
    found = Counter(py3langid.classify(chunk)[0] for chunk in chunks if len(chunk) >= 200)
    if not found or 2 * (most := found.most_common(1)[0])[1] <= found.total():
        return None
    return {code: name for name, code in _CODES.items()}.get(most[0], "other")
