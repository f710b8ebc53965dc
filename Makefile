PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/sayso demo

test: .venv/installed-all
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder --every-finding

lint: .venv/installed-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-all: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[finetune,llm,ocr,postgres,ray,dev]'
	touch $@ .venv/installed
