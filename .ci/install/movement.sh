# shellcheck shell=bash
# clang and lld build a C twin for wasm, and Chromium walks about the village.
apt_install clang lld chromium
