"""What each role may do, and how the work is shared out."""

from collections import Counter

import pytest

from semisup_core import Project
from semisup_core.assessment.agreement import Contribution, NoOverlapError, contributions
from semisup_core.errors import SemisupError
from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.changes import recent_changes
from semisup_core.labeling.history import history_filters, newest_first
from semisup_core.labeling.queue import Mode, Overlap
from semisup_core.project.commands import Commands
from semisup_core.project.delivery import deliver_to_projects
from semisup_core.project.desk import desk_reply
from semisup_core.project.library import Library
from semisup_core.store.members import OWNER, Member, NotAllowedError
from semisup_core.store.questions import Question
from semisup_core.store.team import Team

ASKING = {"tab": "tab", "holding": [], "has_text": []}


@pytest.fixture
def library(tmp_path, tickets, monkeypatch):
    monkeypatch.setattr("semisup_core.runtime.worker.Worker.run", lambda *_: None)
    library = Library(tmp_path)
    library.create("other")
    commands = library.commands(library.open(library.create("tickets")))
    commands.add(table_of("tickets", tickets(100)[0]), "unlabeled")
    commands.add_class("a")
    commands.add_class("b")
    return library


def seen_by(library, name):
    return library.seen_by(Member(name, False, frozenset([library.open("tickets").uid])))


def send(own, card, uid, **action):
    about = {"project": "tickets", "project_uid": own.open("tickets").uid, "by": own.member.name}
    answer = {"kind": "label", "label": 0, "document": card["id"], "text_key": card["text_key"]}
    return deliver_to_projects(own, [{"uid": uid, **about, **answer, **action}])


def first_card(own, mode=Mode.MIXED):
    return desk_reply(own, "tickets", mode, ASKING)["documents"][0]


def test_an_annotator_is_refused_every_command_but_those_for_their_own_labels(library):
    own = seen_by(library, "x")
    commands, state = own.commands(own.open("tickets")), library.open("tickets").state()
    arguments = {
        "add": (table_of("more", ["new"]), "unlabeled"),
        "remove": (1,),
        "change_settings": (),
        "allow_several_classes": (),
        "correct": (1, "a"),
        "keep_apart": (1,),
        "label_in_bulk": (plan_bulk(state, [1]), "a"),
        "send_to_queue": ([1],),
        "simulate": (state, {1: "a"}),
        "undo_simulated": (),
        "draw_checks": (1,),
        "finish": (None,),
        "add_question": (Question(),),
        "rename_question": ("topic",),
        "quote": (1, 0),
        "serve": (None,),
        "add_class": ("c",),
        "describe_classes": ([],),
        "accept": ([],),
        "dismiss": (None,),
        "edit_class": (0, "c", ""),
        "merge_class": (0, 1),
        "delete_class": (0,),
        "export": ("labels", ".csv", print),
        "show_on_card": ([],),
        "read_dates": ("date", True),
        "find": ("a",),
        "guess": ({1: "a"},),
        "guess_from_column": ("text",),
        "forget_guesses": (),
        "keep_version": (None, None),
        "name_version": (1, "first"),
    }
    public = {name for name in vars(Commands) if not name.startswith("_")}
    allowed = {"label", "label_each", "note", "skip", "undo", "deliver", "show_check", "offer"}
    assert public - arguments.keys() == allowed | {"exporting"}
    attempts = [(getattr(commands, name), given) for name, given in arguments.items()]
    attempts += [(own.create, ["new"]), (own.delete, ["tickets"]), (own.open, ["other"])]
    attempts += [
        (own.commands(library.open("other")).skip, [[]]),
        (first_card, [own, Mode.DISPUTES]),
        (commands.exporting("labels").__enter__, []),
    ]
    for attempt, given in attempts:
        with pytest.raises(NotAllowedError):
            attempt(*given)
    assert (library.open("tickets").state(), own.names()) == (state, ["tickets"])


def test_an_outbox_makes_no_class_no_ruling_and_touches_no_one_elses_label(library):
    x, y = seen_by(library, "x"), seen_by(library, "y")
    card = first_card(x)
    send(x, card, "x's")
    plan = plan_bulk(library.open("tickets").state(), [1, 2], annotator="y").packed()
    bulk = {"kind": "bulk", "plan": plan, "applies": True}
    for uid, action in enumerate(
        [{"label": "c"}, {"ruling": True}, {"kind": "undo", "target": "x's"}, bulk]
    ):
        assert send(y, card, str(uid), **action).refused
    assert send(y, card, "left behind", by="x", label=1).elsewhere == ["left behind"]
    workspace = library.open("tickets").workspace
    assert Project(workspace).votes() == {card["id"]: {"x": "a"}}
    assert recent_changes(workspace, of_classes=False, n=1, annotator="y")[1] == 0


