PYTHON ?= python3
BIN := .venv/bin
SITE_SOURCES := $(shell find web models backend/tickercast/spec -path web/dist -prune -o -type f -print)

.PHONY: run setup test test-browsers quick lint lock chromium

run: setup
	@$(BIN)/tickercast serve

setup: .venv/.installed web/dist/index.html

test: setup chromium lint
	npm test
	TICKERCAST_OFFLINE=1 $(BIN)/pytest -n 2 --dist loadfile

test-browsers: setup
	@for program in firefox-esr geckodriver WebKitWebDriver xvfb-run; do command -v $$program >/dev/null \
		|| { echo "This needs $$program: sudo apt-get install firefox-esr webkit2gtk-driver xvfb xauth," \
			"and geckodriver from Mozilla or conda-forge"; exit 1; }; done
	TICKERCAST_OFFLINE=1 xvfb-run -a $(BIN)/pytest tests/browser/firefox_and_webkit.py

quick: setup
	npm test & web=$$!; $(BIN)/pytest -q -n 2 -m "not slow" tests/python --ignore tests/python/training && wait $$web

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run lint

lock: | .uv/bin/uv
	.uv/bin/uv export --quiet --extra train --no-emit-project --no-hashes --no-annotate --no-header --output-file requirements.lock

chromium:
	@command -v chromium >/dev/null && command -v chromedriver >/dev/null \
		|| { apt-get update && apt-get install -y chromium chromium-driver; } >/dev/null 2>&1 \
		|| { echo "The tests need chromium and chromedriver: sudo apt-get install chromium chromium-driver"; false; }

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv

# TensorFlow sets the range of Pythons. uv downloads one if the machine has none.
.venv/.installed: pyproject.toml requirements.lock | .uv/bin/uv
	.uv/bin/uv venv --quiet --allow-existing --python ">=3.11,<3.13" .venv
	.uv/bin/uv pip install --quiet --python .venv --requirements requirements.lock --editable ".[train]"
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

web/dist/index.html: node_modules/.package-lock.json $(SITE_SOURCES)
	npm run build
