PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable
# Only the modules that are imported get compiled, and then just once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint wheel narrator

demo: .venv/installed
	$(BIN)/saywhy demo

# One thread a worker: the numeric libraries would otherwise fight over the cores.
PYTEST := OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive \
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test: .venv/installed-dev
	$(PYTEST)

quick: .venv/installed-dev
	$(PYTEST) -m 'not slow'

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: | $(BIN)/python
	$(BIN)/python .ci/wheel.py

narrator: .venv/installed-dev
	$(BIN)/python -m saywhy.training.narrator.pretraining

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[cluster,dev,mcp,research,serve,train]'
	touch $@ .venv/installed
