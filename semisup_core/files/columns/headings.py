"""What people call their columns, and what Semisup calls the ones that it adds."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count, takewhile

from semisup_core.files.labels.names import class_key


def words_of(heading: str) -> list[str]:
    """The words of a heading, without case or accents: 'TicketID' and 'ticket_id' are alike."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", class_key(spaced)))
    return [word for word in re.split(r"[\s_.:?*()\[\]/#\"'-]+", plain) if word]


def _names(names: str) -> list[str]:
    return [" ".join(words_of(name)) for name in names.split()]


TEXT = _names(
    "text texts texte texto testo tekst teksti teks metin szöveg текст κείμενο "
    "文本 テキスト 텍스트 نص متن טקסט पाठ ข้อความ văn_bản"
)
TEXT_LIKE = _names(
    "body message comment comments content review description sentence document tweet utterance "
    "feedback abstract question answer response title subject headline summary query post "
    "passage verbatim narrative complaint nachricht kommentar inhalt beschreibung titel betreff "
    "commentaire contenu titre mensaje comentario descripción título mensagem descrição "
    "messaggio commento descrizione bericht treść сообщение комментарий отзыв описание "
    "内容 正文 评论 标题 本文 コメント 내용"
)
# The earlier a name stands, the more surely it means the label.
LABEL = _names(
    "label labels class category categories kategorie klasse catégorie classe étiquette libellé "
    "etiqueta categoría clase etichetta rótulo categorie kategoria kategori etiket etykieta "
    "метка класс категория 标签 標籤 类别 類別 分类 分類 ラベル カテゴリ カテゴリー "
    "레이블 라벨 분류 الفئة تصنيف תווית श्रेणी nhãn classification intent sentiment topic "
    "target theme thema tema тема tag tags choice polarity emotion classes topics themes intents"
)
ID = _names(
    "id eid uuid guid identifier idx index key ref no nr number nummer numéro номер 编号 番号 번호"
)
PROBABILITY = "probability_"
PREDICTED = ("predicted_label", "confidence")
VOTES = ("id", "text", "annotator", "label", "uncounted", "ruling")

_NUMBER = re.compile(rf"(semisup_)?(familiarity(_\d+)?$|{PROBABILITY})")
_OPTIONAL = re.compile(
    rf"{_NUMBER.pattern}|(semisup_)?(reason|was_read|final_label|passage(_page)?)(_\d+)?($|: | \()"
)
_KNOWN = {*TEXT, *TEXT_LIKE, *LABEL, *ID}

_NEVER_LABEL = re.compile(
    r"\b(pred|preds|predict\w*|suggest\w*|guess\w*|confidence|score|prob|proba|probability|model"
    r"|auto|pseudo|annotat(or|ion id)|agreement|created|updated|users?|status|hash|date|time|split"
    r"|label source|labeled by|lang|language)\b"
)
_ANNOTATOR = re.compile(r"(annotator|coder|rater|labell?er|worker)( ?id| ?name)?")
PERSON = re.compile(r"(?i)participant|prolific|judge|reviewer|screener|contributor|user|ed.?by$")
LINKED = re.compile(r"(?i)requester|submitter|assignee|customer|organi[sz]ation|group|pubmed")
"""Someone or something that a row only refers to, and whose id is not the row's."""
_METADATA = re.compile(
    r"\b(copyright|licen[cs]e|rights|publisher|publication|journal|source|database|authors?"
    r"|volume|year|month|day|country|city|region|currency|channel|device|browser|version"
    r"|gender|age)\b"
)


def among(wanted: str, names: Collection[str]) -> str | None:
    """Return the first heading that is this one, however it is capitalised."""
    alike = (name for name in names if class_key(name) == class_key(wanted))
    return wanted if wanted in names else next(alike, None)


def is_known(heading: str) -> bool:
    return len(heading) < 40 and " ".join(words_of(heading)) in _KNOWN


def names_label_or_id(heading: str) -> bool:
    return is_known(heading) and not names_text(heading)


def names_text(heading: str) -> bool:
    return len(heading) < 40 and " ".join(words_of(heading)) in TEXT + TEXT_LIKE


def names_label(heading: str) -> bool:
    return " ".join(words_of(heading)) in LABEL


def is_never_label(heading: str) -> bool:
    """Whether a column holds a model's guess or a tool's bookkeeping."""
    return bool(_NEVER_LABEL.search(" ".join(words_of(heading))))


def is_metadata(heading: str) -> bool:
    """Return whether a heading names a fact about a row that seldom is its class."""
    return bool(_METADATA.search(" ".join(words_of(heading))))


def names_other_part(heading: str) -> bool:
    return is_never_label(heading) or is_metadata(heading) or bool({*words_of(heading)} & {*LABEL})


def names_id(heading: str) -> bool:
    words = words_of(re.sub(r"(?i)^(hit|assignment|response|task)id$|^ut$", "id", heading))
    return bool({*words[:1], *words[-1:]} & {*ID}) and not names_other_part(heading)


