"""Fitting a method to a project, whether its documents have one class or several."""

from dataclasses import replace

from semisup_core.arrays import Ints
from semisup_core.methods.multi_label import MultiTraining
from semisup_core.methods.table import Method
from semisup_core.methods.training import Training
from semisup_core.models.fit import Fit, make_training, teaching_positions, training_key
from semisup_core.models.multi_fit import MultiFit, make_multi_training
from semisup_core.space.space import Space
from semisup_core.store.classes import Class
from semisup_core.store.state import OneClass, State

AnyFit = Fit | MultiFit


def training_for(
    method: Method, state: State, space: Space, positions: Ints | None = None
) -> tuple[Training | MultiTraining, list[Class]]:
    """Return the training set of the labels at `positions`, by default all, and its classes."""
    positions = teaching_positions(state) if positions is None else positions
    make = make_multi_training if state.multi_label else make_training
    return make(method, state, space, positions)


def fit_training(
    method: Method, state: State, training: Training | MultiTraining, classes: list[Class]
) -> AnyFit:
    if isinstance(training, MultiTraining):
        return MultiFit(method, state, training, classes, method.fit_multi(training))
    return Fit(method, state, training, classes, method.fit(training))


def fit_method(method: Method, state: State, space: Space, earlier: AnyFit | None = None) -> AnyFit:
    """Fit to all the labels. `earlier` is reused if it had the same."""
    training, classes = training_for(method, state, space)
    if (
        earlier
        and earlier.training.space is space
        and training_key(earlier.training) == training_key(training)
    ):
        return replace(earlier, state=state, classes=classes)
    return fit_training(method, state, training, classes)


def fit_one_class(method: Method, question: OneClass, space: Space) -> Fit:
    """Fit one class of a several-class project alone, as a method without a shared fit does."""
    whole = question.whole
    training, classes = make_multi_training(method, whole, space, teaching_positions(whole))
    columns = [at for at, entry in enumerate(classes) if entry.id == question.class_id]
    training = replace(training, ticks=training.ticks[:, columns])
    classes = [classes[column] for column in columns]
    return MultiFit(method, whole, training, classes, method.fit_multi(training)).about(question)
