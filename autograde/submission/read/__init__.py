"""A file's cells, whatever it was saved as."""
