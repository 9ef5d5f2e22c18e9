class HelperError(Exception):
    """A request that cannot be served as asked. Its text tells the model what to do instead."""
