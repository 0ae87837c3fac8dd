"""Check corpus files and count their labels: python -m training.check FILE..."""

import sys
from collections import Counter
from pathlib import Path

from bpmn_studio.analyst.embedded.tags import CODES
from training.markup import CORPUS, Conversation, parse_file


def report(conversations: list[Conversation]) -> str:
    sentences = [s for conversation in conversations for message in conversation.messages for s in message.sentences]
    clauses = [clause for sentence in sentences for clause in sentence.clauses]
    codes = Counter(clause.code for clause in clauses)
    marks = Counter(name for clause in clauses for span in clause.spans for name in (span.kind, span.trait) if name)
    trades = {conversation.trade for conversation in conversations}
    return "\n".join(
        [
            f"conversations={len(conversations)} trades={len(trades)} sentences={len(sentences)}",
            "codes: " + " ".join(f"{code}={codes[code]}" for code in CODES),
            f"closing (+): {sum(clause.closes > 0 for clause in clauses)}",
            "marks: " + " ".join(f"{name}={count}" for name, count in marks.most_common()),
        ]
    )


def main(names: list[str]) -> int:
    conversations, faults = [], []
    for path in map(Path, names) if names else sorted(CORPUS.glob("*.txt")):
        found, wrong = parse_file(path)
        conversations += found
        faults += wrong
    print(*faults, report(conversations), f"errors={len(faults)}", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
