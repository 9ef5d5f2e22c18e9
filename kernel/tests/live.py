"""Real kernels, for the tests and the benchmark."""

import json
import os
from pathlib import Path

from jupyter_client.manager import start_new_kernel
from jupyterlab_sidecell.secrecy import secret_name

HELPERS = Path(__file__).parents[1]
QUIETLY = {"silent": True, "store_history": False, "allow_stdin": False, "stop_on_error": False}


class LiveKernel:
    """A real kernel, asked for helpers the way `src/kernel-client/helper-transports.ts` asks."""

    def __init__(self, name, folder, preexec_fn=None, **env):
        env = {**os.environ, "IPYTHONDIR": str(folder / ".ipython"), **env}
        self.manager, self.client = start_new_kernel(
            kernel_name=name, cwd=folder, env=env, preexec_fn=preexec_fn
        )
        self.requests = 0
        self.published = []

    def execute(self, code, **options):
        self.published = []
        options.setdefault("allow_stdin", False)
        return self.client.execute_interactive(
            code, timeout=120, output_hook=self.published.append, **options
        )["content"]

    def run(self, code):
        """Runs a cell that must succeed, and returns what it printed."""
        reply = self.execute(code)
        assert reply["status"] == "ok", reply
        return "".join(m["content"]["text"] for m in self.published if m["msg_type"] == "stream")

    def call(self, helper, **args):
        reply = self.ask(helper, **args)
        assert reply["status"] == "ok", reply
        return reply["value"]

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)


class PythonKernel(LiveKernel):
    def __init__(self, folder, **options):
        super().__init__("python3", folder, **options)
        self.version = "test"
        files = (path.relative_to(HELPERS) for path in HELPERS.rglob("*.py"))
        self.sources = {
            file.as_posix(): (HELPERS / file).read_text("utf-8")
            for file in files
            if file.parts[0] != "tests"
        }
        self.loader = self.sources.pop("loader.py")

    def ask(self, helper, **args):
        request = {"version": self.version, "helper": helper, "args": args}
        reply = self.send(request)
        if reply["status"] == "not-installed":
            return self.send({**request, "sources": self.sources})
        return reply

    def send(self, request):
        self.requests += 1
        load = f"__import__('builtins').exec({self.loader!r}, scope)"
        answer = f"(lambda scope: {load} or scope['answer']({json.dumps(request)!r}))({{}})"
        reply = self.execute("", user_expressions={"answer": answer}, **QUIETLY)
        return json.loads(reply["user_expressions"]["answer"]["data"]["text/plain"])


class RKernel(LiveKernel):
    def ask(self, helper, **args):
        paths = [Path(secret_name.__file__), *HELPERS.glob("*.R")]
        loader = "\n".join(path.read_text("ascii") for path in paths)
        request = json.dumps(json.dumps({"helper": helper, "args": args}))
        scope = "base::new.env(parent = base::baseenv())"
        reply = self.execute(
            f"base::local({{\n{loader}\nanswer({request})\n}}, {scope})", **QUIETLY
        )
        assert reply["status"] == "ok"
        [shown] = (m["content"] for m in self.published if m["msg_type"] == "display_data")
        return json.loads(shown["data"]["application/vnd.sidecell.reply"])
