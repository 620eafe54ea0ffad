PYTHON ?= python3
BIN := .venv/bin
DEV_EXTRAS := encoder,cluster,dev
# Nothing is compiled. quotequail has no wheel, but is plain Python.
PIP := $(BIN)/python -m pip install --only-binary=:all: --no-binary=quotequail
# Intel Macs and macOS 13 have no wheels of some tested versions, so older ones may stand in.
INSTALL = $(PIP) --constraint .ci/constraints.txt --editable "$(1)" || $(PIP) --editable "$(1)"

.PHONY: run install encoder test lint

run: install
	$(BIN)/semisup app $(ARGS)

install: .venv/installed

encoder: install
	$(call INSTALL,.[encoder])

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Semisup needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(call INSTALL,.)
	$(call INSTALL,.[encoder]) || printf '%s\n' \
	  "The optional encoder could not be installed, so Semisup goes on without it." \
	  "To add it, run: make encoder" \
	  "On an Intel Mac or macOS 13 it needs Python 3.13 or earlier: rm -r .venv; make PYTHON=python3.13"
	@touch $@

.venv/installed-dev: .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(call INSTALL,.[$(DEV_EXTRAS)])
	@touch $@ .venv/installed
