"""`python -m autograde`: in a student's zip, or where the command is not on the path."""

from autograde.handout import IS_STUDENTS_COPY

if IS_STUDENTS_COPY:
    from autograde.handout.command import main
else:
    from autograde.cli import main

if __name__ == "__main__":
    main()
