"""The checks, notebooks and grader of the course."""
