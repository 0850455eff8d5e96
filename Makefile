PYTHON ?= python3
BIN := .venv/bin
FUZZ ?= 10
CORE_SOURCES := $(shell find ext -name '*.pyx' -o -name '*.pxd')

.PHONY: demo test lint clang-check wheels emulate other-browsers bench fuzz sanitize clean

demo: .venv/core
	$(BIN)/searchrisk move examples/midgame.json

test: .venv/core .venv/test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: .venv/core .venv/test .venv/lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $$(find ext -name "*.p[xy][dx]")
	$(BIN)/mypy
	node_modules/.bin/biome check --error-on-warnings

# Clang refuses some vector arithmetic that GCC takes.
clang-check: .venv/core
	clang -fsyntax-only -w $$(find build/cython -name '*.c') \
		-I"$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')"

# Both need Linux and micromamba; the second also needs qemu-user-static. See docs/platforms.md.
wheels: .venv/core .venv/test .venv/lint .venv/wheels
	$(BIN)/python -m wheels.build
	$(BIN)/pytest -q wheels

emulate: .venv/core .venv/wheels
	$(BIN)/python -m wheels.emulate

# Needs firefox-esr, WebKitWebDriver and xvfb-run on PATH.
other-browsers: .venv/core .venv/test .venv/webdriver
	SEARCHRISK_BROWSER=firefox $(BIN)/pytest -q tests/web
	SEARCHRISK_BROWSER=webkit xvfb-run -a $(BIN)/pytest -q tests/web

bench: .venv/core .venv/test
	$(BIN)/pytest bench --benchmark-enable

fuzz: .venv/core .venv/test
	$(BIN)/python -m tests.fuzzing $(FUZZ)

sanitize: .venv/core .venv/test
	PYTHON=$(CURDIR)/$(BIN)/python tests/fuzzing/sanitized $(FUZZ)

clean:
	rm -rf .venv node_modules build dist *.egg-info
	find searchrisk -name '*.so' -delete

.venv/tools: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q 'pip>=25.1' 'setuptools>=77' 'cython>=3.1'
	rm -f .venv/core
	touch $@

# pip compiles everything each time, so after the first install only what changed is rebuilt.
.venv/core: .venv/tools setup.py $(CORE_SOURCES)
	@echo "Building the core. The first time takes a minute."
	@if [ -e $@ ]; then $(BIN)/python setup.py -q build_ext --inplace; \
	else $(BIN)/pip install -q --no-build-isolation -e .; fi
	touch $@

.venv/test .venv/lint .venv/browser .venv/webdriver .venv/wheels: .venv/tools
	$(BIN)/pip install -q --group $(@F)
	touch $@

# The page's linter, and the accessibility checker of its tests.
node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
