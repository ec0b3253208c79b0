# `make report` and `make test` are all that a fresh machine needs.
# PYTHON=python3.11 picks the interpreter; ARGS='...' is passed to opdiff or pytest.
# `make setup FRAMEWORKS=paddle` installs only that target.

BIN := .venv/bin
NOTHING :=
READY := .venv/.ready$(subst $(NOTHING) ,,$(addprefix -,$(sort $(FRAMEWORKS))))

.PHONY: report test test-slow test-releases lint lint-ci setup

report: $(READY)
	$(BIN)/opdiff run $(ARGS)

test: $(READY)
	$(BIN)/pytest -n auto --junitxml=reports/junit.xml $(ARGS)

test-slow: $(READY)
	$(BIN)/pytest tests -m slow -n auto $(ARGS)

test-releases: $(READY)
	$(BIN)/pytest tests -m releases $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lint-ci:
	actionlint
	biome lint --error-on-warnings
	shellcheck .ci/run ci/*.sh

setup: $(READY)

$(READY): pyproject.toml ci/pins.txt ci/setup.sh
	@PYTHON="$(PYTHON)" FRAMEWORKS="$(FRAMEWORKS)" sh ci/setup.sh
	@touch $@
