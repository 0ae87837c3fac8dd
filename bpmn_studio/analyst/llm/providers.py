"""All that differs between providers, in one table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec

from bpmn_studio.analyst.llm.wire import Structure
from bpmn_studio.base.settings import Provider

OUTPUT_TOKENS = 16_000
_REASONING = r"gpt-[5-9]|o\d"


@dataclass(frozen=True)
class ProviderSpec:
    """Where several variables are listed, the first that is set counts.

    `parameters` are sent unless the model's name matches their pattern in `rejected_by`, or the server turns them down.
    """

    title: str
    key_variables: tuple[str, ...]
    url_variables: tuple[str, ...]
    default_url: str | None
    default_model: str | None
    context_tokens: int
    parameters: Mapping[str, object]
    rejected_by: Mapping[str, str] = field(default_factory=dict)
    structures: tuple[Structure, ...] = ("schema", "tool", "text")
    model_variables: tuple[str, ...] = ()
    context_variables: tuple[str, ...] = ()
    needs_key: bool = True
    module: str = "langchain_openai"
    extra: str | None = None
    sees_pictures: bool = True
    hears_speech: bool = False
    speech_model: str | None = None
    """If dictation does not go to the chat model."""

    @property
    def key_variable(self) -> str:
        return self.key_variables[0]

    @property
    def url_variable(self) -> str:
        return self.url_variables[0]

    @property
    def is_installed(self) -> bool:
        return find_spec(self.module) is not None

    def parameters_for(self, model: str) -> dict[str, object]:
        rejected = {name for name, pattern in self.rejected_by.items() if re.match(pattern, model.lower())}
        return {name: value for name, value in self.parameters.items() if name not in rejected}


_OPENAI_PARAMETERS = {"max_completion_tokens": OUTPUT_TOKENS, "reasoning_effort": "low", "temperature": 0}
_OPENAI_REJECTIONS = {"reasoning_effort": f"(?!{_REASONING})", "temperature": _REASONING}

PROVIDERS: dict[Provider, ProviderSpec] = {
    "openai": ProviderSpec(
        title="OpenAI",
        key_variables=("OPENAI_API_KEY",),
        url_variables=("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        default_url="https://api.openai.com/v1",
        default_model="gpt-6.1-terra",
        context_tokens=128_000,
        parameters=_OPENAI_PARAMETERS,
        rejected_by=_OPENAI_REJECTIONS,
        hears_speech=True,
        speech_model="gpt-transcribe",
    ),
    "azure": ProviderSpec(
        title="Azure OpenAI",
        key_variables=("AZURE_OPENAI_API_KEY",),
        url_variables=("AZURE_OPENAI_ENDPOINT",),
        default_url=None,
        default_model=None,
        model_variables=("AZURE_OPENAI_DEPLOYMENT", "AZURE_OPENAI_DEPLOYMENT_NAME"),
        context_tokens=128_000,
        parameters=_OPENAI_PARAMETERS,
        rejected_by=_OPENAI_REJECTIONS,
    ),
    "anthropic": ProviderSpec(
        title="Anthropic",
        key_variables=("ANTHROPIC_API_KEY",),
        url_variables=("ANTHROPIC_BASE_URL",),
        default_url="https://api.anthropic.com",
        default_model="claude-sonnet-5-5",
        context_tokens=200_000,
        parameters={"effort": "low"},
        rejected_by={"effort": "claude-(3|haiku-4|sonnet-4-[05])"},
        module="langchain_anthropic",
        extra="anthropic",
    ),
    "gemini": ProviderSpec(
        title="Google Gemini",
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        url_variables=("GOOGLE_GEMINI_BASE_URL",),
        default_url="https://generativelanguage.googleapis.com",
        default_model="gemini-3.8-flash",
        context_tokens=1_000_000,
        parameters={"thinking_level": "low"},
        rejected_by={"thinking_level": "gemini-[12]|gemma"},
        module="langchain_google_genai",
        extra="gemini",
        hears_speech=True,
    ),
    "ollama": ProviderSpec(
        title="Ollama",
        key_variables=("OLLAMA_API_KEY",),
        url_variables=("OLLAMA_HOST", "OLLAMA_BASE_URL"),
        default_url="http://127.0.0.1:11434",
        default_model="gpt-oss:20b",
        # Its smallest default. It drops the start of a longer prompt without a word.
        context_tokens=4_096,
        context_variables=("OLLAMA_CONTEXT_LENGTH",),
        parameters={"max_tokens": OUTPUT_TOKENS, "temperature": 0},
        needs_key=False,
    ),
}