def test_what_one_person_skips_goes_to_the_others(library, monkeypatch):
    monkeypatch.setattr("semisup_core.labeling.queue.LEASE_SECONDS", 0)
    x, y = seen_by(library, "x"), seen_by(library, "y")
    send(x, card := first_card(x), "1", kind="skip")
    assert first_card(y)["id"] == card["id"] != first_card(x)["id"]


def test_the_overlap_gets_its_votes_blind_and_the_rest_get_one(library):
    project = library.open("tickets")
    library.commands(project).change_settings(overlap_share="0.3", overlap_votes="2")
    state = project.state()
    sample = set(state.corpus.ids_of_rows(Overlap(0.3).rows(state)))
    assert 18 <= len(sample) <= 42
    for turn in range(240):
        own = seen_by(library, "xyz"[turn % 3])
        reply = desk_reply(own, "tickets", Mode.TEACH, ASKING)
        assert sample.isdisjoint(card["id"] for card in reply["documents"])
        assert not any(
            card["likeliest"] or card["votes"] or card["ticked"] for card in reply["overlap"]
        )
        parts = ("overlap", "documents") if turn % 2 else ("documents", "overlap")
        cards = [card for part in parts for card in reply[part]]
        if cards:
            send(own, cards[0], str(turn), label=turn % 3 % 2)
            last_busy = turn
        elif turn == last_busy + 3:  # Nobody is offered anything.
            break
    votes = Project(project.workspace).votes()
    assert Counter((id_ in sample, len(one)) for id_, one in votes.items()) == {
        (True, 2): len(sample),
        (False, 1): 100 - len(sample),
    }
    card = first_card(library, Mode.DISPUTES)
    assert dict(card["votes"]) == votes[card["id"]] and len({*votes[card["id"]].values()}) == 2
    send(library, card, "ruling", ruling=True)
    assert Project(project.workspace).labels()[card["id"]] == "a"


def test_secrets_are_kept_hashed_and_end_with_a_renewal_or_a_revocation(tmp_path):
    team = Team(tmp_path)
    old_link, link = team.start(), team.start()
    assert team.join(old_link) is None and team.member(link) is None
    assert team.member(team.join(link)) == OWNER
    browser = team.join(link := team.invite(OWNER, " x ", ["uid"]))
    x = team.member(browser)
    assert x == Member("x", False, frozenset(["uid"]))
    assert not any(
        secret.encode() in (tmp_path / "team.sqlite").read_bytes() for secret in (link, browser)
    )
    for attempt in (
        lambda: team.invite(x, "y", []),
        lambda: team.revoke(x, "x"),
        lambda: team.renew(x, "x"),
        lambda: team.assign(x, "x", "other", added=True),
    ):
        with pytest.raises(NotAllowedError):
            attempt()
    for name in ("X", "User", "owner", ""):
        with pytest.raises(SemisupError, match="name"):
            team.invite(OWNER, name, [])

    second = team.join(team.renew(OWNER, "x"))
    assert (team.join(link), team.member(browser), team.member(second)) == (None, None, x)
    team.revoke(OWNER, "x")
    assert team.member(second) is None


def test_a_dispute_that_the_owner_skips_comes_again_after_the_others(library):
    workspace = library.open("tickets").workspace
    for document_id in (1, 2):
        Project(workspace, "x").label(document_id, "a")
        Project(workspace, "y").label(document_id, "b")
    shown = []
    for turn in range(3):
        shown.append((card := first_card(library, Mode.DISPUTES))["id"])
        send(library, card, str(turn), kind="skip")
    assert shown == [1, 2, 1]


