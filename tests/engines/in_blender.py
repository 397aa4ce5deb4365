"""blender --python in_blender.py -- STEM: imports STEM.glb, poses it, and reports for compare.py."""

import json
import math
import sys
from array import array
from pathlib import Path
from typing import Any

import bpy
import numpy

# Debian 12 pairs Blender 3.4's importer with a NumPy that has dropped this alias.
if "bool" not in vars(numpy):
    numpy.bool = bool


def positions(mesh: Any) -> list[tuple[float, float, float]]:
    """As deformed, and in glTF's axes."""
    evaluated = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = (evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices)
    return [(point.x, point.z, -point.y) for point in points]


def pose(armature: Any, mesh: Any, wanted: dict[str, Any]) -> None:
    armature.data.pose_position = "POSE"
    tracks = armature.animation_data.nla_tracks
    armature.animation_data.action = tracks[wanted["clip"]].strips[0].action
    for name, weight in wanted["expression"].items():
        mesh.data.shape_keys.key_blocks[name].value = weight
    subframe, frame = math.modf(wanted["time"] * bpy.context.scene.render.fps)
    bpy.context.scene.frame_set(int(frame), subframe=subframe)


def photograph(path: str, height: float) -> None:
    """With Cycles, which needs no display."""
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(2.5, -4.33, height / 2), rotation=(math.pi / 2, 0, math.pi / 6))
    scene.camera = bpy.context.object
    scene.camera.data.lens = 160 / height
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0, -0.2))
    bpy.context.object.data.energy = 2.5
    scene.world = bpy.data.worlds.new("studio")
    scene.world.color = (0.45, 0.47, 0.5)
    scene.view_settings.view_transform = "Standard"
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 16
    scene.cycles.transparent_max_bounces = 64  # hair cards lie many deep
    scene.cycles.use_denoising = False
    scene.render.resolution_x, scene.render.resolution_y = 480, 720
    scene.render.filepath = path
    bpy.ops.render.render(write_still=True)


def main(stem: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=f"{stem}.glb")
    (armature,) = (one for one in bpy.context.scene.objects if one.type == "ARMATURE")
    meshes = [one for one in bpy.context.scene.objects if one.find_armature() == armature]
    (mesh,) = (one for one in meshes if one.data.shape_keys)
    armature.data.pose_position = "REST"
    rest = [point for each in meshes for point in positions(each)]
    pose(armature, mesh, json.loads(Path(f"{stem}.json").read_text()))
    posed = [point for each in meshes for point in positions(each)]
    numbers = (number for before, after in zip(rest, posed, strict=True) for number in before + after)
    Path(f"{stem}.blender.f32").write_bytes(array("f", numbers).tobytes())
    found = {
        "version": f"Blender {bpy.app.version_string}",
        "joints": len(armature.data.bones),
        "morphs": len(mesh.data.shape_keys.key_blocks) - 1,
        "triangles": sum(len(each.data.polygons) for each in meshes),
        "clips": sorted(track.name for track in armature.animation_data.nla_tracks),
    }
    Path(f"{stem}.blender.json").write_text(json.dumps(found))
    photograph(f"{stem}.blender.png", max(point[1] for point in rest))


main(sys.argv[-1])
