"""What the screen and the command both say in words."""

from semisup_core.explanation.bridges import Link
from semisup_core.explanation.contributions import Contributions
from semisup_core.explanation.examples import Example, Measure

MEASURES: dict[Measure, str] = {
    "log odds": "What each adds to the log odds of the answer against the runner-up.",
    "vote": "Each one's share of the vote.",
    "likeness": "The labeled texts of the two classes that are most like this one.",
    "retraining": "The points of the lead that are lost by training again without each label.",
}


def signed(number: float, digits: int = 2) -> str:
    """Return a number with a plus or a true minus sign, or with none if it rounds to zero."""
    rounded = round(number, digits)
    return f"{rounded:+.{digits}f}".replace("-", "−") if rounded else f"{0:.{digits}f}"


def points(difference: float) -> str:
    """Return a difference of probabilities in percentage points."""
    return signed(100 * difference, 1)


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def evidence(link: Link) -> str:
    """Return a sentence on why the space holds a link's two words close."""
    pair = link.cooccurrence
    if pair is None:
        return f"Both texts have “{link.query.word}”, so this link needs no bridge."
    both = f"“{link.query.word}” and “{link.neighbour.word}”"
    if not pair.n_texts or pair.n_texts <= pair.by_chance:
        seldom = f"{both} {'meet no more than by chance' if pair.n_texts else 'never meet'}"
        if pair.via:
            return f"{seldom}, but each goes with “{pair.via}”."
        return f"{seldom}. They lie close only through the words around them: a thin link."
    if pair.n_texts == 1:
        return f"{both} meet in just one text, so this is a thin link."
    chance = f"about {pair.by_chance:,.0f}" if pair.by_chance >= 1 else "less than 1"
    meet = f"{both} meet in {pair.n_texts:,} texts, where chance would give {chance}"
    return f"{meet}: a thin link." if pair.is_thin else f"{meet}."


def encoder_note(contributions: Contributions) -> str | None:
    if contributions.encoder is None:
        return None
    return (
        f"Of the {points(contributions.lead - contributions.start)} points that the words bring, "
        f"{points(contributions.encoder)} come through the pretrained encoder, which learned what "
        "words mean from other text than yours."
    )


def weight(example: Example, measure: Measure) -> str:
    """Return an example's part, in the unit that `MEASURES` names."""
    if measure == "log odds":
        return signed(example.part)
    if measure == "retraining":
        return points(example.part)
    return percent(abs(example.part)) if measure == "vote" else ""
