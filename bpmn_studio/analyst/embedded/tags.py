"""What the tagger says about a text: clauses, each with a code and marked spans (see training/MARKUP.md)."""

from dataclasses import dataclass, field

ORDER_CODES = ("step", "after", "before", "first", "last", "start", "end", "wait", "delay", "ref", "to")
BRANCH_CODES = (
    *("if", "or", "depends", "both", "goto", "until"),
    *("fork", "par", "while", "each", "late", "remind", "fail"),
)
TELLING_CODES = (*ORDER_CODES, *BRANCH_CODES)
CORRECTION_CODES = (
    *("del", "who", "instead", "rename", "move", "swap", "together", "group", "auto"),
    *("same", "role", "me", "outside"),
)
NOTE_CODES = ("pain", "wish", "fact")
IDLE_CODES = ("x", "hi", "unclear")
ANSWER_CODES = ("yes", "no", "ans")
QUESTION_CODES = ("qwho", "qrole", "qafter", "qbefore", "qwhy", "qother", "qbpmn")
COMMAND_CODES = ("topic", "done", "undo", "redo", "rewind", "summary", "skip", "dunno", "why")
VERDICT_CODES = ("approve", "reject", "cancel")
CODES = (
    *ORDER_CODES,
    *BRANCH_CODES,
    *CORRECTION_CODES,
    *NOTE_CODES,
    *IDLE_CODES,
    *ANSWER_CODES,
    *QUESTION_CODES,
    *COMMAND_CODES,
    *VERDICT_CODES,
)
UNMARKED_CODES = (*NOTE_CODES, *IDLE_CODES)

SPAN_KINDS = ("action", "object", "rest", "doer", "value", "pointer")
SPAN_TAGS = ("O", *(f"{edge}-{kind}" for kind in SPAN_KINDS for edge in "BI"))
TRAITS = ("", "system", "outsider", "send", "receive", "automatic", "written", "read")
QUESTION_KINDS = ("start", "next", "who", "else", "yesno", "name")
MOST_CLOSED = 2


@dataclass(frozen=True)
class Span:
    """Marked words; `start` and `end` count characters of the clause's sentence."""

    kind: str
    start: int
    end: int
    text: str
    trait: str = ""


@dataclass(frozen=True)
class Clause:
    """One clause of a sentence. `closes` is how many open branchings it leaves before it applies."""

    code: str
    start: int
    end: int
    text: str
    spans: tuple[Span, ...] = ()
    closes: int = 0
    odds: dict[str, float] = field(default_factory=dict, compare=False)
    closing_odds: float = field(default=0.0, compare=False)
    marking_odds: float = field(default=1.0, compare=False)
    """How sure the tagger is of which words are the action and the doer."""

    @property
    def confidence(self) -> float:
        return self.odds.get(self.code, 1.0)

    def all(self, kind: str) -> list[Span]:
        return [span for span in self.spans if span.kind == kind]

    def one(self, kind: str) -> Span | None:
        return next(iter(self.all(kind)), None)

    def words(self, kind: str) -> str:
        return span.text if (span := self.one(kind)) else ""

    def text_before(self, span: Span) -> str:
        return self.text[: span.start - self.start]


@dataclass(frozen=True)
class Sentence:
    """`answering` is how likely it is to answer "what happens otherwise?", if it follows that question."""

    text: str
    clauses: tuple[Clause, ...]
    answering: float = 1.0
