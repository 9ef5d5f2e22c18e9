"""What an administrator can set."""

from traitlets import Bool, Float, Int, List, Unicode

from ..admin.strict import StrictConfigurable
from ..translation import gettext
from .errors import EmbeddedError


class EmbeddedModel(StrictConfigurable):
    enabled = Bool(True, help="Whether users may download and run a model.").tag(config=True)

    server_command = List(
        Unicode(),
        help="llama-server and any options for it. By default it is found on PATH, or downloaded.",
    ).tag(config=True)

    context_window = Int(16384, min=1024, help="The model's window, in tokens.").tag(config=True)

    idle_seconds = Float(900, min=0, help="How long an unused model stays loaded.").tag(config=True)

    def check_enabled(self) -> None:
        if not self.enabled:
            raise EmbeddedError(
                gettext("The embedded model is switched off on this server. Choose another model.")
            )
