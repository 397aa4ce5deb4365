"""Checks the shape of src/: includes point one way, and no two types share a name."""

import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Lowest first. A folder may include only itself and those before it.
FOLDERS = """
    base geometry image pack shape look body anim io autorig part catalogue makehuman skin face
    accessory garment hair fitted sim budget human custom anatomy speech acting export sculpt creator
""".split()  # noqa: SIM905

INCLUDE = re.compile(r'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)
DEFINITION = re.compile(r"\b(?:struct|union|enum)\s+(kkh_\w+)\s*\{")
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)


def sources(folder: str) -> dict[Path, str]:
    paths = sorted((ROOT / folder).rglob("*.[ch]"))
    return {path.relative_to(ROOT): COMMENT.sub("", path.read_text(encoding="utf-8")) for path in paths}


def wrong_includes(files: dict[Path, str]) -> list[str]:
    faults = []
    for path, text in files.items():
        folder = path.parts[1]
        if folder not in FOLDERS:
            faults.append(f"{path}: give {folder}/ its place in {Path(__file__).name}")
            continue
        allowed = FOLDERS[: FOLDERS.index(folder) + 1]
        for name in INCLUDE.findall(text):
            if name.split("/")[0] not in allowed or ".." in name:
                faults.append(f"{path}: includes {name}, which is not in or below {folder}/")
    return faults


def repeated_types(files: dict[Path, str]) -> list[str]:
    places = defaultdict(list)
    for path, text in files.items():
        for name in set(DEFINITION.findall(text)):
            places[name].append(str(path))
    return [f"{name} is defined in {' and '.join(paths)}" for name, paths in places.items() if len(paths) > 1]


def main() -> int:
    library = sources("src")
    faults = wrong_includes(library) + repeated_types(library | sources("include"))
    print("\n".join(faults) or f"{len(library)} files are in order")
    return 1 if faults or not library else 0


if __name__ == "__main__":
    sys.exit(main())
