"""JupyterLab as `autograde lab` starts it.

`config/` is put on Jupyter's search path for that server alone, so no file of the user's changes.
It switches on `extension`, and switches off nbgrader's menus and the question about news.
"""
