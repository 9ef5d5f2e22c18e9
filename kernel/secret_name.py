"""For tests and type checkers. A kernel is sent the companion's file in place of this one."""

from jupyterlab_sidecell.secrecy.secret_name import SECRET_NAME

__all__ = ["SECRET_NAME"]
