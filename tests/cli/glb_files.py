"""Every kind of .glb that we write passes Khronos' validator with no error and no warning."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

from harness import PACK, SCRATCH, CommandTest, document, main

TESTS = Path(__file__).parent.parent


class Validator(CommandTest):
    """The files of `bake`, of `rig` and of the writer's own tests."""

    def setUp(self) -> None:
        super().setUp()
        if not shutil.which("node") or not (TESTS / "node_modules/gltf-validator").exists():
            self.lacks("node and gltf-validator")

    def complaints(self, *paths: Path) -> str:
        """What the validator says of the files."""
        result = subprocess.run(
            ["node", TESTS / "cli/validate.js", *paths], capture_output=True, encoding="utf-8", check=False
        )
        self.assertEqual(result.returncode != 0, result.stdout != "", result.stderr)
        return result.stdout[:4000]

    def write(self, name: str, *arguments: str | Path) -> Path:
        """Runs a command that writes NAME.glb."""
        self.kkhuman(*arguments, "-o", f"{name}.glb")
        return SCRATCH / f"{name}.glb"

    def test_baked_people(self) -> None:
        files = [
            self.write("plain", "bake", "default"),
            self.write(
                "moving",
                "bake",
                "default",
                "--wear",
                "jeans",
                "--hair",
                "long",
                "--clip",
                "walk",
                "--clip",
                "idle",
            ),
            self.write(
                "ual", "bake", "default", "--rig", "ual", "--rest", "t", "--tangents", "--clip", "walk"
            ),
        ]
        self.assertEqual(self.complaints(*files), "")
        plain, moving, ual = map(document, files)
        self.assertLessEqual(
            {"skin", "eyes", "teeth", "tongue"}, {each["name"] for each in plain["materials"]}
        )
        self.assertEqual([each["name"] for each in moving["animations"]], ["walk-loop", "idle-loop"])
        self.assertNotIn("COLOR_0", str(moving))
        self.assertEqual(len(ual["skins"][0]["joints"]), 65)

    def test_random_people_at_each_level(self) -> None:
        files = [self.write(f"level{lod}", "bake", f"random:{lod}", "--lod", lod) for lod in "0123"]
        self.assertEqual(self.complaints(*files), "")

    def test_face_shapes(self) -> None:
        if self.info(PACK)["pose_units"] == 0:
            self.lacks("a pack with pose units")
        path = self.write("face", "bake", "default", "--morph", "jawOpen=0.5", "--say", 'Bob, "map"')
        self.assertEqual(self.complaints(path), "")
        mesh = document(path)["meshes"][0]
        (speech,) = document(path)["animations"]
        self.assertEqual((speech["name"], speech["channels"][0]["target"]["path"]), ("speech", "weights"))
        self.assertGreater(document(path)["accessors"][speech["samplers"][0]["input"]]["max"][0], 0.6)
        self.assertIn("socket_grip_r", [node.get("name") for node in document(path)["nodes"]])
        self.assertEqual(len(mesh["weights"]), 67)
        self.assertEqual(mesh["weights"][mesh["extras"]["targetNames"].index("jawOpen")], 0.5)
        root = document(path)
        for each in root["meshes"][1]["primitives"]:
            self.assertNotIn("targets", each)
        for each in mesh["primitives"]:
            offsets = [root["accessors"][target["POSITION"]] for target in each["targets"]]
            self.assertTrue(any(any(offset["min"] + offset["max"]) for offset in offsets))

    def test_a_file_carries_its_code_and_credits(self) -> None:
        extras = document(self.write("known", "bake", "random:5", "--lod", "3"))["asset"]["extras"]
        self.assertEqual(extras["code"], self.kkhuman("code", "random:5").stdout.strip())
        self.assertIn("CC0", extras["credits"][0]["licence"])

    def test_levels_in_one_file(self) -> None:
        path = self.write("levels", "bake", "random:2", "--levels", "3")
        self.assertEqual(self.complaints(path), "")
        root = document(path)
        counts = [
            sum(root["accessors"][each["indices"]]["count"] // 3 for each in mesh["primitives"])
            for mesh in root["meshes"]
        ]
        self.assertEqual(counts, [self.info("random:2", "--lod", lod)["triangles"] for lod in "012"])
        self.assertEqual(self.info(path)["triangles"], counts[0])
        self.assertLess([each["name"] for each in root["images"]].count("skin"), 3)

    def test_people_share_the_textures_beside_them(self) -> None:
        def images(name: str, *options: str) -> set[str]:
            path = self.write(name, "bake", "default", "--shared-textures", *options)
            self.assertEqual(self.info(path)["skipped"], [])
            return {each["uri"] for each in document(path)["images"]}

        pale, dark = (images(tone, "--skin", tone) for tone in ("f0ccb4", "3e281e"))
        self.assertGreater(len(pale & dark), len(pale) / 2)
        pale, dark = (images(tone, "--skin", tone, "--vertex-colours") for tone in ("f0ccb4", "3e281e"))
        self.assertEqual(pale, dark)

    def test_tinted_textures_keep_the_budget(self) -> None:
        for budget, most in (("mobile", 7.5e6), ("crowd", 0.3e6)):
            path = self.write(budget, "bake", "random:3", "--budget", budget, "--shared-textures")
            root = document(path)
            heads = [(SCRATCH / each["uri"]).read_bytes()[16:24] for each in root["images"]]
            self.assertLessEqual(
                sum(4 * w * h for w, h in (struct.unpack(">II", each) for each in heads)), most
            )
            self.assertEqual([len(mesh["primitives"]) for mesh in root["meshes"]], [1])

    def test_vrm(self) -> None:
        self.kkhuman(
            "bake", "random:1", "--hair", "long", "--lod", "2", "--licence", "open", "-o", "avatar.vrm"
        )
        self.assertEqual(self.complaints(SCRATCH / "avatar.vrm"), "")
        extensions = document(SCRATCH / "avatar.vrm")["extensions"]
        self.assertEqual(extensions["VRMC_vrm"]["meta"]["avatarPermission"], "everyone")
        self.assertGreater(len(extensions["VRMC_springBone"]["springs"]), 3)
        self.assertEqual(self.info("avatar.vrm")["kind"], "character")
        self.kkhuman("bake", "default", "--hair", "none", "--lod", "3", "-o", "bald.vrm")
        self.assertEqual(document(SCRATCH / "bald.vrm")["extensionsUsed"], ["VRMC_vrm"])
        self.refused(2, "always --rig ual", "bake", "default", "--rig", "makehuman", "-o", "never.vrm")

    def test_spring_bones(self) -> None:
        outfit = ["--wear", "cape", "--lod", "2", "--levels", "2"]
        self.kkhuman("bake", "default", *outfit, "--spring-bones", "-o", "sprung.glb")
        self.assertEqual(self.complaints(SCRATCH / "sprung.glb"), "")
        springs = document(SCRATCH / "sprung.glb")["extensions"]["VRMC_springBone"]["springs"]
        self.assertEqual(sum(each["name"].startswith("cape_") for each in springs), 5)

    def test_other_peoples_meshes_clips_and_assets(self) -> None:
        data = self.shared("data")
        run = data / "bvh/cmu_09_03_run.bvh"
        files = [
            self.write(
                "assets",
                "bake",
                "default",
                "--assets",
                data / "assets",
                "--wear",
                "shoes01",
                "--hair",
                "long01",
            ),
            self.write("run", "bake", "default", "--clip", f"{run}#cmu_09_03_run"),
        ]
        self.assertEqual(self.complaints(*files), "")

    def test_rigged_meshes(self) -> None:
        meshes = self.shared("data/meshes")
        jog = self.shared("data/ual/def53/clips/Jog_Fwd_Loop.glb")
        dressed = ["--wear", "jeans", "--hair", "short", "--rest", "t"]
        files = [
            self.write("turned", "rig", meshes / "cesium_man.gltf", "--clip", "walk"),
            self.write("armed", "rig", meshes / "kaykit_rogue.glb", "--clip", jog),
            self.write("dressed", "rig", meshes / "makehuman_male_muscle.obj", *dressed),
        ]
        self.assertEqual(self.complaints(*files), "")
        turned, _, man = map(document, files)
        self.assertEqual([each["name"] for each in turned["animations"]], ["walk-loop"])
        self.assertEqual(len(man["skins"][0]["joints"]), 65)
        self.assertLessEqual({"jeans", "hair"}, {each["name"] for each in man["materials"]})

    def test_odd_bodies_and_that_a_fault_is_caught(self) -> None:
        subprocess.run([os.environ["KKH_GLB_TEST"]], capture_output=True, check=True)
        self.assertEqual(
            self.complaints(*(SCRATCH / f"{name}.glb" for name in ("small", "narrow", "wide"))), ""
        )
        spoilt = SCRATCH / "spoilt.glb"
        spoilt.write_bytes((SCRATCH / "small.glb").read_bytes().replace(b'"TANGENT"', b'"_ANGENT"'))
        self.assertIn("GENERATED_TANGENT_SPACE", self.complaints(spoilt))


if __name__ == "__main__":
    main()
