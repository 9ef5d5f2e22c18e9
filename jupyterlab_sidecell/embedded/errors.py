from ..handler import RequestError


class EmbeddedError(RequestError):
    """Why the embedded model cannot be had, in words for the user."""

    def __init__(self, message: str) -> None:
        super().__init__(409, message)
