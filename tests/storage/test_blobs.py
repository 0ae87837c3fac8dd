import json
from pathlib import Path

from bpmn_studio.base.errors import ErrorCode
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.storage.store import open_store
from tests.storage.conftest import ANA
from tests.storage.small_graph import refused

SPEC = json.loads((Path(__file__).parent.parent / "fixtures" / "spec-artifact.json").read_text("utf-8"))


def stored_bytes(store):
    with store.database.session() as session:
        return session.rows("SELECT sum(length(data)) FROM blobs")[0][0]


def test_a_blob_is_stored_once_and_belongs_to_one_interview(store, interview):
    data = bytes(range(256)) * 400
    blob_hash = store.blobs.put_bytes(interview.id, data)
    size = stored_bytes(store)
    assert store.blobs.put_bytes(interview.id, data) == blob_hash
    assert stored_bytes(store) == size < len(data) / 10
    assert store.blobs.get_bytes(interview.id, blob_hash) == data
    with refused(ErrorCode.STORAGE_DAMAGED):
        store.blobs.get_bytes(store.catalogue.create(ANA, "en").id, blob_hash)
    with refused(ErrorCode.NOT_FOUND):
        store.blobs.put_bytes("nobody's", data)


def test_json_comes_back_as_it_was(store, interview):
    value = {"z": ["año", "a\x00b", "\ud83d", 1.5, None], "a": {}}
    assert [*store.blobs.get_json(interview.id, store.blobs.put_json(interview.id, value)).items()] == [*value.items()]


def test_changed_bytes_are_noticed(store, interview):
    one, other = (store.blobs.put_bytes(interview.id, data) for data in (b"one", b"other"))
    with store.database.transaction() as session:
        session.run("UPDATE blobs SET data = (SELECT data FROM blobs WHERE hash = ?) WHERE hash = ?", other, one)
    with refused(ErrorCode.STORAGE_DAMAGED):
        store.blobs.get_bytes(interview.id, one)


def test_artifacts_come_back_whole_at_every_length_of_log(settings, store, interview):
    artifacts = [
        ProcessArtifact.model_validate(SPEC | {"decision_log": [{"turn": n} for n in range(length)]})
        for length in (0, 1, 15, 16, 17, 32, 100)
    ]
    hashes = [store.artifacts.put(interview.id, artifact) for artifact in artifacts]
    with open_store(settings) as fresh:
        assert [fresh.artifacts.get(interview.id, key) for key in hashes] == artifacts


def test_parts_that_did_not_change_cost_nothing(store, interview):
    noise = [str(7**n) for n in range(500)]
    log = [{"quote": text} for text in noise[:320]]
    first = ProcessArtifact.model_validate(SPEC | {"leftovers": {"kept": noise}, "decision_log": log})
    store.artifacts.put(interview.id, first)
    size = stored_bytes(store)
    store.artifacts.put(interview.id, first.model_copy(update={"process_name": "Otro", "decision_log": [*log, {}]}))
    assert stored_bytes(store) - size < 1000 < size / 50
