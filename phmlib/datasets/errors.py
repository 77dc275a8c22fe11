"""How the reader of a file of lives stops."""


class ReadError(ValueError):
    """A question about the file, or a fault in it. The library's traceback would only bury the message."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return ["The file has not been read.", str(self)]
