PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint requirements.txt --editable

.PHONY: run install test lint

run: install
	$(BIN)/semisup app $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Semisup needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(INSTALL) ".[encoder]"
	@touch $@

.venv/installed-dev: .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(INSTALL) ".[encoder,cluster,dev]"
	@touch $@ .venv/installed
