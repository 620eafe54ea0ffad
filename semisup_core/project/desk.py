"""What the keyboard desk in a browser is told: the classes, the figures and its next documents."""

from functools import partial
from typing import Any

import numpy as np

from semisup_core.assessment.holdout import ENOUGH_CHECKS
from semisup_core.assessment.statistics.estimate import Basis, Estimate, checks_needed
from semisup_core.assessment.trials import best_estimate, estimate_on
from semisup_core.documents import has_cells, shown
from semisup_core.figures import figure
from semisup_core.files.columns.citation import Citation
from semisup_core.labeling.cards import Card, Purpose, card_feet, card_turns, typical_of
from semisup_core.labeling.filters import NO_FILTER, Filter
from semisup_core.labeling.finding.goal import (
    goal_of,
    highlighted_words,
    newest_ranking,
    recall_line,
)
from semisup_core.labeling.finding.references import references_of
from semisup_core.labeling.finding.screening import Screening
from semisup_core.labeling.queue import Mode, Overlap, Plan, Queue
from semisup_core.labeling.reading_aids import needs_room, reading_aids
from semisup_core.labeling.target import TARGETS, target_of
from semisup_core.project.library import Library
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.store.derived.checks import CHECK_EVERY
from semisup_core.store.questions import FIRST_QUESTION
from semisup_core.store.state import State
from semisup_core.wording import counted

MOST_TYPICAL = 5
"""Up to so many classes, a card with no suggestion has the typical shape of each."""


def class_choices(state: State) -> list[dict[str, Any]]:
    """Return the classes as the browser's scripts take them, in order of name."""
    classes = state.classes
    return [
        {"label": entry.id, "name": entry.name, "colour": entry.colour, "code": entry.code}
        | {"key": classes.keys.get(entry.id), "definition": entry.full_definition}
        | {"about": entry.definition.partition("\n")[0] or entry.keywords or ""}
        | {"parents": [*map(classes.name, classes.path(entry.id)[:-1])]}
        for entry in classes.by_name
    ]


def desk_reply(
    library: Library,
    name: str,
    mode: Mode,
    message: dict[str, Any],
    within: Filter = NO_FILTER,
    question: int = FIRST_QUESTION,
) -> dict[str, Any]:
    """Return the reply to a tab's `message`. It has documents once the tab has said who it is."""
    project, member = library.open(name).for_question(question), library.member
    queue = library.queue(name, question)
    if mode == Mode.DISPUTES:
        member.require_owner()
    if check := message.get("check"):
        library.commands(project).show_check(int(check))
    takes_turns = mode not in (Mode.FIND, Mode.DISPUTES)
    others = [one for one in project.in_use() if takes_turns and one is not project]
    state = project.state()
    own = state if mode == Mode.DISPUTES else state.of(member.name)
    progress = f"{len(state.labeled):,} of {state.corpus.is_example.sum():,} labeled"
    reply = {
        "project": name,
        "project_uid": project.uid,
        "may_create": member.is_owner,
        "check_every": CHECK_EVERY,
        "overlap_share": Overlap.of(project.workspace.settings()).share_of_cards,
        "mode": mode,
        "tall": needs_room(state.corpus),
        "within": dict(within.wanted) or None,
        # The card on screen is put away when this changes.
        "view": repr((question, mode.value, within.wanted, project.workspace.settings().on_card)),
        **_asked(state),
        "others": {one.workspace.question: _asked(one.state()) for one in others},
        "last": _outcome(own, int(message.get("last") or 0)),
        "progress": progress if own is state else f"{progress}, {len(own.labeled):,} by you",
    }
    if mode == Mode.FIND:
        reply |= _finding(project, state)
    elif mode == Mode.FINISH:
        reply |= _finishing(queue, state)
    else:
        reply["score"] = score_line(project, queue.plan(within), mode)
    if "tab" in message:
        offer = queue.offer(str(message["tab"]), mode, message["holding"], member.name, within)
        has_text = set(message["has_text"])
        citations = references_of(project.workspace, state.corpus).citations
        foot = card_feet(project.workspace, state, member.name)
        turns = card_turns(
            state, [(one.state(), one.fit("auto").value) for one in others], member.name
        )
        plan = queue.plan(within).value if mode != Mode.FIND else None
        aids = partial(reading_aids, state.corpus, plan.fit if plan else None)
        reply |= {
            part: [
                _sent(state, card, has_text, citations.get(card.id))
                | foot(card)
                | turns(card)
                | aids(card, ahead)
                for ahead, card in enumerate(cards)
            ]
            for part, cards in vars(offer).items()
        }
    return reply


