# shellcheck shell=bash
# A second C compiler, and a third JavaScript engine.
apt_install clang
export PATH="$PATH:$PWD/node_modules/.bin"
