"""An offline documentation oracle for Python. The API is `stdlore.api.Library`."""

__version__ = "0.1.0"
