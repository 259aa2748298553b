PYTHON ?= python3.14
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint fetch-python

run: $(READY)
	$(BIN)/coordlab serve $(ARGS)

# Three workers keep two cores busy, since many tests wait on a server or a browser.
test: $(READY)
	$(BIN)/pytest -n 3 --dist loadfile $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml
	$(PYTHON) -m venv --clear .venv || $(MAKE) fetch-python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# oTree does not run on the newest Python. uv finds or downloads the one in .python-version.
fetch-python:
	cd / && python3 -m venv "$(CURDIR)/build/uv"
	build/uv/bin/pip install --quiet uv
	build/uv/bin/uv venv --clear --seed .venv
