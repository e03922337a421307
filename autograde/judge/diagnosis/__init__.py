"""From a wrong result to what the student is told."""