def _asked(state: State) -> dict[str, Any]:
    question = state.question
    title = question.name + (f" · {question.text_column}" if question.text_column else "")
    return {
        "question": question.id,
        "title": title if question.name != question.text_column else question.name,
        "multi_label": state.multi_label,
        "n_class_ids": state.classes.next_id,
        "current_ids": state.classes.current.tolist(),
        "classes": class_choices(state),
    }


def _finishing(queue: Queue, state: State) -> dict[str, Any]:
    if (target := target_of(state)) is None:
        return {"score": "The table has no target now. Reload the page."}
    if (found := queue.reading(target).value) is None:
        return {"score": "Getting the model ready…"}
    audit, reading = found
    line, completion = str(reading.completion), reading.completion
    lower = [each for each in TARGETS if each < target.share]
    if completion.is_measured and completion.needs_nearly_all and lower:
        line += f" {lower[-1]:.0%} takes {audit.completion(lower[-1]).about_left}."
    if not completion.reached and (n := int(state.labels.disputed.sum())):
        line += f" {counted(n, 'dispute')} to settle."
    return {"score": line, "reached": completion.reached, "check_every": reading.check_every}


def _finding(project: Live, state: State) -> dict[str, Any]:
    if (goal := goal_of(state)) is None:
        return {"score": "Finding has been stopped. Reload the page."}
    screening = Screening.of(project.workspace, state, goal.class_id)
    found, read, total = (
        each.sum() for each in (screening.is_found, screening.is_read, screening.is_record)
    )
    status = newest_ranking(project, goal)
    return {
        "progress": f"{found:,} found in {read:,} read, of {total:,}",
        "score": recall_line(status),
        "reached": bool(status.value and status.value.recall.reached),
        "marked": highlighted_words(state, goal, project.workspace.settings().language),
    }


def _sent(
    state: State, card: Card, has_text: set[int], citation: Citation | None
) -> dict[str, Any]:
    sent = vars(card) | ({"text": None} if card.id in has_text else {})
    if has_cells(card.text):
        classes = card.likeliest[:1]
        if not classes and card.purpose == Purpose.TEACH and len(state.classes) <= MOST_TYPICAL:
            classes = tuple(state.classes.by_id)
        beside = tuple(line for class_id in classes for line in typical_of(state, class_id))
        sent |= {
            "text": shown(card.text),
            "figure": figure(card.text, beside),
        }
    elif citation and citation.title and card.text.startswith(citation.title):
        sent["reference"] = {"title": citation.title, "source": citation.source}
    return sent


def _outcome(state: State, document_id: int) -> dict[str, Any] | None:
    """Return how the tab's last document stands now. Another screen may have changed it."""
    (position,) = state.corpus.positions_of(np.array([document_id]))
    if position < 0:
        return None
    labels = state.labels
    mark = "Skipped" if labels.skipped[position] else "Unsure" if labels.unsure[position] else None
    return {"id": document_id, "outcome": mark or state.label_name(position) or "No label"}


def score_line(project: Live, plan: Status[Plan], mode: Mode) -> str:
    if mode == Mode.DISPUTES:
        return f"{counted(int(project.state().labels.disputed.sum()), 'dispute')} to settle"
    fit = plan.value.fit if plan.value else None

    def measure(*_: object) -> Estimate | None:
        if fit and mode == Mode.CHECKS:
            return estimate_on(fit, Basis.CHECKS) if len(fit.state.checks.answered) else None
        return best_estimate(fit) if fit else None

    # It scores the queue's own model, which is fitted already.
    status = project.derive(("score", mode), measure, settings=fit)
    if mode == Mode.CHECKS:
        return _checks_line(status.value, project.workspace.state())
    if status.value:
        return _accuracy(status.value)
    if plan.value is None:
        return "No model, so documents come at random" if plan.error else "Getting the model ready…"
    if fit is None:
        return "Label two classes to start the model"
    return "" if status.behind else "Accuracy shows once there are checks"


def _accuracy(estimate: Estimate) -> str:
    if estimate.rough:
        until = f"until there are {ENOUGH_CHECKS} checks"
        return f"{estimate.title} roughly {estimate.accuracy:.0%}, {until}"
    interval = f"{100 * estimate.low:.0f}–{100 * estimate.high:.0f}"
    return f"{estimate.title} {estimate.accuracy:.0%} ({interval}) on {estimate.rests_on}"


def _checks_line(estimate: Estimate | None, state: State) -> str:
    needed = checks_needed(estimate)
    if estimate is None:
        needed = max(needed - len(state.checks.answered), 0)
    parts = [
        _accuracy(estimate) if estimate else "",
        f"about {needed:,} more for ±5 points" if needed else "enough for ±5 points",
        f"{state.checks.n_skipped:,} skipped" if state.checks.n_skipped else "",
    ]
    line = " · ".join(filter(None, parts))
    return line[0].upper() + line[1:]
