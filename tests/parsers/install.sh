# shellcheck shell=bash
# The parsers and the code that the real-parser checks and the benchmarks share.

# shellcheck source=.ci/install.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../.ci/install.sh"

# Puts the parsers and code from npm in $1/node_modules, and Nmap's Lua in $1/nmap.
install_corpora() {
  npm install --silent --ignore-scripts --legacy-peer-deps --prefix "$1" \
    @jridgewell/trace-mapping@0.3.31 \
    acorn@8.19.2 graphql@16.16.0 @octokit/graphql-schema@16.0.0 test262-parser-tests@0.0.5 \
    typescript@5.9.3 three@0.188.0 react@18.3.1 react-dom@18.3.1 vue@3.5.13 lodash@4.17.21 jquery@3.7.1 \
    moment@2.30.1 d3@7.9.0 axios@1.7.9 express@4.21.2 rxjs@7.8.1 core-js@3.39.0 prettier@3.4.2 \
    eslint@8.57.1 webpack@5.97.1 chart.js@4.4.7 marked@15.0.4 handlebars@4.7.8 highlight.js@11.11.1
  if [[ ! -d $1/nmap ]]; then
    as_root apt-get update -qq
    (cd "$1" && apt-get download -qq nmap-common 2>/dev/null && dpkg -x nmap-common_*.deb nmap)
  fi
}

# Puts parse5 in $1/pages, with the tree-construction tests of html5lib-tests, which html5lib's source package holds.
# Its virtual environment also gets Django and Sphinx, for their templates.
install_pages() {
  npm install --silent --ignore-scripts --prefix "$1/pages" parse5@7.3.0
  if [[ ! -d $1/pages/html5lib-1.1 ]]; then
    python3 -m venv "$1/pages/python"
    "$1/pages/python/bin/pip" install --quiet 'setuptools<80' wheel
    "$1/pages/python/bin/pip" download --quiet --no-deps --no-binary :all: --no-build-isolation --dest "$1/pages" html5lib==1.1
    tar -xzf "$1/pages/html5lib-1.1.tar.gz" -C "$1/pages"
  fi
  "$1/pages/python/bin/pip" install --quiet django==5.2 sphinx==8.1.3 html5lib==1.1
}

# Puts the CSS parsers and style sheets from npm in $1/styles. The old versions are there for their hacks.
install_styles() {
  npm install --silent --ignore-scripts --legacy-peer-deps --prefix "$1/styles" \
    lightningcss@1.33.0 postcss@8.5.35 \
    bootstrap@5.3.3 bulma@1.0.2 tailwindcss@4.1.0 daisyui@5.0.0 open-props@1.7.7 @picocss/pico@2.0.6 \
    animate.css@4.1.1 github-markdown-css@5.8.1 @fontsource/roboto@5.1.0 tachyons@4.12.0 \
    old-bootstrap@npm:bootstrap@3.1.1 purecss@0.6.2 normalize.css@3.0.3 font-awesome@4.7.0 jquery-ui@1.10.5
}
