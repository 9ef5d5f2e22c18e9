import sys
import types

import pytest


@pytest.fixture
def namespace(monkeypatch):
    """Stands in for the user's namespace: helpers see what a test puts into this dict."""
    main = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)
    monkeypatch.setattr("kernel.namespace.shell", lambda: None)
    return vars(main)
