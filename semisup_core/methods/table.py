"""The table of methods. A row here puts a method on every screen and in every command."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from semisup_core.errors import SemisupError

if TYPE_CHECKING:
    from semisup_core.methods.training import Predictor, Training


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    summary: str
    fitter: str
    """`module.function` in this package. Named, not imported, so that `--help` stays quick."""
    takes_hints: bool = False
    shares_a_fit: bool = False
    """Whether several classes are fitted together. Otherwise each is fitted as if alone."""
    multi_fitter: str | None = None
    """Like `fitter`, for several classes. Without one, `fitter` takes each against the rest."""

    def fit(self, training: "Training") -> "Predictor":
        from semisup_core.methods.training import fit_each

        own = self.multi_fitter if training.multi_label else self.fitter
        fit: Callable[[Training], Predictor] = resolve_name(f"{__package__}.{own or self.fitter}")
        return fit(training.with_exemplars()) if own else fit_each(fit, training)


METHODS = {
    method.name: method
    for method in (
        Method(
            "auto",
            "Auto",
            "Learns from all your data, and leans on whatever your labels show to be helping.",
            "auto.guesses.fit_auto_with_guesses",
            takes_hints=True,
            shares_a_fit=True,
            multi_fitter="auto.multi.fit_multi_auto",
        ),
        Method(
            "baseline",
            "Baseline",
            "Learns from your labels alone, by plain logistic regression.",
            "linear.fit_baseline",
            multi_fitter="linear.fit_multi_baseline",
        ),
        Method(
            "naive-bayes",
            "Naive Bayes",
            "Counts what the labeled examples of each class hold.",
            "em.fit_naive_bayes",
            multi_fitter="em.fit_multi_naive_bayes",
        ),
        Method(
            "em",
            "EM",
            "Learns from your unlabeled examples by guessing their classes and counting again.",
            "em.fit_em",
            multi_fitter="em.fit_multi_em",
        ),
        Method(
            "lsi",
            "LSI",
            "Asks the nearest labeled examples, in a space made of those alone.",
            "neighbors.fit_lsi",
            multi_fitter="neighbors.fit_multi_lsi",
        ),
        Method(
            "lsi-bg",
            "LSI with background",
            "Asks the nearest labeled examples, in a space made of all your data.",
            "neighbors.fit_lsi_background",
        ),
        Method(
            "network",
            "Network",
            "A small neural network, trained on the labeled examples.",
            "sulu.fit_network",
            multi_fitter="sulu.fit_multi_network",
        ),
        Method(
            "sulu",
            "SULU",
            "The same network, also trained on blends of labeled examples and their neighbours.",
            "sulu.fit_sulu",
            multi_fitter="sulu.fit_multi_sulu",
        ),
    )
}


GUESSES = Method(
    "guesses", "Guesses", "Another model's answers. A missing one counts as wrong.", ""
)
"""Compare scores them beside the methods, though nothing is fitted."""


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise SemisupError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name]
