"""`python -m autograde`, for where the `autograde` command is not on the path."""

from autograde.cli import main

if __name__ == "__main__":
    main()
