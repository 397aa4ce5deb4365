"""Writes FOLDER/compile_commands.json with one command for each file named on stdin, and prints those files.

usage: tidy_commands.py COMPILE_COMMANDS FOLDER
"""

import json
import re
import sys
from pathlib import Path


def main() -> None:
    wanted = {Path(name).resolve() for name in sys.stdin.read().splitlines()}
    chosen: dict[str, dict[str, str]] = {}
    for entry in json.loads(Path(sys.argv[1]).read_text()):
        is_better = entry["file"] not in chosen or "KKH_WIDE_AVX2" in entry["command"]
        if is_better and Path(entry["file"]).resolve() in wanted:
            # Some files turn on GCC's loop vectoriser, by a flag that Clang refuses.
            entry["command"] = re.sub(r" -f(no-)?tree-loop-vectorize", "", entry["command"])
            chosen[entry["file"]] = entry
    Path(sys.argv[2], "compile_commands.json").write_text(json.dumps(list(chosen.values())))
    print("\n".join(chosen))


if __name__ == "__main__":
    main()
