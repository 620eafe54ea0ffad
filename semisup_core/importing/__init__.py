"""Bringing files into a project. The Data screen reads through these names."""

from semisup_core.files.reading import outline
from semisup_core.files.table import SEPARATORS, TEXT_UNITS, Layout, ReadOptions, Row, Table, Upload
from semisup_core.importing.inputs import project_inputs, reading_for
from semisup_core.importing.language import language_advice
from semisup_core.importing.planning import needs_several_classes, preview_import
from semisup_core.importing.remembering import read_remembering
from semisup_core.importing.removal import loss_from_removing
from semisup_core.space.encoders import catalogue as encoders
from semisup_core.space.languages import LANGUAGES
from semisup_core.store.corpus import Role
from semisup_core.store.imported import Import, Report
