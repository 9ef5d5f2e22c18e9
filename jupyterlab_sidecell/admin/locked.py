from ..handler import RequestError


class Locked(RequestError):
    """A refusal by the administrator's configuration, which signing in again would not lift."""

    def __init__(self, message: str) -> None:
        super().__init__(403, message)

    def for_page(self) -> dict[str, object]:
        return super().for_page() | {"locked": True}
