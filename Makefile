PYTHON ?= python3
BIN := .venv/bin
# Where mwparserfromhell has no wheel, it then builds with or without a compiler.
export WITH_EXTENSION := optional

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/unfounded bench local:HuggingFaceTB/SmolLM2-135M-Instruct --only precise-wiki-qa,mixed-entities --seed 1
	$(BIN)/unfounded check --source "The Aber mill was built in 1821. It wove flannel and closed in 1988." \
		--response "The mill made flannel. It closed in 1998, after a fire."

# Each process holds its own models, hence the limit.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
