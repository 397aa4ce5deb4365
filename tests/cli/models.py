"""Models as people have them: VRM, FBX, compressed glTF, and files that are not what their names say."""

import struct
from pathlib import Path

from harness import SCRATCH, CommandTest, document, main

FIXTURES = Path(__file__).parent.parent / "fixtures"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 1234\n"


def accessor(path: Path, index: int) -> list[tuple[float, ...]]:
    """The elements of a packed float accessor."""
    data = path.read_bytes()
    root = document(path)
    found = root["accessors"][index]
    start = (
        28 + int.from_bytes(data[12:16], "little") + root["bufferViews"][found["bufferView"]]["byteOffset"]
    )
    layout = struct.Struct(f"<{found['type'][3]}f")
    return list(layout.iter_unpack(data[start : start + found["count"] * layout.size]))


class Models(CommandTest):
    """The rows about formats in the outside cases, and fixtures of our own."""

    def decoded(self, path: Path) -> Path:
        """Converts a model. Skips the test if the command was built without its decoder."""
        result = self.kkhuman("convert", path, "-o", f"{path.stem}.glb", status=None)
        if "built without it" in result.stderr:
            self.lacks("Assimp and meshoptimizer")
        self.assertEqual(result.returncode, 0, result.stderr)
        return SCRATCH / f"{path.stem}.glb"

    def assert_same_motion(self, clip: Path, control: Path) -> None:
        """Both clips turn each of our joints alike."""
        outputs = []
        for name, source in (("tried", clip), ("control", control)):
            self.kkhuman(
                "bake", "default", "--rig", "ual", "--lod", "3", "--clip", source, "-o", f"{name}.glb"
            )
            path = SCRATCH / f"{name}.glb"
            (moves,) = document(path)["animations"]
            turns = [each for each in moves["channels"] if each["target"]["path"] == "rotation"]
            outputs.append(
                [accessor(path, moves["samplers"][each["sampler"]]["output"])[-1] for each in turns]
            )
        for ours, theirs in zip(*outputs, strict=True):
            self.assertGreater(abs(sum(a * b for a, b in zip(ours, theirs, strict=True))), 0.9999)

    def test_each_format_gives_the_same_character(self) -> None:
        plain = self.info(FIXTURES / "gltf/figure.glb")
        for name in ("figure_draco.glb", "figure_meshopt.glb", "figure.fbx"):
            source = FIXTURES / "models" / name
            converted = self.decoded(source)
            self.assertNotIn("compression", str(document(converted)))
            for facts in (self.info(source), self.info(converted)):
                self.assertEqual((facts["kind"], facts["triangles"]), ("character", plain["triangles"]), name)
                self.assertAlmostEqual(facts["height"], plain["height"], delta=0.002, msg=name)
        self.assertEqual(self.info(SCRATCH / "figure_draco.glb")["clips"], plain["clips"])
        self.assertEqual(self.info(SCRATCH / "figure_draco.glb")["joints"], plain["joints"])

    def test_a_meshopt_clip_plays_as_the_plain_one(self) -> None:
        packed = self.shared("cases/meshopt.glb")
        self.decoded(packed)
        self.assert_same_motion(packed, self.shared("cases/control.gltf"))

    def test_a_captured_fbx_keeps_the_feet_below_the_hips(self) -> None:
        source = self.shared("data/fbx/cmu_91_51_jump.fbx")
        self.assertAlmostEqual(self.info(self.decoded(source))["clips"][0]["seconds"], 4, delta=0.1)
        self.kkhuman("bake", "default", "--rig", "ual", "--lod", "3", "--clip", source, "-o", "jump.glb")
        root = document(SCRATCH / "jump.glb")
        (moves,) = root["animations"]
        legs = [
            each for each in moves["channels"] if root["nodes"][each["target"]["node"]]["name"][:5] == "thigh"
        ]
        self.assertEqual(len(legs), 2)
        for channel in legs:
            rest = root["nodes"][channel["target"]["node"]]["rotation"]
            for key in accessor(SCRATCH / "jump.glb", moves["samplers"][channel["sampler"]]["output"]):
                self.assertGreater(
                    abs(sum(a * b for a, b in zip(key, rest, strict=True))), 0.6
                )  # 106 degrees

    def test_vrm_works_as_a_glb_does(self) -> None:
        boxes = self.shared("cases/boxes.vrm")
        facts = self.info(boxes, "--wear", "t-shirt")
        self.assertEqual(facts["kind"], "character")
        self.assertIn("t-shirt", [each["name"] for each in facts["surfaces"]])
        self.kkhuman("rig", boxes, "-o", "boxes.glb")
        self.assertEqual(len(self.info(self.shared("cases/names_vroid.vrma"))["clips"]), 1)

    def test_a_character_that_faces_away_is_dressed_as_one_that_does_not(self) -> None:
        away, control = (
            self.info(self.shared(f"cases/{name}.gltf"), "--wear", "t-shirt")
            for name in ("faces_minus_z", "control_skinned")
        )
        self.assertEqual(away["surfaces"], control["surfaces"])
        self.assertIn("turned to face +Z", away["skipped"][0])

    def test_an_mpfb_preset_is_a_tall_man(self) -> None:
        facts = self.info(self.shared("cases/mpfb_preset.json"), "--lod", "3")
        self.assertGreater(facts["height"], 1.85)
        self.assertGreater(facts["age_years"], 30)

    def test_an_fbx_with_nothing_in_it(self) -> None:
        self.decoded(FIXTURES / "models/figure.fbx")
        empty = self.shared("cases/header_only.fbx")
        self.refused(1, "an FBX file with nothing in it", "bake", "default", "--clip", empty, "-o", "no.glb")

    def test_damaged_files_are_refused_and_nothing_is_written(self) -> None:
        for name in ("figure_draco.glb", "figure.fbx"):
            self.decoded(FIXTURES / "models" / name)
            data = (FIXTURES / "models" / name).read_bytes()
            damaged = SCRATCH / f"damaged_{name}"
            damaged.write_bytes(data.replace(b"DRACO", b"DRAGO") if "draco" in name else data[:3000])
            self.refused(1, "Assimp says", "convert", damaged, "-o", "never.glb")
        self.assertFalse((SCRATCH / "never.glb").exists())

    def test_a_repeated_key_does_not_outlive_the_repacking(self) -> None:
        converted = self.decoded(FIXTURES / "models/repeated_keys.gltf")
        self.assertEqual(document(converted)["bufferViews"][0]["byteOffset"], 0)

    def test_every_reader_names_a_git_lfs_pointer(self) -> None:
        for kind in ("glb", "fbx", "obj", "bvh", "mhm", "kkhuman", "kkhpack"):
            (SCRATCH / f"pointer.{kind}").write_text(POINTER)
            self.refused(1, "Git LFS pointer", "info", f"pointer.{kind}")
        self.refused(1, "Git LFS pointer", "rig", "pointer.glb", "-o", "never.glb")
        self.refused(1, "Git LFS pointer", "convert", "pointer.fbx", "-o", "never.glb")


if __name__ == "__main__":
    main()
