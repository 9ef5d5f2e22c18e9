"""The script that the command starts its private server with. Its argument is the root folder."""

import gc
import sys

if __name__ == "__main__":
    # jsonschema would import this if it is there, which takes longer than all the rest of a start.
    # It checks the format "iri", which neither notebooks nor Jupyter's events use.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    # Modules are never garbage, and looking through them slows the start and the exit down.
    gc.disable()

    import jupyterlab_sidecell.extension  # noqa: F401
    from jupyterlab_sidecell.cli.private_server import serve

    gc.freeze()
    gc.enable()
    serve(sys.argv[1])
