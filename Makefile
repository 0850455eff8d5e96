PYTHON ?= python3
BIN := .venv/bin
CORE_SOURCES := $(shell find ext -name '*.pyx' -o -name '*.pxd')

.PHONY: demo test lint bench clean

demo: .venv/core
	$(BIN)/searchrisk move examples/midgame.json

test: .venv/core .venv/test
	$(BIN)/pytest -q

lint: .venv/core .venv/test .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(CORE_SOURCES)
	$(BIN)/mypy

bench: .venv/core .venv/test
	$(BIN)/pytest bench --benchmark-enable

clean:
	rm -rf .venv build searchrisk/_core/*.so *.egg-info

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q 'setuptools>=77' 'cython>=3.1'
	$(BIN)/python setup.py -q build_ext --inplace --build-lib build/lib
	$(BIN)/pip install -q --no-build-isolation -e .
	touch $@

.venv/core: .venv/installed setup.py $(CORE_SOURCES)
	$(BIN)/python setup.py -q build_ext --inplace --build-lib build/lib
	touch $@

.venv/test .venv/lint .venv/browser: .venv/installed
	$(BIN)/pip install -q --no-build-isolation -e '.[$(@F)]'
	touch $@
