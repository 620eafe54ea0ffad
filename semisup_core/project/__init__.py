"""Projects, and the commands that change them. Every screen may use these names."""

from semisup_core.assessment.groups import Groups, groups_by, side_columns
from semisup_core.assessment.groups import side_columns as guess_columns
from semisup_core.errors import TooFewLabelsError
from semisup_core.files.dates import AmbiguousDatesError
from semisup_core.labeling.asking import Endpoint, Request
from semisup_core.labeling.filters import NO_FILTER, Filter
from semisup_core.labeling.overlap import Overlap
from semisup_core.labeling.queue import Mode
from semisup_core.methods.table import METHODS, Method
from semisup_core.models.fit import Fit
from semisup_core.project.annotator import SimulatedAnnotator
from semisup_core.project.backup import restore_backup, write_backup
from semisup_core.project.commands import Commands, Tick
from semisup_core.project.delivery import receipt_for
from semisup_core.project.desk import class_choices, desk_reply
from semisup_core.project.guessing import RUNNING, Guessing
from semisup_core.project.library import Library, library_at
from semisup_core.project.members import OWNER, Member
from semisup_core.project.play import n_simulated, sample_annotator, take_turn
from semisup_core.project.samples import SAMPLES, Sample
from semisup_core.project.team import Team
from semisup_core.runtime.background import Status
from semisup_core.runtime.jobs import Job
from semisup_core.runtime.live import Live
from semisup_core.runtime.space_job import SpaceJob
from semisup_core.runtime.workspace import WITHOUT_ENCODER, Workspace
from semisup_core.store.classes import Class
from semisup_core.store.log import shown_name
from semisup_core.store.notes import notes_by_row
from semisup_core.store.state import NONE_APPLIES, State