@pytest.mark.parametrize(("mode", "names"), [(Mode.TEACH, "xy"), (Mode.MIXED, "xxyz")])
def test_the_last_texts_are_each_dealt_to_one_member(library, mode, names):
    members, decks, given = {name: seen_by(library, name) for name in names}, {}, []
    for turn in range(250):
        own = members[name := names[turn % len(names)]]
        if len(deck := decks.get(name, [])) < 20 or turn % 7 == 0:  # As a browser refills.
            holding = [card["text_key"] for card in deck[:1]]
            reply = desk_reply(own, "tickets", mode, ASKING | {"holding": holding})
            cards = [*deck[:1], *reply["documents"], *reply["checks"]]
            deck = decks[name] = [*{card["id"]: card for card in cards}.values()]
        if deck and turn >= len(names):
            given.append((card := deck.pop(0))["id"])
            send(own, card, str(turn))
        if len(set(given)) == 100:
            break
    assert sorted(given) == list(range(1, 101))


def test_a_vote_after_a_suggestion_is_no_agreement_even_if_the_first_was_undone(library):
    x, y = seen_by(library, "x"), seen_by(library, "y")
    project = Project(library.open("tickets").workspace)
    first, second = desk_reply(x, "tickets", Mode.TEACH, ASKING)["documents"][:2]
    send(x, first, "1")
    send(y, first, "2", suggested=True)
    send(y, first, "3", kind="undo", target="2")
    send(y, first, "4", kind="change")
    with pytest.raises(NoOverlapError):
        project.agreement()
    send(x, second, "5")
    send(y, second, "6")
    assert project.agreement().n == 1


@pytest.mark.parametrize("is_check", [False, True])
def test_an_owners_change_is_a_ruling_and_a_members_is_a_vote(library, is_check):
    x, project = seen_by(library, "x"), Project(library.open("tickets").workspace)
    reply = desk_reply(x, "tickets", Mode.MIXED, ASKING)
    card = reply["checks" if is_check else "documents"][0]
    send(x, card, "x's", check=is_check)
    send(library, card, "the owner's", check=is_check)
    for uid, (label, name) in enumerate([(1, "b"), (0, "a"), (1, "b")]):
        send(library, card, str(uid), kind="change", label=label)
        assert project.labels() == {card["id"]: name}
    send(x, card, "x's change", kind="change")
    assert project.labels() == {card["id"]: "b"}
    assert project.votes() == {card["id"]: {"x": "a", "user": "a"}}


def test_the_owner_sees_a_disputes_notes_and_what_a_member_only_noted(library):
    workspace = library.open("tickets").workspace
    for name, label in zip("xy", "ab", strict=True):
        Project(workspace, name).label(1, label)
    for document_id in (1, 2):
        Project(workspace, "x").note(document_id, "sarcasm?")
    assert first_card(library, Mode.DISPUTES)["notes"] == "x: sarcasm?"
    listed = newest_first(state := workspace.state().of("x"))
    assert listed[history_filters(state)["With a note"][listed]].tolist() == [0, 1]


def test_a_members_figures_all_count_texts(workspace):
    Project(workspace).add(["same"] * 3 + ["other"] * 2)
    for name in "xy":
        Project(workspace, name).label(1, "a")
    Commands(workspace, Member("x")).skip([4])
    assert contributions(workspace.state())[0] == Contribution("x", 1, 1, 1)


def test_an_owner_signs_out_their_other_browsers_and_their_link(tmp_path):
    team = Team(tmp_path)
    link = team.start()
    here, lost, member = team.join(link), team.join(link), team.join(team.invite(OWNER, "x", []))
    team.sign_out_elsewhere(here)
    assert (team.member(here), team.member(lost), team.join(link)) == (OWNER, None, None)
    assert team.member(member).name == "x"


@pytest.mark.parametrize("is_several", [False, True])
def test_a_batch_of_different_answers_is_not_named_after_its_first(library, is_several):
    project = Project(workspace := library.open("tickets").workspace)
    if is_several:
        project.allow_several_classes()
    project.label_many({1: "a", 2: "a"})
    project.label_many({3: "a", 4: "b", 5: "b"})
    assert [one.description for one in recent_changes(workspace, of_classes=False, n=2)[0]] == [
        "Labeled 3 documents with 2 different answers",
        "Labeled 2 documents “a”",
    ]


def test_a_batch_of_sets_says_no_to_the_classes_that_it_makes_later(library):
    (project := Project(workspace := library.open("tickets").workspace)).allow_several_classes()
    project.label_many({1: ["a"], 2: ["late"]})
    assert workspace.state().answer_names(0) == (["a"], [])
