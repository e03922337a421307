"""Short views of a download or an export, for comparing with what is expected."""

from autograde.lms import Mark


def contents(download):
    return {
        student.id: {file.name: file.path.read_bytes() for file in hand_in.files}
        for hand_in in download.hand_ins
        for student in hand_in.students
    }


def attempts(download):
    """The time and the files of each hand-in, in order."""
    return [
        (hand_in.submitted, {file.name: file.path.read_bytes() for file in hand_in.files})
        for hand_in in download.hand_ins
    ]


def notes(download):
    return {h.students[0].id: " ".join(h.notes) for h in download.hand_ins if h.notes}


def said(exported, student=""):
    return " ".join(p.message for p in exported.problems if p.student == student)


def marks_of(download, **fields):
    """Mark each hand-in with the number that its newest file holds."""
    return [
        Mark(student, hand_in.origin, float(hand_in.files[-1].path.read_bytes()), **fields)
        for hand_in in download.hand_ins
        for student in hand_in.students
    ]
