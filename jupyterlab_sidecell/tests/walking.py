"""Finds Sidecell's routes in the running server, so that none is forgotten."""

import re
from dataclasses import dataclass

from tornado.routing import RuleRouter
from tornado.web import RequestHandler


@dataclass(frozen=True)
class Verb:
    method: str
    path: str
    """An example of one that it serves, below /sidecell/."""
    handler: type

    def __str__(self):
        return f"{self.method} {self.path}"


def verbs_of(serverapp):
    """OPTIONS is left out: it is Jupyter's own answer to a browser's preflight."""
    return [
        Verb(method, _example(pattern.partition("/sidecell/")[2]), handler)
        for pattern, handler in _rules(serverapp.web_app.default_router)
        if "/sidecell/" in pattern
        for method in handler.SUPPORTED_METHODS
        if method != "OPTIONS"
        and getattr(handler, method.lower()) is not getattr(RequestHandler, method.lower())
    ]


def _rules(router):
    for rule in router.rules:
        if isinstance(rule.target, RuleRouter):
            yield from _rules(rule.target)
        else:
            yield rule.matcher.regex.pattern, rule.target


def _example(pattern):
    def fill(group):
        choices = ("a", "a" * 64, group[1].split("|")[0])
        return next(choice for choice in choices if re.fullmatch(group[1], choice))

    path = re.sub(r"\(([^()]*)\)", fill, pattern.removesuffix("$"))
    assert re.fullmatch(pattern, path), pattern
    return path