def names_annotator(heading: str) -> bool:
    return bool(_ANNOTATOR.fullmatch(" ".join(words_of(heading))))


def added_name(name: str, taken: Iterable[str]) -> str:
    """The name for a column that is added to the user's: `name`, unless they have one like it."""
    keys = {class_key(column) for column in taken}
    names = chain([name, f"semisup_{name}"], (f"semisup_{name}_{number}" for number in count(2)))
    return next(one for one in names if class_key(one) not in keys)


def probability_names(classes: Iterable[str], taken: Sequence[str]) -> list[str]:
    """Return the names of the columns for each class's probability."""
    return [added_name(f"{PROBABILITY}{name}", taken) for name in classes]


def last_added(name: str, columns: Sequence[str]) -> str | None:
    """The column that `added_name` last gave out for `name`."""
    pattern = re.compile(rf"{name}|semisup_{name}(_\d+)?")
    return max(filter(pattern.fullmatch, columns), key=lambda c: (len(c), c), default=None)


def added_stem(name: str, taken: Iterable[str]) -> str:
    """Return what the headings of an added answer with several classes start with.

    "label" becomes "labels", by which such a table is known again. Beside a "label" of the user's
    it is "semisup_labels", since "label" and "labels" are ours and theirs in a one-class table.
    """
    stems = [_stem(column) for column in taken]
    if name.endswith(("predicted_label", "final_label")):
        return added_name(name, stems)
    has_label = name != "label" or last_added("label", stems)
    return added_name("labels", [*stems, "labels"] if has_label else stems)


def _stem(column: str) -> str:
    return re.sub(r"(?s)(: .+| \(\d+\))$", "", column)


def added_group(name: str, columns: Sequence[str]) -> list[str]:
    """Return the columns under the stem that was last given out for `name`."""
    stem = last_added(name, [_stem(column) for column in columns])
    return [column for column in columns if _stem(column) == stem]


def is_our_multi_label_table(columns: Sequence[str]) -> bool:
    """Return whether Semisup wrote these columns for a project with several classes a row."""
    if not is_our_labeled_table(columns) or not (found := added_group("labels", columns)):
        return False
    return found[0].startswith("semisup_") or not last_added("label", columns)


def added_labels(columns: Sequence[str]) -> list[str]:
    """Return the columns that hold the labels in one of our labeled tables."""
    if is_our_multi_label_table(columns):
        return added_group("labels", columns)
    return [label] if (label := last_added("label", columns)) else []


def is_our_export(columns: Sequence[str]) -> bool:
    """Whether Semisup wrote a table with these columns."""
    return bool(last_added("confidence", columns) and added_group("predicted_label", columns))


def is_ours(columns: Sequence[str]) -> bool:
    """Return whether Semisup wrote a table of answers or of votes with these columns."""
    return is_our_export(columns) or tuple(columns) == VOTES


def is_our_labeled_table(columns: Sequence[str]) -> bool:
    return is_our_export(columns) and last_added("label_source", columns) is not None


def ends_as_our_labeled_table(columns: Sequence[str]) -> bool:
    """Return whether a labeled table is as we wrote it, and has not been through another tool."""
    added = last_added_columns(columns)
    return is_our_labeled_table(columns) and list(columns[-len(added) :]) == added


def last_added_columns(columns: Sequence[str]) -> list[str]:
    """Return the columns that one of our tables ends with, in the order that we write them."""
    if not is_our_export(columns):
        return []
    source, confidence = last_added("label_source", columns), last_added("confidence", columns)
    labels = [*added_labels(columns), source] if source else []
    predicted = added_group("predicted_label", columns)
    after = columns[list(columns).index(confidence) + 1 :] if confidence else ()
    return [*labels, *predicted, *filter(None, [confidence]), *takewhile(_OPTIONAL.match, after)]


def added_numbers(columns: Sequence[str]) -> list[str]:
    """Return our last column of confidence, and those of familiarity and probability after it."""
    if not (confidence := last_added("confidence", columns)):
        return []
    after = [*takewhile(_OPTIONAL.match, columns[list(columns).index(confidence) + 1 :])]
    # Another question's stands between its prediction and its final label.
    others = (
        column
        for column, before in zip(columns[1:], columns, strict=False)
        if column.endswith("_confidence") and before.startswith(f"{column[:-10]}predicted_label")
    )
    return [*others, confidence, *filter(_NUMBER.match, after)]


def added_columns(columns: Sequence[str]) -> list[str]:
    """Return the columns that Semisup added to the user's, if it wrote this table."""
    added = last_added_columns(columns)
    if not is_our_labeled_table(columns) and list(columns[-len(added) :]) != added:
        added = []  # Another model's answers may well have these names.
    return [column for column in columns if column in added or column.startswith("semisup_")]
