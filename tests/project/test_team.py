"""What each role may do, and how the work is shared out."""

from collections import Counter

import pytest

from semisup_core import Project
from semisup_core.errors import SemisupError
from semisup_core.inputs import table_of
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.changes import recent_changes
from semisup_core.labeling.overlap import Overlap
from semisup_core.labeling.queue import Mode
from semisup_core.project.commands import Commands
from semisup_core.project.delivery import deliver_to_projects
from semisup_core.project.desk import desk_reply
from semisup_core.project.library import Library
from semisup_core.project.members import OWNER, Member, NotAllowedError
from semisup_core.project.team import Team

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
        "label_beside_prediction": (1, "a", 0),
        "label_in_bulk": (plan_bulk(state, [1]), "a"),
        "send_to_queue": ([1],),
        "simulate": (state, {1: "a"}),
        "undo_simulated": (),
        "draw_checks": (1,),
        "release_checks": (0,),
        "add_class": ("c",),
        "describe_class": ("a", "words"),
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
    for uid, action in enumerate(
        [{"label": "c"}, {"ruling": True}, {"kind": "undo", "target": "x's"}]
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
        for card in (
            reply["overlap"] + reply["documents"]
            if turn % 2
            else reply["documents"] + reply["overlap"]
        )[:1]:
            send(own, card, str(turn), label=turn % 3 % 2)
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
