"""blender --python fit_in_blender.py -- KKHUMAN FOLDER: the round trip of docs/your-own-art.md."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import kdtree

# Debian 12 pairs Blender 3.4's importer with a NumPy that has dropped this alias.
if "bool" not in vars(numpy):
    numpy.bool = bool

COMMAND, FOLDER = sys.argv[sys.argv.index("--") + 1 :]
TOLERANCE = 1e-4  # metres


def kkhuman(*arguments: str) -> None:
    subprocess.run([COMMAND, *arguments], cwd=FOLDER, check=True)


def import_person(name: str) -> list[Any]:
    """The meshes of a .glb, in an otherwise empty scene."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(Path(FOLDER, name)))
    return [item for item in bpy.data.objects if item.type == "MESH"]


def model_sash(body: Any) -> Any:
    """A band that is wrapped round the waist, and is left selected."""
    bpy.ops.mesh.primitive_cylinder_add(
        vertices=32, radius=0.2, depth=0.1, end_fill_type="NOTHING", location=(0, 0, 1.02)
    )
    sash = bpy.context.object
    wrap = sash.modifiers.new("wrap", "SHRINKWRAP")
    wrap.target, wrap.offset, wrap.wrap_mode = body, 0.012, "ABOVE_SURFACE"
    bpy.ops.object.modifier_apply(modifier="wrap")
    sash.data.materials.append(bpy.data.materials.new("colour"))
    return sash


def worn_points(meshes: list[Any], name: str) -> list[Any]:
    return [
        mesh.matrix_world @ mesh.data.vertices[vertex].co
        for mesh in meshes
        for face in mesh.data.polygons
        if mesh.data.materials[face.material_index].name.startswith(name)
        for vertex in face.vertices
    ]


def main() -> None:
    kkhuman("bake", "default", "-o", "body.glb")
    sash = model_sash(max(import_person("body.glb"), key=lambda mesh: len(mesh.data.vertices)))
    modelled = kdtree.KDTree(len(sash.data.vertices))
    for vertex in sash.data.vertices:
        modelled.insert(sash.matrix_world @ vertex.co, vertex.index)
    modelled.balance()
    bpy.ops.export_scene.gltf(filepath=str(Path(FOLDER, "sash.glb")), use_selection=True)
    bpy.ops.wm.obj_export(filepath=str(Path(FOLDER, "sash.obj")), export_selected_objects=True)
    for source in ("sash.glb", "sash.obj"):
        kkhuman("fit", source, "--slot", "belt", "--name", "sash", "-o", "art")
        kkhuman("bake", "default", "--assets", "art", "--wear", "sash=#a02020", "-o", "dressed.glb")
        points = worn_points(import_person("dressed.glb"), "sash")
        error = max(modelled.find(point)[2] for point in points)
        print(f"{source}: {len(points) // 3} triangles came back within {1000 * error:.3f} mm")
        if len(points) != 3 * 64 or error > TOLERANCE:
            sys.exit(1)
    kkhuman("check", "art", "--no-sheet")


main()
