"""What runs in the student's process, and in the warm interpreter from which that is forked.

Nothing here may import `solutions`, `autograde.lessons` or `autograde.lab`: student code gets
those from `imports`.
"""
