"""The providers that are offered by name, and which of their models to recommend."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-6-luna"
_FEWEST_TRUSTED_BILLIONS = 3
_SIZE = re.compile(r"(?<![\d.a-z])(\d{2,3}(?=m)|\d+(?:\.\d+)?(?=b))([mb])\b", re.IGNORECASE)
_TINY_FAMILY = re.compile("smollm|tinyllama", re.IGNORECASE)
_NOT_FOR_CHAT = re.compile(
    r"embed|moderation|whisper|tts|transcribe|audio|realtime|dall-e|image|sora|veo-|ocr", re.IGNORECASE
)


@dataclass(frozen=True)
class Provider:
    name: str
    address: str
    needs_key: bool = True
    capable: str = ""  # A pattern for the names of models to recommend. Without one, the largest is recommended.
    lists_models: bool = True


OPENAI = Provider("OpenAI", OPENAI_URL, capable=re.escape(DEFAULT_MODEL))
ANTHROPIC = Provider("Anthropic", "https://api.anthropic.com/v1", capable=r"claude-sonnet-[\d-]+")
GEMINI = Provider("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", capable=r"gemini-[\d.]+-flash")
MISTRAL = Provider("Mistral", "https://api.mistral.ai/v1", capable="mistral-large-latest")
OPENROUTER = Provider("OpenRouter", "https://openrouter.ai/api/v1", capable=r"anthropic/claude-sonnet-[\d.]+")
# Azure lists the models that it could deploy, but is called by the name of a deployment.
AZURE = Provider("Azure", "https://YOUR-RESOURCE.openai.azure.com/openai/v1", lists_models=False)
OLLAMA = Provider("Ollama", "http://localhost:11434/v1", needs_key=False)
LM_STUDIO = Provider("LM Studio", "http://localhost:1234/v1", needs_key=False)
OTHER = Provider("Other", "", needs_key=False)
PROVIDERS = (OPENAI, ANTHROPIC, GEMINI, MISTRAL, OPENROUTER, AZURE, OLLAMA, LM_STUDIO, OTHER)


def full_address(base_url: str) -> str:
    """One spelling for each endpoint. No address means OpenAI's."""
    return (base_url.strip() or OPENAI_URL).rstrip("/")


def provider_at(base_url: str) -> Provider:
    try:
        parts = urlsplit(full_address(base_url))
    except ValueError:
        return OTHER
    for suffix, provider in ((".azure.com", AZURE), (".openai.com", OPENAI)):
        if (parts.hostname or "").endswith(suffix):
            return provider
    return next((one for one in PROVIDERS if urlsplit(one.address).netloc == parts.netloc), OTHER)


def chat_models(names: Sequence[str]) -> list[str]:
    """Endpoints also list models for speech, pictures and embeddings. Gemini puts "models/" before each name."""
    return sorted({re.sub("^models/(?=gem)", "", name) for name in names if not _NOT_FOR_CHAT.search(name)})


def recommended(provider: Provider, names: Sequence[str]) -> str | None:
    """The newest of the provider's capable models, or the largest of a server's own. Never a tiny one."""
    if provider.capable:
        return max((name for name in names if re.fullmatch(provider.capable, name)), key=_version, default=None)
    return max((name for name in names if not is_tiny(name)), key=lambda name: _billions(name) or 0, default=None)


def is_tiny(name: str) -> bool:
    size = _billions(name)
    return bool(_TINY_FAMILY.search(name)) or (size is not None and size < _FEWEST_TRUSTED_BILLIONS)


def _billions(name: str) -> float | None:
    """The number of parameters, where the name gives it."""
    found = _SIZE.search(name)
    if not found:
        return None
    return float(found[1]) / (1000 if found[2].lower() == "m" else 1)


def _version(name: str) -> list[int]:
    """Without the date that some names end in."""
    return [int(digits) for digits in re.findall(r"\d+", name) if len(digits) < 4]
