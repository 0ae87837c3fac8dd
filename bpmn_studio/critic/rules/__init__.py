"""One rule a file. Each has `check(survey)`, which yields its findings; `critic.rulebook` lists them."""
