"""Every setting of `auto` that was tuned. One set serves all corpora.

Each view's prior weight is in `space/priors.py`. The calibrations' coefficients were fitted and not
tuned, and stand beside their regressions.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # Weak labels
    bulk_weight: float = 0.25
    """The most that a bulk label weighs. More learns faster from a lasso, and from its mistakes."""
    hint_weight: float = 0.5
    """What a hint weighs. More helps the first labels, and lets a misleading name outvote them."""

    # The ridge
    exact_up_to: int = 2_000
    """The most rows that are solved exactly, which gives leave-one-out scores in cubic time."""
    ridge_folds: int = 5
    """The folds for held-out scores past `exact_up_to`. Each costs a solve."""
    tolerance: float = 0.02
    """Where conjugate gradients stop. Less is nearer to the exact fit, and slower."""
    intercept_variance: float = 1.0
    """The intercept's prior variance. More lets a class gain from merely having more labels."""

    # The views' weights
    prior_noise: float = 0.3
    """The ridge penalty before any label. More forgives wrong labels, and blurs right ones."""
    prior_sharpness: float = 7.0
    """Log odds for each unit of score, before any label. More lets a few errors rule the loss."""
    weights_prior_width: float = 1.0
    """The prior's width in log weights. A wider one follows the labels sooner, and their luck."""
    weights_max_rows: int = 300
    """The training rows that the weights are chosen on. More are steadier, and take cubic time."""
    weights_steps: int = 8
    """The optimiser's steps. More come nearer to the best weights, at a matrix inverse each."""

    # Class sizes
    size_sharpness: float = 1.5
    """How sharp the summed probabilities are. More shows uneven sizes better, and errors too."""
    label_bias: float = 0.4
    """A class with twice the labels is taken to be predicted 2 ** this times too often. Too little
    mistakes a much-labeled class for a large one, and too much does the reverse."""
    size_noise: float = 0.4
    """The error in a log size at one label. More keeps sizes even for longer, rightly or not."""
    prior_unevenness: float = 0.1
    """The least spread of log sizes that is allowed for. More suits skewed corpora, less even
    ones."""
    size_stretch: float = 1.8
    """Undoes how soft predictions understate differences in log size, and magnifies their error."""
    most_boost: float = 0.4
    """The most log odds added to a rare class. More finds more of it, and costs accuracy."""
    max_boosted: int = 3_000
    half_boosted: int = 100
    """The texts that boosts are worked out on at most, and the few at which they count for half."""

    # Self-training
    centroid_shares: tuple[float, ...] = (0.25, 1.0)
    """The centroids' weight beside naive Bayes, without an encoder and with one. More favours broad
    subjects over single words. Without an encoder, positions mostly repeat what the words say."""
    whitening_floor: float = 0.004
    """Added to each axis's variance. Less brings out the fine axes, and their noise with them."""
    pseudo_label_sharpness: float = 2.5
    """How sharp the pseudo-labels are. More separates classes sooner, and locks in errors."""
    alignment: float = 0.9
    """How firmly pseudo-labels keep to the class sizes: from 0, where one class may take over, to
    1, where a wrong estimate of its size is enforced."""
    pseudocount: float = 0.05
    """Naive Bayes's smoothing. More distrusts rare words, which are often the best evidence."""
    label_weight: float = 8.0
    """The most pseudo-labels that a label counts for. More resists drift, and learns less."""
    labels_share: float = 0.5
    """Beside background, the labels together count for at most this share of the other texts, and
    at least one each. Otherwise many labels would drown it out, and more of them would cost
    accuracy."""
    much_background: float = 0.05
    """The background's share of the other texts from which `labels_share` holds in full."""
    max_unlabeled: int = 10_000
    """The rows that self-training reads. More reach rarer words, and slow every refit."""
    rounds: int = 7
    """Rounds of self-training. More carry the labels further, and give errors time to grow."""
    prior_blend: tuple[float, ...] = (0.25, 0.9, 0.3)
    """Log odds for each unit of spread in the ridge's scores and in the self-trained ones, before
    cross-validation. The first serves classes that cut across topics, and the second topics. The
    third is for the log class sizes, on which a model that has learned little should fall back."""
    ample_labels: int = 15_000
    """The labels from which one fold is no more than a fiftieth of them."""
    cv_folds: int = 3
    """The blend's folds. More hide fewer labels at a time, and each costs a self-training."""
    cv_labels: int = 300
    cv_unlabeled: int = 1_500
    cv_rounds: int = 3
    """The size of one fold's fit. A larger one is more like the real fit, and slower."""
    half_trusted_checks: int = 50
    """The checks at which they count for half beside the calibration's formula."""
    chosen_label_worth: float = 0.3
    """What another label counts for in the blend beside ample checks. It was chosen as hard."""
    blend_prior_width: float = 0.8
    """The prior's width in log multipliers. A wider one follows the labels and their luck."""

    # A small corpus, where little shows which words go together
    small_label_weight: float = 4.0
    """`label_weight` there. More would drown out the few unlabeled texts."""
    small_sharpness: float = 1.5
    """`pseudo_label_sharpness` without an encoder. A text's rare words repeat its last guess."""
    small_without_views: tuple[str, ...] = ("neighbours",)
    """Without an encoder, the landmarks are mostly chance, and few labels can't show that."""

    # Rows without words
    numeric_blend: tuple[float, ...] = (1.5, 0.2, 0.3)
    """`prior_blend` for rows of numbers, whose kernels have learned from the unlabeled rows."""
    mixture_blend: float = 0.8
    """The same for EM's scores. More suits classes that are Gaussian, and less curved ones."""
    wordless_prior_width: float = 2.0
    """`blend_prior_width` there. Which learner is best differs far more than among texts."""
    wordless_label_weight: float = 1.0
    """`label_weight` there. Every row has every column, so a label has no rare word to keep."""
    max_mixture_numbers: int = 300
    """The numbers in a row up to which EM is tried. Its covariance takes cubic time in them."""

    # Another model's guesses
    max_guesses_weighed: int = 10_000
    max_guesses_taught: int = 1_800
    """The guessed texts that the matrix is estimated on, and that become weak labels."""
    corpus_worth: int = 30
    """The labels of each class that all the unlabeled texts count for. `auto` errs on them too."""
    guesser_prior_labels: int = 4
    """The labels of each class that the guesser's accuracy over all classes counts for."""
    guess_rounds: int = 10
    chance_errors: int = 4
    """Standard errors by which guesses must agree with `auto` beyond chance to be used at all."""

    # Several classes for a text
    multi_noise: float = 0.3
    """The ridge penalty. More forgives wrong labels, and blurs right ones."""
    multi_intercept_variance: float = 0.2
    """The intercept's prior variance. More learns a common class sooner, and spreads a new one,
    which few texts are known to lack, over the whole corpus."""
    max_scored: int = 10_000
    """The examples that the cuts are chosen on. More see more of a rare class, and slow each
    refit."""
    hint_target: float = 2.0
    """A hint's score for its class, where a label has 1: a hint is all about the class, and a text
    only partly. More finds rare classes by their names, and lets a misleading name do more harm."""
    multi_sharpness: float = 10.0
    """Log odds for each unit of score. Less lowers the cuts of the classes that score low."""
    even_odds: float = 0.4
    """The score at which a class is as likely as not. It is under a half because a ridge shrinks
    its scores. Less finds more of each class, with more false alarms."""
    least_cut_probability: float = 0.15
    """The lowest cut. Less finds more of a hardly learned class, and may flood the corpus."""
    bulk_prior_share: float = 0.1
    bulk_prior_labels: int = 10
    """A class's share of the corpus before any typed label, and the labels that this guess counts
    for. A larger share lets a class known only from a lasso reach further beyond it, rightly or
    not."""
    average_text_weight: float = 30.0
    """The labels that the average text counts for. Less lets a lasso raise the score of every text,
    and more slows the solver."""
    bulk_slack: float = 1.3
    """How many times its share a class may be predicted. More forgives a low estimate, and a
    lasso's false alarms with it."""

    # For the ablation
    without_views: tuple[str, ...] = ()
    """Views that the ridge does without."""
    uncounted_views: tuple[str, ...] = ()
    """Views that naive Bayes does without."""
    blend_scales: tuple[float, ...] = (1.0, 1.0, 1.0)
    """What the three multipliers of the blend are scaled by, once they are chosen."""


DEFAULTS = Parameters()
