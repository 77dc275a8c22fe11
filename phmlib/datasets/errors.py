"""How the reader of a file of lives stops."""

from textwrap import wrap


class ReadError(ValueError):
    """A question about the file, or a fault in it. The library's traceback would only bury the message."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback. JupyterLab would break a long one mid-word."""
        return ["The file has not been read.", *wrap(str(self), 100, break_on_hyphens=False)]
