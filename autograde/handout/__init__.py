"""`check` and pytest in a student's zip, which has neither the grader nor the references."""

from pathlib import Path

BLANKS = Path(__file__).with_name("blanks.json")  # the assignment's notebooks, as handed out
IS_STUDENTS_COPY = BLANKS.is_file()
