"""The map of a corpus. The Map screen reads through these names."""

from semisup_core.labeling.bulk import queueable
from semisup_core.labeling.search import matching_rows, similar_rows
from semisup_core.labeling.typical import typical_of
from semisup_core.map.blends import Blends, blends_of, centroid_words, with_centroids, with_walk
from semisup_core.map.colouring import (
    Colouring,
    by_column,
    by_confidence,
    by_label,
    by_prediction,
    by_role,
    predicted_classes,
    uploaded_columns,
)
from semisup_core.map.layouts import Embedding, layout_job, newest_layout, snapshot_is_stale
from semisup_core.map.scene import (
    CHART_FILES,
    MAX_BACKGROUND_POINTS,
    MAX_POINTS,
    Mark,
    Scene,
    clipped,
    neighbour_marks,
)
from semisup_core.map.selection import lassoed_rows, predicted_counts
from semisup_core.map.standalone import map_page
from semisup_core.methods.sulu import MAX_NEIGHBOURS, SYNTHESIS_RATE
from semisup_core.methods.synthesis import SyntheticExample
from semisup_core.space.regions import distinctive_words
from semisup_core.store.log import NONE
