# The speech and pipecat extras need 3.14. Without it, take the python3 that holds outside
# this folder, since a version manager would refuse the one that .python-version names.
WHERE := -c 'import sys; print(sys.executable)'
PYTHON ?= $(shell python3.14 $(WHERE) 2>/dev/null || (cd / && python3 $(WHERE)))
BIN := .venv/bin
EXTRAS = dev,livekit$(if $(filter 3.14.%,$(shell $(BIN)/python -V)),$(VOICE))
VOICE := ,speech,pipecat

.PHONY: demo test lint bench

demo: .venv/base
	$(BIN)/askwell train restaurant
	$(BIN)/askwell eval restaurant --strategy handcrafted --strategy tuned --strategy learnt
	@if [ -t 0 ]; then $(BIN)/askwell chat restaurant; else $(BIN)/askwell chat restaurant --simulate --seed 1; fi

test: .venv/dev
	$(BIN)/pytest -q -rs -n 2

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev
	$(BIN)/python benchmarks/everything.py

$(BIN)/python:
	"$(PYTHON)" -m venv .venv

.venv/base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[$(EXTRAS)]"
	touch $@ .venv/base
