# Publishes the symbols in hosting/symbols.txt to GitHub Pages. docs/hosting.md has the steps.
name: Nightly site

on:
  schedule:
    - cron: "37 22 * * 1-5" # After New York's close all year, and off the hour, when runs are delayed.
  push:
    branches: [main]
    paths: [hosting/symbols.txt, .github/workflows/nightly.yml]
  workflow_dispatch:

permissions:
  contents: write # For the ledger's branch.
  pages: write
  id-token: write

concurrency: nightly-site

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    env:
      TICKERCAST_HOME: ${{ github.workspace }}/home
    steps:
      - name: Check that Pages is turned on
        uses: actions/configure-pages@v6
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          cache: npm
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Install
        run: pip install --constraint requirements.lock .

      - name: Bring back the ledger
        run: hosting/ledger.sh restore

      - name: Update
        id: update
        continue-on-error: true # One failed symbol shouldn't keep the rest off the site.
        run: tickercast update --list hosting/symbols.txt --samples --to public

      - name: Stop if there is no site
        run: test -f public/index.html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
      - id: deploy
        uses: actions/deploy-pages@v5

      - name: Add to the ledger
        run: hosting/ledger.sh save

      - name: Report a failed symbol
        if: steps.update.outcome == 'failure'
        run: exit 1
