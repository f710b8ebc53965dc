# Untested: it has passed actionlint, and has not yet run.
name: Platforms

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  install:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - name: Install as the README says
        run: |
          uv tool install --python 3.13 .
          uv tool dir --bin >> "$GITHUB_PATH"
      - name: Get a first answer outside the checkout
        working-directory: ${{ runner.temp }}
        run: |
          sayso demo --preset fast
          sayso insights sayso-demo/export.csv --out insights.html
          sayso predict sayso-demo/model sayso-demo/export.csv --out labelled.xlsx
      - name: Test a job in a real server, downloads and language models
        run: |
          uv venv --python 3.13
          uv pip install --constraint constraints.txt --editable '.[llm,dev]'
          uv run --no-project pytest tests/server/operating/test_jobs.py tests/embedding/test_download.py tests/labelling/llm
