# shellcheck shell=bash
# The tools that prove the watch apps' wiring and the ABI builds.
apt_install qemu-user
conda_install zig zig=0.15.2
export PATH="$PATH:$TOOLS/zig/bin" ZIG_GLOBAL_CACHE_DIR="$TOOLS/zig-cache"
