"""Azure's portal shows many addresses for one resource. They all lead to the same API."""

import re

DOMAINS = (".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com")
API_PATH = "/openai/v1"

_HOST = rf"https://[\w.-]+(?:{'|'.join(map(re.escape, DOMAINS))})"
_AT_AZURE = re.compile(rf"({_HOST})(?:[/?](?!anthropic).*)?", re.IGNORECASE)
_AT_GATEWAY = re.compile(r"(.+?)/openai(?:/[^?]*)?\?api-version=[\w-]+")


def azure_base(url: str) -> str:
    """The base of the API for an address of Azure's. Any other address is left as it is."""
    match = _AT_AZURE.fullmatch(url) or _AT_GATEWAY.fullmatch(url)
    return match[1] + API_PATH if match else url


def azure_deployment(url: str) -> str:
    """The deployment that an address names, which requests give as their model."""
    match = re.search(r"/openai/deployments/([\w.-]+)", url)
    return match[1] if match else ""
