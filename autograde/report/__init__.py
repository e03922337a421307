"""What people read after grading: the feedback page and the class page."""
