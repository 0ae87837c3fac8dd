"""How a server is asked for structure, and what to try when it turns that down."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bpmn_studio.analyst.llm.wire import Structure, WireError
from bpmn_studio.base.errors import ErrorCode

_ABOUT_STRUCTURE = re.compile(r"response_format|schema|grammar|\btools?\b|tool_choice", re.IGNORECASE)


@dataclass(frozen=True)
class Manner:
    """`structures` starts with the one in use, and goes on with those to fall back on."""

    structures: tuple[Structure, ...]
    parameters: Mapping[str, object]

    def plainer(self) -> "Manner | None":
        return replace(self, structures=self.structures[1:]) if len(self.structures) > 1 else None

    def after(self, error: WireError) -> "Manner | None":
        """None if asking differently would not help."""
        if error.code in (ErrorCode.REQUEST_REJECTED, ErrorCode.CONTEXT_OVERFLOW):
            kept = {k: v for k, v in self.parameters.items() if _letters(k) not in _letters(error.detail)}
            if len(kept) < len(self.parameters):
                return replace(self, parameters=kept)
        # Local servers answer what they lack with a 500.
        is_lacking = error.code == ErrorCode.PROVIDER_DOWN and _ABOUT_STRUCTURE.search(error.detail)
        return self.plainer() if error.code == ErrorCode.REQUEST_REJECTED or is_lacking else None


def _letters(text: str) -> str:
    """thinking_level, thinkingLevel and "Thinking level" are the same parameter."""
    return re.sub(r"[_ ]", "", text.lower())
