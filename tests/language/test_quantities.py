import pytest

from bpmn_studio.language.quantities import amount, duration, number_in


@pytest.mark.parametrize(("text", "value"), [("1.000 €", 1000), ("$1,250.5", 1250.5), ("2,5", 2.5), ("3 mil", 3000)])
def test_amounts(text, value):
    assert amount(text) == value


@pytest.mark.parametrize(("text", "number"), [("the last two", 2), ("paso 12", 12), ("once it is paid", None)])
def test_numbers(text, number):
    assert number_in(text) == number


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("two days", "P2D"),
        ("48h", "PT48H"),
        ("30min", "PT30M"),
        ("una semana", "P1W"),
        ("a week", "P1W"),
        ("once 3 days pass", "P3D"),
        ("un plazo de once días", "P11D"),
        ("after a few days", None),
        ("a fortnight", "P2W"),
        ("soon", None),
    ],
)
def test_durations(text, iso):
    assert duration(text) == iso
