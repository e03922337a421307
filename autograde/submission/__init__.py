"""From a file as it really arrives to its lesson and its answers. Nothing is run."""
