"""How long a save takes when a team labels at once, beside one person alone.

    python -m benchmarks.speed.team DATA

Each member is a thread that sends what the desk sends, to a real server.
"""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd

from benchmarks.datasets import data_parser, load
from benchmarks.driving import LOOPBACK, TeamServer
from semisup_core.inputs import table_of
from semisup_core.project.commands import Commands
from semisup_core.project.library import Library
from semisup_core.store.events import Kind, Source
from semisup_core.store.members import OWNER
from semisup_core.store.team import Team

ROWS, MEMBERS, SECONDS, WARM_UP = 20_000, 20, 40, 10
REFILL_SECONDS = 4


class Desk:
    """Labels once a second and refills every four, as a page does."""

    def __init__(
        self, port: int, cookie: str, name: str, project_uid: str, truth: list[str]
    ) -> None:
        self.port, self.cookie, self.truth = port, cookie, truth
        self.about = {"project": "team", "project_uid": project_uid, "by": name}
        self.cards: list[dict[str, Any]] = []
        self.sent: list[int] = []
        self.has_text: list[int] = []

    def post(self, route: str, message: dict[str, Any]) -> Any:
        connection = HTTPConnection(LOOPBACK, self.port)
        headers = {"Content-Type": "application/json", "Cookie": self.cookie}
        connection.request("POST", f"/desk/{route}", json.dumps(message), headers)
        return json.load(connection.getresponse())

    def refill(self) -> None:
        holding = [card["text_key"] for card in self.cards[:1]]
        asking = {"mode": "mixed", "tab": "tab", "holding": holding, "has_text": self.has_text}
        reply = self.post("refill", self.about | asking)
        cards = reply["documents"]
        for place, check in enumerate(reply["checks"]):
            cards.insert(5 * place + (4 - len(self.sent)) % 5, check)
        self.has_text = [card["id"] for card in cards]
        self.cards = cards

    def label(self) -> float:
        card = next(card for card in self.cards if card["id"] not in self.sent)
        self.sent.append(card["id"])
        action = {"uid": uuid4().hex, "kind": "label", "label": self.truth[card["id"] - 1]}
        action |= {"document": card["id"], "text_key": card["text_key"]}
        action |= {"check": card["purpose"] == "check", **self.about}
        start = time.perf_counter()
        assert self.post("outbox", {"actions": [action]})["done"] == [action["uid"]]
        return time.perf_counter() - start


def every(seconds: float, act: Any, seed: int) -> list[Any]:
    """Return what `act` gave at each tick after the warm-up."""
    start, results = time.monotonic() + Random(seed).uniform(0, seconds), []
    for tick in np.arange(0, WARM_UP + SECONDS, seconds):
        time.sleep(max(start + tick - time.monotonic(), 0))
        results += [act()][: int(tick >= WARM_UP)]
    return results


def session(texts: list[str], truth: list[str], n_members: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        library = Library(Path(folder, "projects"))
        workspace = library.open(library.create("team")).workspace
        Commands(workspace).add(
            table_of("pool", texts, truth[:100] + [None] * (len(texts) - 100)), "labeled"
        )
        for name in set(truth) - set(truth[:100]):
            Commands(workspace).add_class(name)
        workspace.space(workspace.state().corpus)
        with TeamServer(library.folder) as server, ThreadPoolExecutor(2 * n_members) as threads:
            team, uid, desks = Team(library.folder), workspace.store.uid, []
            for name in (f"member {number}" for number in range(n_members)):
                cookie = f"{team.cookie}={team.join(team.invite(OWNER, name, [uid]))}"
                desks.append(Desk(server.port, cookie, name, uid, truth))
                desks[-1].refill()
            refills = [
                threads.submit(every, REFILL_SECONDS, d.refill, -n) for n, d in enumerate(desks, 1)
            ]
            saves = [threads.submit(every, 1, desk.label, 100 + n) for n, desk in enumerate(desks)]
            times = np.concatenate([save.result() for save in saves])
            _ = [refill.result() for refill in refills]
        log = workspace.state().log
        labels = log.events[log.where(Kind.LABEL)]
        labels = labels[labels["source"] != Source.IMPORTED]
        stored = sorted((log.annotators[one["annotator"]], int(one["document"])) for one in labels)
        assert stored == sorted((desk.about["by"], one) for desk in desks for one in desk.sent)
        median, high = 1000 * np.percentile(times, [50, 95])
        twice = len(stored) - len({document for _, document in stored})
        return {
            "members": n_members,
            "labels": len(stored),
            "twice": twice,
            "median ms": round(median),
            "95% ms": round(high),
        }


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    parts = [
        load(data, name, part) for name in ("stackoverflow", "ag_news") for part in ("pool", "test")
    ]
    pool = pd.concat(parts).drop_duplicates("text")
    for n_members in (1, MEMBERS):
        print(session(pool["text"].tolist()[:ROWS], pool["label"].tolist()[:ROWS], n_members))


if __name__ == "__main__":
    main()
