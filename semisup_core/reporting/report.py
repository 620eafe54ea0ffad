"""The report: one HTML file that needs no network and no Semisup."""

from datetime import date
from importlib.metadata import version
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from semisup_core.assessment.agreement import Agreement, NoOverlapError, agreement_in
from semisup_core.assessment.shares.overall import Shares
from semisup_core.assessment.statistics.audit import CONFIDENCE
from semisup_core.assessment.trials import best_estimate
from semisup_core.documents import shown
from semisup_core.files.atomic import replacing
from semisup_core.labeling.finishing import Audit, Completion
from semisup_core.labeling.target import target_of
from semisup_core.map.scene import map_fragment
from semisup_core.models.fit import Fit
from semisup_core.reporting.packaging import card_of
from semisup_core.reporting.results import Breakdown
from semisup_core.reporting.review import review_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.log import shown_name
from semisup_core.store.state import State
from semisup_core.wording import counted, shortened

EXAMPLES = 3
EXAMPLE_CHARACTERS = 400


def write_report(workspace: Workspace, fit: Fit, path: Path, wanted: Breakdown) -> None:
    settings, tables = workspace.settings(), wanted.tables(workspace, fit)
    fit = tables.fit
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, loader=loader
    )
    template = environment.get_template("report.html")
    shares, target = tables.overall(), target_of(fit.state)
    completion = Audit(fit.state, fit).completion(target.share if target else 0.95)
    leaves = fit.leaves  # The map and the model card are of the classes themselves.
    largest = leaves.class_ids[leaves.scores.probabilities.sum(axis=0).argmax()]
    mapped = leaves.about(int(largest))
    page = template.render(
        name=settings.name,
        today=date.today(),
        method=fit.method,
        estimate=best_estimate(fit),
        completion=completion,
        methods=methods_paragraph(fit, completion, shares),
        shares=shares,
        by_group=[tables.by(name, None, wanted.day_first) for name in wanted.by],
        agreement=_agreement(fit.state),
        review=review_of(workspace, leaves.state),
        shown_name=shown_name,
        examples=typical_examples(fit),
        map=map_fragment(workspace, mapped),
        card=card_of(workspace, leaves),
    )
    with replacing(path) as temporary:
        temporary.write_text(page, "utf-8")


def methods_paragraph(fit: Fit, completion: Completion, shares: Shares) -> str:
    """Return how the table was made and measured, in words for a paper."""
    n_rest, meaning = completion.n_total - completion.n_read, fit.training.space.features.meaning
    encoder = f", with the text encoder {meaning.encoder.name}" if meaning else ""
    sentences = [
        f"We assigned {counted(completion.n_total, 'text')} to "
        f"{counted(len(shares.classes), 'class')}{fit.state.kind.class_remark}. Of these texts, "
        f"{completion.n_read:,} were read and labeled one by one. The other {n_rest:,} were "
        f"labeled unread, with a classifier that learned from those labels (Semisup "
        f"{version('semisup')}, method “{fit.method.name}”{encoder})."
    ]
    if n_rest and completion.is_measured:
        sentences.append(
            f"Among the former was a random sample of {completion.n_checks:,}, labeled without "
            "sight of the predictions. Each was compared with the prediction of a classifier that "
            f"had not learned from it (cross-fitting). We estimate that {completion.accuracy:.1%} "
            "of all final labels agree with what the reader would have answered. An exact "
            f"hypergeometric bound puts that share at {completion.low_in_words} or more, with "
            f"{CONFIDENCE:.0%} confidence."
        )
    elif n_rest:
        sentences.append("The accuracy of the unread labels was not measured.")
    if n_rest and shares.corrected:
        sentences.append(
            "Class shares were corrected for the classifier's errors by post-stratification on the "
            "random sample, and have 95% intervals."
        )
    return " ".join(sentences)


def _agreement(state: State) -> Agreement | None:
    try:
        return agreement_in(state)
    except NoOverlapError:
        return None


def typical_examples(fit: Fit) -> dict[int, list[tuple[str, bool]]]:
    """By class id, a few texts that the model is sure of, and whether each has that label.

    One has a label. The rest are spread over the surer half, as the very surest are near copies.
    """
    corpus, labels = fit.state.corpus, fit.state.by_row
    examples = {}
    for column, class_id in enumerate(fit.class_ids.tolist()):
        has_label = corpus.by_row(fit.state.has_class(class_id))
        # The report must not give away a check that is still to be answered.
        is_guessed = fit.scores.applies(column) & ~(labels.present | labels.unanswered)
        rows = np.flatnonzero(has_label | is_guessed)
        rows = rows[np.argsort(-fit.scores.probabilities[rows, column], kind="stable")]
        step = max(1, len(rows) // (2 * EXAMPLES))
        chosen = dict.fromkeys([*rows[has_label[rows]][:1], *rows[::step][:EXAMPLES]])
        examples[class_id] = [
            (shortened(shown(corpus.examples[row]), EXAMPLE_CHARACTERS), bool(has_label[row]))
            for row in chosen
        ][:EXAMPLES]
    return examples
