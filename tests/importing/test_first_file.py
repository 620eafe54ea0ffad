from dataclasses import replace

import pytest

from semisup_core.files.reading import read_table
from semisup_core.importing.suitability import suited_settings
from semisup_core.inputs import table_of
from semisup_core.locations import APP_FOLDER
from semisup_core.space.encoders import catalogue

ENGLISH = [f"The parcel with my order {n} is late, and I want to know why" for n in range(30)]
GERMAN = [f"Das Paket mit meiner Bestellung {n} ist leider nicht angekommen" for n in range(30)]


@pytest.mark.parametrize(
    ("texts", "before", "has_torch", "after"),
    [
        (ENGLISH, ("english", "minilm"), True, ("english", "minilm")),
        (GERMAN, ("english", "minilm"), True, ("german", "multilingual")),
        (GERMAN, ("english", "minilm"), False, ("german", None)),
        (GERMAN, ("english", None), True, ("german", None)),
        (GERMAN, ("dutch", "best"), True, ("dutch", "best")),
        (["Paket"], ("english", "minilm"), True, ("english", "minilm")),
    ],
)
def test_the_first_file_settles_what_the_user_has_not(
    workspace, monkeypatch, texts, before, has_torch, after
):
    monkeypatch.setattr(catalogue, "is_installed", lambda extra: has_torch or extra == "encoder")
    settings = replace(workspace.settings(), language=before[0], encoder=before[1])
    suited = suited_settings(settings, table_of("first", texts))
    assert (suited.language, suited.encoder) == after


def test_rows_of_numbers_need_no_encoder(workspace):
    beats = read_table(APP_FOLDER / "sample_data" / "heartbeats" / "labeled.csv")
    assert suited_settings(replace(workspace.settings(), encoder="minilm"), beats).encoder is None
