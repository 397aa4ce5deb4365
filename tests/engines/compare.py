"""compare.py STEM ENGINE: checks what an importer made of STEM.glb against the library's own skinning.

fixture.c writes STEM.json and STEM.f32, and the importer's script STEM.ENGINE.json and STEM.ENGINE.f32.
"""

import itertools
import json
import math
import struct
import sys
from collections import defaultdict
from pathlib import Path

Point = tuple[float, ...]
Vertex = tuple[Point, Point]  # at rest, and posed

SAME_PLACE = 2e-5  # metres
TOLERANCE = 1e-4
CELL = 0.002


def read_vertices(path: str) -> list[Vertex]:
    return [(six[:3], six[3:]) for six in struct.iter_unpack("<6f", Path(path).read_bytes())]


def height(vertices: list[Vertex]) -> float:
    return max(rest[1] for rest, _ in vertices) - min(rest[1] for rest, _ in vertices)


def worst_error(ours: list[Vertex], theirs: list[Vertex]) -> float:
    """Importers renumber vertices, so each of ours is found by its place at rest."""
    cells: defaultdict[tuple[int, ...], list[Vertex]] = defaultdict(list)
    for vertex in theirs:
        if not all(map(math.isfinite, vertex[0] + vertex[1])):
            return math.inf
        spans = ({int((axis - SAME_PLACE) // CELL), int((axis + SAME_PLACE) // CELL)} for axis in vertex[0])
        for cell in itertools.product(*spans):
            cells[cell].append(vertex)

    def error(rest: Point, posed: Point) -> float:
        near = cells[tuple(int(axis // CELL) for axis in rest)]
        twins = (math.dist(posed, moved) for place, moved in near if math.dist(rest, place) < SAME_PLACE)
        return min(twins, default=math.inf)

    return max(error(*vertex) for vertex in ours)


def main(stem: str, engine: str) -> None:
    wanted = json.loads(Path(f"{stem}.json").read_text())
    found = json.loads(Path(f"{stem}.{engine}.json").read_text())
    ours = read_vertices(f"{stem}.f32")
    theirs = read_vertices(f"{stem}.{engine}.f32")
    error = worst_error(ours, theirs)
    print(
        f"{found['version']}, {Path(stem).name}: {found['joints']} joints, {found['morphs']} morphs, "
        f"{height(theirs):.4f} m tall; {len(ours)} vertices within {1000 * error:.4f} mm mid-clip"
    )
    faults = [
        f"{key}: {found[key]}, not {wanted[key]}"
        for key in ("joints", "morphs", "triangles", "clips")
        if found[key] != wanted[key]
    ]
    if abs(height(theirs) - height(ours)) > TOLERANCE:
        faults.append(f"the height should be {height(ours):.4f} m")
    if error > TOLERANCE:
        faults.append("a vertex is missing, or is not where kkh_skin has it")
    if max(math.dist(*vertex) for vertex in ours) < 0.2:
        faults.append("the fixture hardly moves, so it proves nothing")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
