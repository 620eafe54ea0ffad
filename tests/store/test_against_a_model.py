"""The store against a plain replay of what the user did, over random sessions."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace

TEXTS = st.sampled_from([f"text {number}" for number in range(5)])
NAMES = st.sampled_from("abcd")
CHOICE = st.integers(0, 1000)


class Sessions(RuleBasedStateMachine):
    """`steps` holds what has been done and not undone. Classes are known by the store's ids."""

    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.commands = Commands(Workspace.create(Path(self.folder.name)))
        self.steps = {}
        self.files = {}

    def teardown(self):
        self.folder.cleanup()

    @property
    def state(self):
        return self.commands.workspace.state()

    def pick(self, values, choice):
        return list(values)[choice % len(values)]

    @rule(texts=st.lists(TEXTS, min_size=1, max_size=4, unique=True))
    def add(self, texts):
        name = f"file {len(self.state.corpus.imports)} {texts}"
        self.commands.add(table_of(name, texts), "unlabeled")
        self.files |= {e.id: texts for e in self.commands.workspace.imports() if e.name == name}

    @precondition(lambda self: self.files)
    @rule(choice=CHOICE)
    def remove(self, choice):
        import_id = self.pick(self.files, choice)
        self.commands.remove(import_id)
        del self.files[import_id]

    @precondition(lambda self: self.files)
    @rule(choice=CHOICE, name=st.none() | NAMES)
    def label(self, choice, name):
        corpus = self.state.corpus
        position = choice % len(corpus)
        uid = self.commands.label([int(corpus.ids[position])], name)
        class_id = name and self.state.classes.id_of(name)
        assert name is None or self.state.label_name(position) == name
        self.steps[uid] = "label", corpus.texts[position], class_id

    @precondition(lambda self: len(self.state.classes) > 1)
    @rule(choice=CHOICE, other=CHOICE)
    def merge_or_delete(self, choice, other):
        source, target = (self.pick(self.state.classes.by_id, each) for each in (choice, other))
        if source == target:
            self.steps[self.commands.delete_class(source)] = "merge", source, None
        else:
            self.steps[self.commands.merge_class(source, target)] = "merge", source, target

    @precondition(lambda self: self.steps)
    @rule(choice=CHOICE)
    def undo(self, choice):
        # An older merge is undone only after what followed it, which may have reused its name.
        uid = self.pick(self.steps, choice)
        uid = uid if self.steps[uid][0] == "label" else list(self.steps)[-1]
        self.commands.undo(uid)
        del self.steps[uid]

    @rule()
    def reopen(self):
        self.commands = Commands(Workspace(self.commands.workspace.folder))

    @invariant()
    def holds_every_text_of_every_file_once(self):
        expected = {text for texts in self.files.values() for text in texts}
        assert sorted(self.state.corpus.texts) == sorted(expected)

    @invariant()
    def labels_are_those_of_a_replay(self):
        labels = {}
        for kind, subject, class_id in self.steps.values():
            if kind == "label":
                labels[subject] = class_id
            else:
                labels = {text: class_id if old == subject else old for text, old in labels.items()}
        state = self.state
        found = [None if each < 0 else each for each in state.labels.classes.tolist()]
        assert found == [labels.get(text) for text in state.corpus.texts]


TestSessions = Sessions.TestCase
TestSessions.settings = settings(max_examples=40, stateful_step_count=30)
