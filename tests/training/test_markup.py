import tomllib
from random import Random

import pytest

from benchmarks.embedded import DATA
from bpmn_studio.analyst.embedded.wording import words_of
from training.augment import Recombiner, Typist
from training.check import main
from training.markup import MarkupError, parse_message, read_corpus
from training.words import phrases_of

LINE = "|if If {it is late}, [the ERP]$ *emails*@ <the buyer>. |+ Then [Ann] *files* <it>."


@pytest.fixture(scope="module")
def corpus():
    return read_corpus()


def test_marks_leave_the_text_as_it_was_typed():
    message = parse_message(LINE)
    first, second = message.sentences
    assert message.text == "If it is late, the ERP emails the buyer. Then Ann files it."
    assert [(first.text[s.start : s.end], s.kind, s.trait) for s in first.clauses[0].spans] == [
        ("it is late", "value", ""),
        ("the ERP", "doer", "system"),
        ("emails", "action", "send"),
        ("the buyer", "object", ""),
    ]
    assert (second.clauses[0].code, second.clauses[0].closes) == ("step", 1)


@pytest.mark.parametrize(
    "line", ["|maybe *sign*", "| *sign* and *file*", "| [Ann *signs*", "| *sign*s", "|x we *sign*", "| nothing here"]
)
def test_faults_are_refused(line):
    with pytest.raises(MarkupError):
        parse_message(line)


def test_the_checker_names_the_line(tmp_path, capsys):
    path = tmp_path / "en-bad.txt"
    path.write_text("# shop\n| *sign*\n| no action\n", "utf-8")
    assert main([str(path)]) == 1
    assert "en-bad.txt:3:" in capsys.readouterr().out


def test_the_corpus_has_no_faults():
    assert main([]) == 0


def test_the_corpus_is_large_varied_and_half_spanish(corpus):
    sizes = {"en": 0, "es": 0}
    for talk in corpus:
        sizes[talk.language] += sum(len(message.sentences) for message in talk.messages)
    assert min(sizes.values()) >= 1500
    assert len({talk.trade for talk in corpus}) >= 60


def test_the_corpus_shares_no_long_run_of_words_with_the_scored_chats(corpus):
    def runs(text):
        words = words_of(text)
        return {" ".join(words[index : index + 12]) for index in range(len(words) - 11)}

    cases = [case for path in DATA.glob("*interviews*.toml") for case in tomllib.loads(path.read_text("utf-8"))["case"]]
    scored = {run for case in cases for message in case["messages"] for run in runs(message)}
    assert scored
    assert not scored & {run for talk in corpus for message in talk.messages for run in runs(message.text)}


def test_augmenting_changes_words_but_not_labels(corpus):
    phrases = [p for talk in corpus[:20] for m in talk.messages for s in m.sentences for p in phrases_of(s)]
    recombiner, random = Recombiner([("en", phrase) for phrase in phrases], {("en", "s"): ["stencils"]}), Random(0)
    varied = [Typist(True, True, 0.5, 0.1).type(recombiner.vary("en", phrase, random), random) for phrase in phrases]
    assert varied != phrases
    assert [(p.code, p.closes, p.has("action")) for p in varied] == [
        (p.code, p.closes, p.has("action")) for p in phrases
    ]
