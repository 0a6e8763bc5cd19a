# Each target sets up what it needs, in .venv. Only Python 3.11+ and make are assumed.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
BUNDLERS := esbuild@0.25 vite@5 webpack@5 webpack-cli@5

.PHONY: demo install lint bench bench-all
.PHONY: test test-slow test-bounds test-install test-oldest test-windows

demo: install
	$(BIN)/arena demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest --quiet --numprocesses 2 -m "not slow"

test-slow: .venv/installed-dev .venv/bundlers
	$(BIN)/pytest --quiet --numprocesses 2 -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The quick tests of the kernel and its walks, compiled so that an index out of bounds raises.
test-bounds: .venv/installed-dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --quiet -m "not slow" tests/kernel tests/proofs tests/solving

test-install: .venv/installed-dev
	bash .ci/install-elsewhere $(BIN)/python

# Each `>=` in pyproject.toml is taken as `==`.
test-oldest:
	$(PYTHON) -m venv .venv/oldest
	sed -nE 's/.*"([a-z0-9-]+)(\[.*\])?>=([0-9.]+)".*/\1==\3/p' pyproject.toml >.venv/oldest/bounds.txt
	.venv/oldest/bin/pip install --quiet --constraint .venv/oldest/bounds.txt --editable ".[test]"
	.venv/oldest/bin/pytest --quiet --numprocesses 2 -m "not slow"

test-windows: .venv/installed-dev
	bash .ci/under-wine $(BIN)/python

# For .ci/run: a target, and then the time that it took.
timed-%: SHELL := bash
timed-%: .venv/installed-dev
	@TIMEFORMAT="$* took %0R s"; time $(MAKE) --no-print-directory $*

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.cores

bench-all: bench
	$(BIN)/python -m benchmarks.exact
	$(BIN)/python -m benchmarks.cube
	$(BIN)/python -m benchmarks.gravity
	$(BIN)/python -m benchmarks.plain_cube
	$(BIN)/python -m benchmarks.plain_proof
	$(BIN)/python -m benchmarks.first_use
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.tuning
	$(BIN)/python -m benchmarks.heuristics
	$(BIN)/python -m benchmarks.holes
	$(BIN)/python -m benchmarks.engines
	$(BIN)/python -m benchmarks.learning

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "arena needs Python 3.11+: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# For the tests of exported JavaScript, which skip without them.
.venv/bundlers: | $(BIN)/python
	if which npm >/dev/null; then npm install --silent --no-package-lock --prefix $@ $(BUNDLERS); fi

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing arena into .venv. This happens once."
	$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing arena and its $* tools into .venv. This happens once."
	$(INSTALL) ".[$*]"
	@# Its other games need gigabytes of libraries, and ConnectX only those in the extras.
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --no-deps kaggle-environments
	@touch $@ .venv/installed
