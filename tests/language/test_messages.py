import pytest

from bpmn_studio.language.messages import command_in, ends_in_this, may_be_a_name, places_in, step_number_in


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("Undo that.", "undo"),
        ("Rehazlo", "redo"),
        ("I don't know", "dont_know"),
        ("undo?", None),
        ("How do I undo", None),
        ("I approve the invoice", None),
    ],
)
def test_only_a_whole_command_is_one(message, intent):
    assert command_in(message) == intent


def test_names_of_processes():
    assert [*map(may_be_a_name, ("Alta de proveedores", "Payroll", "hola", "zxcv qwer", "se archiva"))] == [
        *(True, True, False, False, False)
    ]


def test_pointing_at_the_selection():
    assert [*map(ends_in_this, ("Remove this", "¿Por qué está esto aquí?", "Remove this invoice"))] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("clause", "places"),
    [
        ("drop the third box", [3]),
        ("el segundo paso sobra", [2]),
        ("the 4th step", [4]),
        ("the second to last step", [5]),
        ("quita el penúltimo", [5]),
        ("the last two", [5, 6]),
        ("a second reminder", []),
        ("swap the second step and the fifth step", []),
    ],
)
def test_steps_named_by_their_place(clause, places):
    assert [1, 2, 3, 4, 5, 6][places_in(clause)] == places


@pytest.mark.parametrize(
    ("clause", "number"),
    [
        ("after step 3", "3"),
        ("el paso tres", "3"),
        ("step no. 4.1", "4.1"),
        ("Step 3: pack", None),
        ("a step once", None),
    ],
)
def test_steps_named_by_their_number(clause, number):
    assert step_number_in(clause) == number
