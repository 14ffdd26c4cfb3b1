PYTHON ?= python3
BIN := .venv/bin
SITE_SOURCES := $(shell find web models backend/tickercast/spec -path web/dist -prune -o -type f -print)

.PHONY: run setup test test-browsers test-live test-web quick lint lint-python lint-web lock chromium

run: setup
	@$(BIN)/tickercast serve

setup: .venv/.installed web/dist/index.html

test: setup chromium
	$(MAKE) -j 2 lint-python lint-web test-web
	TICKERCAST_OFFLINE=1 $(BIN)/pytest -n 2 --dist loadfile

test-browsers: setup
	@for program in firefox-esr geckodriver WebKitWebDriver xvfb-run; do command -v $$program >/dev/null \
		|| { echo "This needs $$program: sudo apt-get install firefox-esr webkit2gtk-driver xvfb xauth," \
			"and geckodriver from Mozilla or conda-forge"; exit 1; }; done
	TICKERCAST_OFFLINE=1 xvfb-run -a $(BIN)/pytest tests/browser/firefox_and_webkit.py

# Asks every real source once, so it needs a network, and CI never runs it.
test-live: setup chromium
	$(BIN)/pytest -v --confcutdir tests/live tests/live/every_source.py

quick: setup
	npm test & web=$$!; $(BIN)/pytest -q -n 2 -m "not slow" tests/python --ignore tests/python/training && wait $$web

test-web: setup
	npm test

lint: lint-python lint-web

lint-python: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lint-web: setup
	npm run lint

lock: | .uv/bin/uv
	.uv/bin/uv export --quiet --extra train --extra skfolio --extra mcp --no-emit-project --no-hashes --no-annotate --no-header --output-file requirements.lock

chromium:
	@command -v chromium >/dev/null && command -v chromedriver >/dev/null \
		|| { apt-get update && apt-get install -y chromium chromium-driver; } >/dev/null 2>&1 \
		|| { echo "The tests need chromium and chromedriver: sudo apt-get install chromium chromium-driver"; false; }
	@# The tests take this quicker build of it where there is one.
	@command -v chromium-headless-shell >/dev/null || apt-get install -y chromium-headless-shell >/dev/null 2>&1 || true

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv

# TensorFlow sets the range of Pythons. uv downloads one if the machine has none.
.venv/.installed: pyproject.toml requirements.lock | .uv/bin/uv
	.uv/bin/uv venv --quiet --allow-existing --python ">=3.11,<3.13" .venv
	.uv/bin/uv pip install --quiet --python .venv --requirements requirements.lock --editable ".[train,skfolio,mcp]"
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

web/dist/index.html: node_modules/.package-lock.json $(SITE_SOURCES)
	npm run build
