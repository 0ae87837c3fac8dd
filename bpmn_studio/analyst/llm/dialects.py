"""How each family of APIs is connected to, and asked for structure. Each imports its own library."""

from abc import ABC, abstractmethod
from typing import Any

from langchain_core.language_models import BaseChatModel

from bpmn_studio.analyst.llm.connection import Connection
from bpmn_studio.analyst.llm.language import SCHEMA
from bpmn_studio.analyst.llm.providers import OUTPUT_TOKENS
from bpmn_studio.analyst.llm.wire import TOOL, Call

_TOOL_PURPOSE = "Hands over your whole reply. Always call it, once."


class Dialect(ABC):
    """Key and address are always passed in, so that no library falls back on another provider's variables."""

    model: BaseChatModel

    @abstractmethod
    def options(self, call: Call) -> dict[str, Any]: ...

    def system_content(self, instructions: str) -> str | list[str | dict[str, Any]]:
        return instructions


class OpenAiDialect(Dialect):
    """Chat Completions, which is what compatible servers have."""

    def __init__(self, connection: Connection) -> None:
        from langchain_openai import AzureChatOpenAI, ChatOpenAI

        shared: dict[str, Any] = {
            "model": connection.model,
            "api_key": connection.key or "none",
            "timeout": connection.timeout,
            "max_retries": 0,
            "use_responses_api": False,
        }
        if connection.api_version:
            self.model = AzureChatOpenAI(
                azure_endpoint=connection.url,
                azure_deployment=connection.model,
                api_version=connection.api_version,
                base_url=None,
                azure_ad_token=None,
                **shared,
            )
        else:
            self.model = ChatOpenAI(base_url=connection.url + "/openai/v1" * (connection.provider == "azure"), **shared)

    def options(self, call: Call) -> dict[str, Any]:
        """In `extra_body`, or the libraries would rename max_tokens, and raise on a reply that was cut off."""
        body = dict(call.parameters)
        if call.structure == "schema":
            described = {"name": "reading", "strict": True, "schema": SCHEMA}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif call.structure == "tool":
            function = {"name": TOOL, "description": _TOOL_PURPOSE, "parameters": SCHEMA}
            body |= {"tools": [{"type": "function", "function": function}], "tool_choice": "required"}
        return {"extra_body": body}


class AnthropicDialect(Dialect):
    def __init__(self, connection: Connection) -> None:
        from langchain_anthropic import ChatAnthropic

        fields: dict[str, Any] = {
            "model": connection.model,
            "api_key": connection.key,
            "base_url": connection.url,
            "timeout": connection.timeout,
            "max_retries": 0,
            "max_tokens": OUTPUT_TOKENS,
        }
        self.model = ChatAnthropic(**fields)

    def system_content(self, instructions: str) -> list[str | dict[str, Any]]:
        return [{"type": "text", "text": instructions, "cache_control": {"type": "ephemeral"}}]

    def options(self, call: Call) -> dict[str, Any]:
        """The newer models reject a forced tool call, so the tool is only offered."""
        output = dict(call.parameters)
        if call.structure == "schema":
            output["format"] = {"type": "json_schema", "schema": SCHEMA}
        tools = [{"name": TOOL, "description": _TOOL_PURPOSE, "input_schema": SCHEMA}]
        return ({"output_config": output} if output else {}) | ({"tools": tools} if call.structure == "tool" else {})


class GeminiDialect(Dialect):
    def __init__(self, connection: Connection) -> None:
        from langchain_google_genai import ChatGoogleGenerativeAI

        self.model = ChatGoogleGenerativeAI(
            model=connection.model,
            api_key=connection.key,
            base_url=connection.url,
            timeout=connection.timeout,
            # Here it counts attempts, the first included.
            max_retries=1,
            max_tokens=OUTPUT_TOKENS,
            vertexai=False,
        )

    def options(self, call: Call) -> dict[str, Any]:
        options: dict[str, Any] = {**call.parameters, "automatic_function_calling": {"disable": True}}
        if call.structure == "schema":
            options |= {"response_mime_type": "application/json", "response_json_schema": SCHEMA}
        elif call.structure == "tool":
            from google.genai.types import FunctionDeclaration, Tool

            function = FunctionDeclaration(name=TOOL, description=_TOOL_PURPOSE, parameters_json_schema=SCHEMA)
            options |= {"tools": [Tool(function_declarations=[function])], "tool_choice": "any"}
        return options


def dialect_of(connection: Connection) -> Dialect:
    own: dict[str, type[AnthropicDialect | GeminiDialect]] = {"anthropic": AnthropicDialect, "gemini": GeminiDialect}
    return own.get(connection.provider, OpenAiDialect)(connection)
