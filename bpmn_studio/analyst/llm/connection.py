"""Which server, model and key a provider's variables add up to."""

import ipaddress
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from bpmn_studio.analyst.llm.providers import PROVIDERS, ProviderSpec
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.settings import Provider

_OLLAMA_PORT = 11434
_SHORTEST_SECRET = 6
_AZURE_VERSIONS = ("AZURE_OPENAI_API_VERSION", "OPENAI_API_VERSION")


@dataclass(frozen=True)
class Connection:
    provider: Provider
    model: str
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    timeout: float = 60
    context_tokens: int = 128_000
    api_version: str | None = None
    """Azure's dated API. Without it, its v1 API is used."""

    @property
    def spec(self) -> ProviderSpec:
        return PROVIDERS[self.provider]

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    def without_secrets(self, text: str) -> str:
        for secret in (self.key, urlsplit(self.url).password or ""):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "***")
        return text


def first_set(variables: Mapping[str, str], names: Sequence[str]) -> str | None:
    return next((variables[name] for name in names if variables.get(name)), None)


def connection_for(provider: Provider, model: str | None, timeout: float, variables: Mapping[str, str]) -> Connection:
    spec = PROVIDERS[provider]
    if not spec.is_installed:
        raise StudioError(ErrorCode.MISSING_EXTRA, "llm.missing_extra", provider=spec.title, extra=spec.extra)
    key = first_set(variables, spec.key_variables) or ""
    url = first_set(variables, spec.url_variables) or spec.default_url
    model = (model or "").strip() or first_set(variables, spec.model_variables) or spec.default_model
    is_own_server = provider == "openai" and url != spec.default_url
    if not key and spec.needs_key and not is_own_server:
        raise _missing(spec, spec.key_variable)
    if not url:
        raise _missing(spec, spec.url_variable)
    if not model:
        raise _missing(spec, "BPMN_STUDIO_MODEL")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise StudioError(ErrorCode.BAD_SETTING, "llm.bad_key", name=spec.key_variable)
    context = first_set(variables, spec.context_variables) or str(spec.context_tokens)
    if not context.isdecimal():
        raise StudioError(ErrorCode.BAD_SETTING, "llm.bad_number", name=spec.context_variables[0])
    version = first_set(variables, _AZURE_VERSIONS) if provider == "azure" else None
    return Connection(provider, model, _base_url(provider, url), key, timeout, int(context), version)


def _missing(spec: ProviderSpec, name: str) -> StudioError:
    return StudioError(ErrorCode.BAD_SETTING, "llm.missing_setting", provider=spec.title, name=name)


def _base_url(provider: Provider, given: str) -> str:
    """Takes an address as each provider's own tools and portal write it."""
    is_bare = provider == "ollama" and "://" not in given
    try:
        parts = urlsplit(f"http://{given}" if is_bare else given)
        is_usable = parts.scheme in ("http", "https") and parts.port != 0 and bool(parts.hostname or is_bare)
    except ValueError:
        is_usable = False
    if not is_usable or not given.isprintable():
        raise StudioError(ErrorCode.BAD_SETTING, "llm.bad_url", name=PROVIDERS[provider].url_variable)
    path = parts.path.rstrip("/")
    if provider == "ollama":
        parts, path = _ollama_address(parts, is_bare=is_bare), path.removesuffix("/v1") + "/v1"
    elif provider == "azure":
        path = path.partition("/openai/")[0].removesuffix("/openai")
    elif provider == "openai":
        path = path.removesuffix("/chat/completions")
    else:
        path = path.removesuffix("/v1").removesuffix("/v1beta")
    return parts._replace(path=path, query="", fragment="").geturl()


def _ollama_address(parts: SplitResult, *, is_bare: bool) -> SplitResult:
    """OLLAMA_HOST is also what the server listens on, so it may have no port, or stand for every interface."""
    netloc = parts.netloc
    if parts.hostname in (None, "0.0.0.0", "::"):
        netloc = "127.0.0.1" + (f":{parts.port}" if parts.port else "")
    return parts._replace(netloc=f"{netloc}:{_OLLAMA_PORT}" if is_bare and not parts.port else netloc)
