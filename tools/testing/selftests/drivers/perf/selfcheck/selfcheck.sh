#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Check the uncore PMUs of a real board against a memory copy.
exec "$(dirname "$0")/uncorestat" --check "$@"
