PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test installs bench browser

demo: .venv/installed
	$(BIN)/ratingbook rate examples/club-season.csv --rules uscf-classic --roster examples/club-roster.csv
	@echo
	@echo "To see the web site on an invented club, run: $(BIN)/ratingbook demo"

test: .venv/installed-test browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --dist worksteal

# The site's tests drive Chromium: RATINGBOOK_CHROMIUM, else one on the PATH, else Playwright's own.
browser: .venv/installed-test
	@$(BIN)/python tests/chromium.py \
	|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium && $(BIN)/python tests/chromium.py; } \
	|| $(BIN)/playwright install chromium

# Real installs, with downloads: make installs PYTHONS="python3.11 python3.15"
installs: .venv/installed-test
	$(BIN)/python tests/installed.py $(PYTHONS)

bench: .venv/installed-bench
	$(BIN)/python benchmarks/run.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[$*]"
	$(BIN)/python -m compileall -q src
	touch $@
