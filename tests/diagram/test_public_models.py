from statistics import median

from benchmarks.layout import expense, read
from benchmarks.scorers.layout_metrics import measure
from bpmn_studio.diagram.layout import lay_out
from tests.diagram.inspecting import counts, defects


def test_reference_models_are_laid_out_afresh_with_no_defect_and_no_waste(shared_data):
    crossings, ratios = 0, []
    for path in sorted(shared_data.glob("miwg/reference/*.bpmn")):
        original = read(path)
        artifact = lay_out(original, fresh=True)
        assert (path.name, defects(artifact)) == (path.name, {})
        assert counts(artifact)["need"] == measure(path)["need"]
        crossings += counts(artifact)["cross"]
        ratios.append([(a or 1) / (b or 1) for a, b in zip(expense(artifact), expense(original), strict=True)])
    assert len(ratios) == 21
    assert crossings <= 15
    assert max(map(median, zip(*ratios, strict=True))) <= 1.3


def test_drafts_are_laid_out_with_no_defect(shared_data):
    found = [defects(lay_out(read(path), fresh=True)) for path in shared_data.glob("drafts/*.bpmn")]
    assert found == [{}] * 22


def positions(artifact):
    return {
        (diagram.id, diagram.subject_id, key): drawn.model_dump(exclude={"drawn_for"})
        for diagram in artifact.diagrams
        for key, drawn in (diagram.shapes | diagram.routes).items()
    }


def test_files_that_were_not_edited_keep_every_position(shared_data):
    paths = sorted(shared_data.glob("miwg/*/*.bpmn"))
    assert paths
    for path in paths:
        original = read(path)
        assert positions(original).items() <= positions(lay_out(original)).items(), path.name
