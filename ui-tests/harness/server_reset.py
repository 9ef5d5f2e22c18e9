"""A route that ends whatever the last test left running.

Jupyter's own routes cannot: a page that closes may leave a kernel half started, which they miss
or fail on.
"""

import asyncio
import contextlib

from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado.web import HTTPError, authenticated


class RunningHandler(APIHandler):
    def initialize(self, starts):
        self.starts = starts

    @authenticated
    async def delete(self):
        await asyncio.gather(*self.starts, return_exceptions=True)
        for kernel_id in self.kernel_manager.list_kernel_ids():
            # It may be ending already.
            with contextlib.suppress(KeyError, HTTPError):
                await self.kernel_manager.shutdown_kernel(kernel_id, now=True)
        # Listing drops the sessions whose kernel has gone.
        await self.session_manager.list_sessions()
        await self.settings["terminal_manager"].terminate_all()
        if keeper := self.settings.get("sidecell_runs"):
            keeper._runs.clear()
        self.set_status(204)


def _load_jupyter_server_extension(app):
    starts = set()
    start_kernel = app.kernel_manager.start_kernel

    def start_and_remember(**options):
        start = asyncio.ensure_future(start_kernel(**options))
        starts.add(start)
        start.add_done_callback(starts.discard)
        return start

    app.kernel_manager.start_kernel = start_and_remember
    route = url_path_join(app.base_url, "test/running")
    app.web_app.add_handlers(".*", [(route, RunningHandler, {"starts": starts})])


def _jupyter_server_extension_points():
    return [{"module": __name__}]
