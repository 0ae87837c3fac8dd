from scripts.rules_page import PAGE, page


def test_the_rules_page_has_not_drifted():
    assert PAGE.read_text("utf-8") == page(), "run: python -m scripts.rules_page"
