"""What a reader should know before trusting a figure."""

from semisup_core.assessment.holdout import ENOUGH_CHECKS, Holdout
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.models.teaching import teaching_positions
from semisup_core.store.state import State
from semisup_core.wording import counted, listed

ENOUGH_OF_A_CLASS = 5


def caveats(holdout: Holdout, state: State) -> list[str]:
    notes = {
        Basis.CHECKS: _about_checks,
        Basis.TEST: _about_test,
        Basis.CROSS_VALIDATION: _about_folds,
    }[holdout.basis](holdout, state)
    if holdout.n_incomplete:
        notes.append(f"Left out, since a class is unknown for them: {holdout.n_incomplete:,}.")
    if newer := [one.name for one in state.classes.by_name if one.id not in holdout.names]:
        notes.append(f"Not measured until {ENOUGH_CHECKS} newer checks are in: {listed(newer)}.")
    taught, sizes = state.class_sizes(teaching_positions(state)), holdout.class_sizes()
    hinted = {entry.id for entry in state.classes.by_id.values() if entry.keywords is not None}
    if n_unseen := sum(n for id_, n in sizes.items() if not taught.get(id_) and id_ not in hinted):
        notes.append(
            f"Documents of a class that has no label to learn from, all wrong: {n_unseen:,}."
        )
    if n_thin := sum(n < ENOUGH_OF_A_CLASS for n in sizes.values()):
        notes.append(
            f"Macro-F1 is rough: {counted(n_thin, 'class')} of {len(sizes):,} had fewer than "
            f"{ENOUGH_OF_A_CLASS} documents to measure it on."
        )
    return notes


def _about_checks(holdout: Holdout, state: State) -> list[str]:
    checks, notes = state.checks, []
    if checks.n_skipped:
        how = "skipped or disputed" if state.labels.disputed.any() else "skipped"
        notes.append(
            f"{counted(checks.n_skipped, 'check')} {how}, and not counted. If they were the "
            "hard ones, the figures are too high."
        )
    if checks.n_not_covered:
        notes.append(
            f"The checks don't cover {counted(checks.n_not_covered, 'row')} from newer files yet. "
            "The next checks will catch up with them."
        )
    return notes


def _about_test(holdout: Holdout, state: State) -> list[str]:
    if not holdout.n_taught:
        return []
    return [f"Test documents left out, since the methods learn from them: {holdout.n_taught:,}."]


def _about_folds(holdout: Holdout, state: State) -> list[str]:
    return [
        "These figures are rough. They use only your imported labels, which may not be typical "
        f"of your texts. {ENOUGH_CHECKS} random checks or a test file will replace them."
    ]
