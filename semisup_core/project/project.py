"""The public face of a project."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from semisup_core.arrays import Ints
from semisup_core.assessment.agreement import Agreement, agreement_in
from semisup_core.assessment.holdout import best_holdout, holdout_on
from semisup_core.assessment.shares.tables import ShareTables
from semisup_core.assessment.statistics.estimate import Estimate
from semisup_core.assessment.trials import outcome_of
from semisup_core.codebook.describing import described
from semisup_core.codebook.outline import codebook_frame
from semisup_core.codebook.proposals import blind, predicted_as, themes_in
from semisup_core.documents import shown
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.codebooks import Entry, read_codebook
from semisup_core.files.frames import frame_of
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Upload
from semisup_core.files.writers.formats import PARQUET
from semisup_core.inputs import as_class_name, table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.filters import Filter, matching_rows
from semisup_core.labeling.finding.screening import TARGET, Recall, Screening, class_to_find
from semisup_core.labeling.finishing import Completion
from semisup_core.labeling.guessing import Endpoint, Request
from semisup_core.labeling.suggest import suggested_rows
from semisup_core.labeling.target import Target, audit_of, next_batch
from semisup_core.limits import MIN_DOCUMENTS
from semisup_core.models.model import Model
from semisup_core.project.adding import read_argument
from semisup_core.project.commands import LABELED_TABLE, Commands
from semisup_core.project.exporting import export_to
from semisup_core.project.guessing import fill_guesses, with_guesses
from semisup_core.reporting.exports import TableOptions, labeled_table, still_holding
from semisup_core.reporting.packaging import Edition, model_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Role
from semisup_core.store.events import NONE, Answer
from semisup_core.store.members import OWNER, Member
from semisup_core.store.questions import Question, question_named
from semisup_core.themes.proposing import Theme


class Project:
    """A folder of texts and their labels. Get one from `create` or `open`.

    Every change is on disk when its call returns, and the app can have the project open too.
    """

    def __init__(self, workspace: Workspace, annotator: str | None = None) -> None:
        self._workspace = workspace
        if annotator is not None and not (isinstance(annotator, str) and annotator.strip()):
            raise SemisupError(f"{annotator!r} is no annotator's name. Give one, or leave it out.")
        # Whoever can open the folder can change anything, so every name has an owner's rights.
        self._commands = Commands(workspace, Member(annotator.strip()) if annotator else OWNER)

    @classmethod
    def create(
        cls,
        path: str | PathLike[str],
        encoder: str | None = None,
        language: str = "english",
        multi_label: bool = False,
    ) -> "Project":
        """Make a project in the folder `path`.

        `encoder` is "minilm", "best", "multilingual", or a model's Hugging Face name or folder.
        `language` chooses the stemmer and the stop words. With `multi_label`, a document has a
        list of classes wherever it would have one.
        """
        project = cls(Workspace.create(Path(path), language=language, encoder=encoder))
        if multi_label:
            project.allow_several_classes()
        return project

    @classmethod
    def open(cls, path: str | PathLike[str], annotator: str | None = None) -> "Project":
        """Open a project. Labels are given in the name of `annotator`, by default the owner's."""
        return cls(Workspace(Path(path)), annotator)

    @property
    def path(self) -> Path:
        return self._workspace.folder

    @property
    def multi_label(self) -> bool:
        return self._workspace.state().multi_label

    def question(
        self,
        name: str,
        multi_label: bool = False,
        text_column: str | None = None,
        *,
        label_column: str | None = None,
        classes_of: str | None = None,
        only_if: tuple[str, object] | None = None,
    ) -> "Project":
        """The project as another question sees it, with classes, labels and a model of its own.

        It is made if it is new. It then reads `text_column` in place of the text, takes the labels
        that `label_column` has, shares the classes of the question `classes_of`, and is asked
        `only_if` a question has a class, such as ("mood", "negative").
        """
        if not isinstance(name, str):
            raise SemisupError(f"{name!r} is no question's name. Give one.")
        workspace = self._workspace
        if found := question_named(workspace.state().questions, name):
            other = Project(workspace.for_question(found.id), self._commands.member.name)
            texts = {one.layout.text_columns for one in workspace.imports() if one.holds_examples}
            own = found.text_column or next((one[0] for one in texts if len(one) == 1), "")
            if multi_label > other.multi_label or class_key(text_column or own) != class_key(own):
                raise SemisupError(
                    f"There is already a question {name!r}, of another kind or column. Give just "
                    "its name, or choose another."
                )
            return other
        shared = workspace.named(classes_of).question if classes_of else None
        new = Question(0, name.strip(), text_column, shared)
        if only_if:
            earlier = Project(workspace.named(only_if[0]))
            after = earlier._workspace.question, earlier._class(only_if[1])
            new = replace(new, after_question=after[0], after_class=after[1])
        self._commands.add_question(new, multi_label=multi_label, label_column=label_column)
        return self.question(name)

    def questions(self) -> list[str]:
        """The names of the project's questions. The first is "label" unless it was renamed."""
        return [one.name for one in self._workspace.state().questions]

    def allow_several_classes(self) -> None:
        """Switch to `multi_label`, for good. Each label stays, as a list of one."""
        self._commands.allow_several_classes()

    def add(
        self,
        texts: Iterable[str] | pd.DataFrame | PathLike[str],
        role: str = "unlabeled",
        labels: Iterable[object] | None = None,
        guesses: Iterable[object] | None = None,
        **reading: Any,
    ) -> list[Any]:
        """Add texts, all or none, and return their document ids.

        `role` is "labeled", "unlabeled", "background" or "test". The first and last take
        `labels`; among labeled texts, one whose label is None is added as unlabeled. A text that an
        earlier call added keeps its id, and takes a new label as a correction. Repeats within one
        call are separate documents, and so is a common short text among otherwise new ones.

        A DataFrame or a file's `Path` is read as the app reads a file, and keeps its columns.
        `reading` overrules the guesses: `text_column`, `label_column`, `id_column` and so on. A row
        without a text gets None for an id.

        `guesses` are another model's answers, with None where it has none. They are no labels.
        """
        if isinstance(texts, pd.DataFrame | PathLike):
            kind, imports = self._workspace.state().kind, self._workspace.imports()
            table = with_guesses(
                read_argument(texts, role, labels, reading, kind, imports), guesses
            )
            ids, report = self._commands.add(table, role)
            for remark in report.notes:
                logging.getLogger("semisup").warning("%s: %s", table.name, remark)
            with_text, n_rows = iter(ids), len(ids) + len(table.textless)
            return [None if at in table.textless else next(with_text) for at in range(n_rows)]
        if reading:
            raise SemisupError(
                f"{next(iter(reading))}= is for a DataFrame or a Path, not for texts."
            )
        if (Role.named(role) in (Role.LABELED, Role.TEST)) != (labels is not None):
            raise SemisupError(
                f"Got role={role!r} {'without' if labels is None else 'with'} labels. The roles "
                "'labeled' and 'test' need labels=[...], and the others take none."
            )
        table = table_of(f"{role} texts from Python", texts, labels, self.multi_label)
        table = with_guesses(table, guesses)
        return self._commands.add(table, role)[0] if table.rows else []

    def guess(self, url: str, model: str, n: int, key: str | None = None) -> int:
        """Send up to `n` texts to an OpenAI-compatible endpoint. Return how many got a guess."""
        request = Request.of(self._workspace.state(), max(n, 0))
        answers = fill_guesses(self._commands, request, Endpoint(url, model, key))
        return sum(bool(name) for names in answers for name in names)

    def forget_guesses(self) -> None:
        """Withdraw every guess."""
        self._commands.forget_guesses()

    def files(self) -> pd.DataFrame:
        """What has been added, a row for each file or call, under the id that removes it."""
        rows = [
            (one.id, one.name, one.role, one.report.read, one.report.added, one.report.notes)
            for one in self._workspace.imports()
        ]
        columns = ["id", "name", "role", "rows", "added", "notes"]
        return pd.DataFrame(rows, columns=columns).set_index("id")

    def remove_file(self, file_id: int) -> None:
        """Withdraw one of `files`, but for the rows that another holds too."""
        if file_id not in self.files().index:
            raise SemisupError(f"There is no file {file_id!r}. Use an id from `files`.")
        self._commands.remove(int(file_id))
        if remark := still_holding(self._workspace, int(file_id)):
            logging.getLogger("semisup").warning("%s", remark)

    def search(
        self,
        query: str = "",
        where: Mapping[str, object] | None = None,
        *,
        predicted: object = None,
    ) -> list[int]:
        """The ids of the distinct texts with these words, in them or in a note, that pass `where`.

        `where` has a value, a period such as "2025-03", or a list of them for each column.
        `predicted` keeps those that `auto` puts in a class, or under a parent.
        """
        state = self._workspace.state()
        passes = Filter.of(where).rows(self._workspace, state.corpus)
        if predicted is not None:
            class_id, fit = self._class(predicted), self._workspace.fit("auto", state)
            passes = passes & predicted_as(state, fit, class_id)
        rows: Ints = np.arange(len(passes))
        if query.strip() and len(rows):
            rows = matching_rows(state, self._workspace.space(state.corpus), query)
        return state.corpus.ids_of_rows(rows[passes[rows]])

    def text(self, document_id: int) -> str:
        """The text of a labeled or unlabeled document, and a summary of any features."""
        corpus = self._workspace.state().corpus
        return shown(corpus.texts[corpus.example_position(document_id)])

    def suggest(
        self,
        n: int = 10,
        find: object = None,
        where: Mapping[str, object] | None = None,
        *,
        finish: float | None = None,
        level: int | None = None,
    ) -> list[int]:
        """The ids of up to `n` documents that are most worth labeling next.

        Given a class to `find`, they are the unread ones that are likeliest to have it. Label them
        in this order, and `recall` says when to stop. `where` narrows the others, as in `search`.

        Given a target to `finish` at, they are whatever gets the table there soonest, checks
        included. There are none once `progress` says that it is reached.
        """
        if finish is not None:
            if find is not None or where:
                raise SemisupError("Finishing covers every text, so it takes no `find` or `where`.")
            target, state = Target(finish, level), self._workspace.state()
            if n <= 0 or not state.corpus.n_rows:
                return []
            return self._commands.serve(next_batch(self._workspace, state, target, n))
        if find is not None and where:
            raise SemisupError("Finding covers every text, so it takes no `where`. Leave one out.")
        if find is not None:
            screening = self._screening(find)
            overdue, ranked = screening.next_ids(max(n, 0), self._workspace)
            if ranked:
                self._commands.offer(ranked, screening.class_id)
            return overdue + ranked
        state = self._workspace.state()
        within, labels = Filter.of(where), state.by_row
        rows: Ints = np.flatnonzero((labels.queued != NONE) & ~labels.held_out)
        rows = rows[within.rows(self._workspace, state.corpus)[rows]] if len(rows) else rows
        if len(rows) < n and len(state.open_rows):
            space = self._workspace.space(state.corpus)
            rows = np.r_[rows, suggested_rows(self._workspace, n, state, space, within)]
        return [*dict.fromkeys(state.corpus.ids_of_rows(rows))][: max(n, 0)]

    def progress(self, target: float = TARGET, *, level: int | None = None) -> Completion:
        """Whether `target` of all rows have the right final label, with 90% confidence.

        See `reached`, the estimated `accuracy`, its lower bound `low`, and `n_to_read`.
        """
        wanted, state = Target(target, level), self._workspace.state()
        space = self._workspace.space(state.corpus)
        return audit_of(self._workspace, state, space, level).completion(wanted.share)

    def recall(self, label: object, target: float = TARGET) -> Recall:
        """Whether `target` of a class has been found, with 95% confidence: see `reached`.

        The evidence is the answers to `suggest(find=label)`, and no other labels.
        """
        return self._screening(label).recall(target)

    def _screening(self, label: object) -> Screening:
        state = self._workspace.state()
        return Screening.of(self._workspace, state, class_to_find(state, as_class_name(label)))

    def suggest_checks(self, n: int = 10) -> list[int]:
        """The ids of up to `n` random documents, whose labels will measure accuracy.

        Answer them without looking at a prediction. Checks that still lack a label come first. One
        that already has a typed label is not returned: that label is its answer.
        """
        return self._commands.draw_checks(max(n, 0))

    def label(self, document_id: int, label: object) -> None:
        """Label a document and its identical copies. A new name makes a class; None clears.

        With `multi_label`, give the whole answer as a list. An empty one says that none applies.
        """
        self._workspace.state().corpus.example_position(document_id)  # A list is no dict's key.
        self.label_many({document_id: label})

    def label_many(self, labels: "Mapping[int, object] | pd.Series[Any]") -> None:
        """Give documents that have been read their labels, by id: all of them, or none."""
        if not isinstance(labels, Mapping | pd.Series):
            raise SemisupError("Give the labels by document id, in a dict or a Series.")
        as_answer = self._workspace.state().kind.as_answer
        answers: dict[Any, Answer] = {}
        for document_id, label in labels.items():
            answers[document_id] = as_answer(label)
            if answers[document_id] is None and label is not None:
                raise SemisupError(f"{label!r} is no class name. Give a name, or None to clear.")
        self._commands.label_each(answers)

    def label_in_bulk(self, document_ids: Iterable[int], label: object) -> int:
        """Give unread documents one class, as weak evidence, and return how many got it.

        Labels that were given one by one stay. With `multi_label`, the class is added.
        """
        if (name := as_class_name(label)) is None:
            raise SemisupError(f"{label!r} is no class name. Give one.")
        state = self._workspace.state()
        ids = state.corpus.ids[[*map(state.corpus.example_position, document_ids)]].tolist()
        plan = plan_bulk(state, ids, annotator=self._commands.member.name)
        self._commands.label_in_bulk(plan, name)
        return plan.n_documents

    def note(self, document_id: int, note: str | None) -> None:
        """Leave a note on a document, in place of your last. `table` has the notes."""
        self._commands.note(document_id, note)

    def checks(self) -> list[int]:
        """The ids of the answered checks: the random sample that accuracy is measured on."""
        state = self._workspace.state()
        ids: list[int] = state.corpus.ids[state.labels.held_out & state.labels.independent].tolist()
        return ids

    def themes(self, n: int | None = None, within: object = None) -> list[Theme]:
        """Sort the documents into `n` themes, or as many as stand out. Each is in just one.

        A theme has a `name`, a `parent`, its `ids`, and typical `examples`. `within` takes only
        the documents that are labeled or predicted as that class, or as one under that parent.
        """
        state = self._workspace.state()
        class_id = None if within is None else self._class(within)
        space = self._workspace.space(state.corpus)
        return blind(state, themes_in(self._workspace, state, space, n, class_id))

    def describe_themes(
        self, themes: Iterable[Theme], url: str, model: str, key: str | None = None
    ) -> list[Theme]:
        """The themes as an OpenAI-compatible endpoint names and defines them from `examples`."""
        return described([*themes], Endpoint(url, model, key))

    def accept(self, themes: Theme | Iterable[Theme], split: object = None) -> None:
        """Make themes classes, which guide `auto` until they have labels. One name is one class.

        If they `split` a class, it becomes their parent, and its labels are asked for again.
        """
        chosen = [*themes] if isinstance(themes, Iterable) else [themes]
        if not all(isinstance(theme, Theme) for theme in chosen):
            raise SemisupError("Give themes that came from `themes`, and not their names.")
        self._commands.accept(chosen, None if split is None else self._class(split))

    def describe(
        self,
        label: str,
        keywords: str | None = None,
        *,
        definition: str | None = None,
        parent: str | None = None,
        leave_out: str | None = None,
        examples: str | Iterable[str] | None = None,
        code: int | str | None = None,
    ) -> None:
        """Describe a class or a parent, new or not. What is left out stays, and "" clears.

        Its name and `keywords` let `auto` predict a class even with no labels. The rest is for
        the people who label.
        """
        if not isinstance(examples, str | None):
            examples = "\n".join(" ".join(str(text).split()) for text in examples)
        parts = parent, code, keywords, definition, leave_out, examples
        details = (None if part is None else as_typed(part) for part in parts)
        self._commands.describe_classes([Entry(as_class_name(label) or "", *details)])

    def codebook(self) -> pd.DataFrame:
        """A row for each class and parent, with what `describe` takes and its `labeled` rows."""
        return codebook_frame(self._workspace.state())

    def add_codebook(self, source: pd.DataFrame | str | PathLike[str]) -> None:
        """Make or change the classes that a table or a .qdc file lists. The others stay."""
        found = read_codebook(
            Upload("codebook.csv", source.to_csv(index=False).encode())
            if isinstance(source, pd.DataFrame)
            else Path(source)
        )
        self._commands.describe_classes(found.entries)
        for remark in found.notes:
            logging.getLogger("semisup").warning("%s", remark)

    def rename_class(self, label: object, name: object) -> None:
        """Give a class or a parent another name. If that is in use, the two are merged."""
        old, classes = self._class(label), self._workspace.state().classes
        if (new := as_class_name(name)) is None:
            raise SemisupError(f"{name!r} is no class name. Give one.")
        if classes.node_of(new) in (NONE, old):
            self._commands.edit_class(old, new)
        else:
            self._commands.merge_class(old, classes.node_of(new))

    def delete_class(self, label: object) -> None:
        """Delete a class, and take it from the documents that have it. A parent's children stay."""
        self._commands.delete_class(self._class(label))

    def _class(self, label: object) -> int:
        class_id = self._workspace.state().classes.node_of(as_class_name(label) or "")
        if class_id == NONE:
            raise SemisupError(f"There is no class {label!r}. Check its spelling.")
        return class_id

    def labels(self) -> dict[int, Any]:
        """The class name, or list of names, of every labeled document by id. Checks are too."""
        state = self._workspace.state()
        present, ids = state.labels.present, state.corpus.ids.tolist()
        return {
            ids[at]: state.kind.answer_with([*map(state.classes.name, class_ids)])
            for at in np.flatnonzero(
                (present | state.partly_labeled) & state.corpus.is_example
            ).tolist()
            # Having had a class removed is not the answer that none applies.
            if (class_ids := state.class_ids_of(at)) or present[at]
        }

    def votes(self) -> dict[int, dict[str, Any]]:
        """What each annotator gave each document, by id. `labels` has what the votes come to."""
        state = self._workspace.state()
        return {
            int(state.corpus.ids[position]): {
                who: state.kind.answer_with([*map(state.classes.name, class_ids)])
                for who, class_ids in votes.items()
            }
            for position in state.voted.tolist()
            if (votes := state.votes_on(position))
        }

    def agreement(self, level: int | None = None) -> Agreement:
        """How well the annotators agree: Krippendorff's `alpha`, and Cohen's kappa for `pairs`."""
        return agreement_in(self._workspace.state().at_level(level))

    def estimate(self, method: str = "auto", *, level: int | None = None) -> Estimate:
        """A method's accuracy with its 95% interval, on the checks or the test texts."""
        fit = self._workspace.fit(method).at_level(level)
        holdout = best_holdout(fit.state, rough=False) or holdout_on(None, fit.state)
        return outcome_of(fit, holdout).estimate

    def train(
        self,
        method: str = "auto",
        *,
        precision: float | None = None,
        shareable: bool = False,
        min_documents: int = MIN_DOCUMENTS,
    ) -> Model:
        """Fit a method to the labels so far.

        With a `precision`, the model answers only where the checks vouch for so many right answers.
        A `shareable` one holds no text's vector, and only words that `min_documents` texts have.
        """
        fit = self._workspace.leading.fit(method)
        return model_of(
            self._workspace, fit, Edition(precision, min_documents if shareable else None)
        )

    def table(
        self,
        method: str = "auto",
        *,
        probabilities: bool = False,
        passages: bool = False,
        level: int | None = None,
    ) -> pd.DataFrame:
        """Every row by document id: its own columns, then its label and the model's prediction."""
        with self._commands.exporting(LABELED_TABLE):
            fit = self._workspace.fit_if_any(method)
            # Like Parquet, a DataFrame can hold several classes as a list.
            options = TableOptions(None, probabilities, passages, level)
            table = labeled_table(self._workspace, fit, PARQUET, options)
            return frame_of(table.columns, dict(table.rows), table.n_own)

    def shares(
        self,
        by: str | None = None,
        per: str | None = None,
        *,
        day_first: bool | None = None,
        method: str = "auto",
        level: int | None = None,
        weight: str | None = None,
        sampling: bool | None = None,
    ) -> pd.DataFrame:
        """Each class's `share` with its 95% interval, overall or `by` a column or a question.

        Dates are grouped `per` "day", "week", "month", "quarter" or "year". `differs` says whether
        a share is "higher" or "lower" than in the other groups by more than noise. At a `level`
        of the tree, from 1 for the top, the shares are those of the parents there.

        `weight` names a column of weights. The intervals cover the coding and, with `sampling`,
        the draw of the respondents too. Both are by default as on the Results screen.
        """
        fit = self._workspace.fit(method).at_level(level)
        rows, caption = ShareTables(self._workspace, fit, weight, sampling).rows(by, per, day_first)
        frame = pd.DataFrame(rows).astype({"low": float, "high": float})
        frame.attrs["caption"] = caption
        return frame

    def export(
        self,
        path: str | PathLike[str],
        *,
        method: str = "auto",
        by: str | Sequence[str] = (),
        day_first: bool | None = None,
        shape: str | None = None,
        probabilities: bool = False,
        passages: bool = False,
        documents: bool = False,
        votes: bool = False,
        codebook: bool = False,
        level: int | None = None,
        weight: str | None = None,
        sampling: bool | None = None,
        precision: float | None = None,
    ) -> None:
        """Write the report (.html), slides (.pptx), the model, a backup (.zip) or the table.

        The model is a .semisup or an .onnx file, takes a `precision`, and is kept as a version.
        A workbook (.xlsx) has the table, the codebook and the shares. It, the report and the slides
        gain shares `by` some columns or questions, and take `weight` and `sampling` as `shares`
        does. With `votes`, the table is that of the votes, and with `codebook` or the ending .qdc
        that of the classes. A `level` gives their parents. With `documents`, it counts the labels
        of each document's paragraphs.
        """
        export_to(
            self._commands,
            Path(path),
            passages=passages,
            documents=documents,
            votes=votes,
            codebook=codebook,
            level=level,
            method=method,
            by=[by] if isinstance(by, str) else by,
            day_first=day_first,
            shape=shape,
            probabilities=probabilities,
            weight=weight,
            sampling=sampling,
            precision=precision,
        )

    def __repr__(self) -> str:
        return f"<Project {self.path}>"
