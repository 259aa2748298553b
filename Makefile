# Found from outside this folder, where pyenv would obey Heroku's .python-version.
PYTHON ?= $(shell cd / && python3 -c 'import sys; print(sys.executable)')
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint

run: $(READY)
	$(BIN)/coordlab serve $(ARGS)

test: $(READY)
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
