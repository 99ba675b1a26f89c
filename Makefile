# `make demo` and `make test` need only Python 3.11 to 3.13, make and a POSIX shell.
PYTHON ?= python3
BIN := .venv/bin

# The tests start many interpreters, and each would compile the whole project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint bench

demo: .venv/.installed
	$(BIN)/season --db demo.db demo --under-way
	@echo "For the season command, first run: . .venv/bin/activate"

test: .venv/.tools
	$(BIN)/pytest -q -n auto --dist worksteal $(PYTEST_FLAGS)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed ; $(BIN)/python -m benchmarks $(BENCH_FLAGS)

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.tools: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@
