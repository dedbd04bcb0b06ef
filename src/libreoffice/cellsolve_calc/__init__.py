"""The LibreOffice extension: it gives a copy of the document to the cellsolve program.

LibreOffice's objects have no types that Python can see, and are annotated as Any.
"""


class Refusal(Exception):
    """Why something can't be done, in words for the user."""
