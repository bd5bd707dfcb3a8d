# shellcheck shell=bash
# The tools that must accept a release, and that build an unpacked one.
apt_install minisign cmake make
