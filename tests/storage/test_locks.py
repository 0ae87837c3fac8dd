import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from bpmn_studio.base.errors import ErrorCode
from bpmn_studio.storage.store import open_store
from tests.storage.small_graph import SmallInterview, refused

HOLDER = """
from bpmn_studio.base.settings import load_settings
from bpmn_studio.storage.store import open_store
with open_store(load_settings()).lock("shared"):
    print("held", flush=True)
    input()
"""


def test_a_held_lock_refuses_others_and_only_for_its_interview(settings, store):
    with open_store(settings) as other:
        with store.lock("one"):
            for asker in (store, other):
                assert asker.is_locked("one")
                assert not asker.is_locked("two")
                with refused(ErrorCode.BUSY), asker.lock("one", wait=0.05):
                    pass
        assert not store.is_locked("one")
        assert not other.is_locked("one")


def test_a_killed_holder_frees_its_lock(store):
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"held"
        assert store.is_locked("shared")
        holder.kill()
    with store.lock("shared", wait=30):
        assert store.is_locked("shared")


def test_threads_of_two_stores_lose_and_double_nothing(settings, store, interview):
    texts = [f"message {n}" for n in range(12)]
    with open_store(settings) as other, ThreadPoolExecutor(6) as pool:
        writers = [interview, SmallInterview(other, interview.id)]
        numbers = pool.map(lambda n: writers[n % 2].say(texts[n]).number, range(12))
        assert sorted(numbers) == [*range(1, 13)]
    assert sorted(interview.said()) == sorted(texts)
    assert store.turns.state(interview.id, 12)["said"] == interview.said()
