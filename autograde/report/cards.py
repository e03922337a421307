"""An item's card, once people have had their say."""

from dataclasses import replace

from autograde.judge import card
from autograde.judge.scoring.verdict import NOT_ASKED
from autograde.report.standing import Score, Standing


def item_card(item: Score) -> str:
    notes = []
    if item.manual is not None and item.auto is not None and item.manual != item.auto:
        notes.append(f"Staff changed this mark from {item.auto:g} to {item.manual:g}.")
    if item.excused and item.manual is None:
        notes.append(NOT_ASKED)
    if item.extra:
        notes.append(f"This includes {item.extra:g} of extra credit.")
    if item.comment:
        notes.append(f"From your marker: {item.comment}")
    if item.verdict and item.score is not None:
        verdict = replace(item.verdict, score=item.score, max_score=item.maximum)
        return card.html(verdict, " ".join(notes), final=True)
    if item.written:
        notes = (
            notes
            if item.answer or item.score is None or item.excused
            else ["No answer was found.", *notes]
        )
    mark = "not marked yet" if item.score is None else card.points(item.score, item.maximum)
    full = item.score is not None and item.score >= item.maximum
    tint = (
        card.GREEN if full else card.AMBER if item.answer and item.score is not None else card.GREY
    )
    return card.box(tint, item.title, "".join(map(card.paragraph, notes)), mark)


def headline(standing: Standing) -> list[str]:
    """The total, then whatever explains it."""
    s = standing
    if s.total is None:
        lines = [
            f"{s.provisional:g} of {s.maximum:g} so far",
            "Staff have yet to settle this mark.",
        ]
    else:
        lines = [f"{s.total:g} of {s.maximum:g}"]
    if s.penalty:
        days = f"{s.days_late} day{'' if s.days_late == 1 else 's'}"
        cause = f"{days} late at {s.daily_penalty:g}% a day"
        lines.append(f"This is after a penalty of {s.penalty:g}, for {cause}.")
    for each in s.adjustments:
        lines.append(
            f"Staff adjusted {each.item or 'the total'} by {each.points:+g}: {each.reason}"
        )
    lines += [f"This is {s.attempt}."] * bool(s.attempt)
    return lines + ["This is your group's work."] * (len(s.group) > 1)
