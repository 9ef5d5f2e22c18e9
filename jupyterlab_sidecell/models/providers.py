"""The services that a profile can name, and where their keys and models are usually found.

What each of them wants in a request is the page's half of this table: src/model/presets.ts.
"""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from . import azure

GENERIC = "openai-compatible"


@dataclass(frozen=True)
class Provider:
    name: str
    usual_url: str
    key_variable: str | None = None
    suggestion: str | None = None
    """A pattern for the models to suggest; the highest version among them wins."""
    url_variable: str | None = None
    """Where the provider's own SDK looks for another address. The key then belongs to that one."""
    url_suffix: str = ""
    """What that SDK adds to the address."""
    domains: tuple[str, ...] = ()
    """Below which its customers have addresses of their own."""
    self_hosted: bool = False
    vision: bool | None = None

    @property
    def base_url(self) -> str:
        url = os.environ.get(self.url_variable or "", "").strip().rstrip("/")
        if not url or "@" in url:
            return self.usual_url
        return azure.azure_base(url).removesuffix(self.url_suffix) + self.url_suffix

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable or "", "").strip()

    @property
    def api_path(self) -> str:
        """What follows the host, where a user gives no more than that."""
        return self.url_suffix or ("/v1" if self.self_hosted else "")

    def is_at(self, url: str, own_url: str) -> bool:
        """Whether a URL is at `own_url` or in one of the provider's domains."""
        parts = urlsplit(url)
        in_domain = parts.scheme == "https" and (parts.hostname or "").endswith(self.domains)
        return in_domain or same_origin(own_url, url)

    def suggest(self, models: list[str]) -> str | None:
        if self.self_hosted or len(models) == 1:
            return next(iter(models), None)
        pattern = self.suggestion
        fitting = [model for model in models if pattern and re.search(pattern, model)]
        return max(fitting, key=_version, default=None)


PROVIDERS = {
    GENERIC: Provider("OpenAI-compatible", ""),
    "openai": Provider(
        "OpenAI",
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        suggestion=r"^gpt-[5-9](\.\d+)?(-sol)?$",
        url_variable="OPENAI_BASE_URL",
        vision=True,
    ),
    "azure": Provider(
        "Azure OpenAI",
        "",
        "AZURE_OPENAI_API_KEY",
        url_variable="AZURE_OPENAI_ENDPOINT",
        url_suffix=azure.API_PATH,
        domains=azure.DOMAINS,
        vision=True,
    ),
    "anthropic": Provider(
        "Anthropic",
        "https://api.anthropic.com/v1",
        "ANTHROPIC_API_KEY",
        suggestion=r"^claude-sonnet-",
        url_variable="ANTHROPIC_BASE_URL",
        url_suffix="/v1",
        vision=True,
    ),
    "gemini": Provider(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        suggestion=r"gemini-[\d.]+-flash$",
        vision=True,
    ),
    "openrouter": Provider(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        "OPENROUTER_API_KEY",
        suggestion=r"^anthropic/claude-sonnet-[\d.]+$",
    ),
    "deepseek": Provider(
        "DeepSeek",
        "https://api.deepseek.com",
        "DEEPSEEK_API_KEY",
        suggestion=r"^deepseek-(chat|(v[\d.]+-)?flash)$",
    ),
    "mistral": Provider(
        "Mistral",
        "https://api.mistral.ai/v1",
        "MISTRAL_API_KEY",
        suggestion=r"^mistral-medium-latest$",
    ),
    "groq": Provider(
        "Groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY", suggestion=r"gpt-oss-\d+b$"
    ),
    "ollama": Provider("Ollama", "http://127.0.0.1:11434/v1", self_hosted=True),
    "lmstudio": Provider("LM Studio", "http://127.0.0.1:1234/v1", "LM_API_TOKEN", self_hosted=True),
    "vllm": Provider("vLLM", "http://127.0.0.1:8000/v1", "VLLM_API_KEY", self_hosted=True),
    "llama.cpp": Provider(
        "llama.cpp", "http://127.0.0.1:9931/v1", "LLAMA_API_KEY", self_hosted=True
    ),
}


def provider_id(name: str, base_url: str) -> str | None:
    """The id for a provider's name, however it is spaced. A hosted service's address implies it."""
    ids = {_letters(key): key for key in PROVIDERS}
    named = ids.get(_letters(name))
    if named != GENERIC:
        return named
    hosted = {key: provider for key, provider in PROVIDERS.items() if not provider.self_hosted}
    return next((key for key, p in hosted.items() if p.is_at(base_url, p.usual_url)), GENERIC)


def same_origin(first: str, second: str) -> bool:
    return bool(first) and urlsplit(first.lower())[:2] == urlsplit(second.lower())[:2]


def _letters(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def _version(model: str) -> list[int]:
    """The short numbers in a model's name, so without its date."""
    return [int(number) for number in re.findall(r"(?<!\d)\d{1,3}(?!\d)", model)]
