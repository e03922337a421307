"""The probes of lesson 08."""

from autograde.judge import Draw, Lesson, Probes, probe

lesson = Lesson("08_dropout")


@lesson.exercise(points=1)
def dropout_mask(draw: Draw) -> Probes:
    yield probe("draft", (2, 3), 0.3, draw.seed())


@lesson.exercise(points=1)
def dropout(draw: Draw) -> Probes:
    yield probe("draft", draw.values(2, 3), draw.values(2, 3))


@lesson.exercise(points=1, tag="backward", returns="dx")
def dropout_backward(draw: Draw) -> Probes:
    yield probe("draft", draw.values(2, 3), draw.values(2, 3))


@lesson.exercise(points=1)
def dropout_eval(draw: Draw) -> Probes:
    yield probe("draft", draw.values(2, 3), 0.3)


@lesson.exercise(points=1)
def inverted_dropout(draw: Draw) -> Probes:
    yield probe("draft", draw.values(2, 3), draw.values(2, 3), 0.3)
