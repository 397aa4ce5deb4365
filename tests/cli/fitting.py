"""The fit and check commands."""

import json
import math
import shutil
from pathlib import Path

from harness import SCRATCH, CommandTest, document, main


def write_sash(name: str, scale: float = 1.0) -> None:
    """A band around the default person's waist."""
    sides = 16
    lines = [
        f"v {scale * 0.18 * math.sin(angle)} {scale * height} {scale * (0.02 + 0.14 * math.cos(angle))}"
        for height in (0.98, 1.08)
        for angle in (2 * math.pi * side / sides for side in range(sides))
    ]
    lines += [
        f"f {a + 1} {(a + 1) % sides + 1} {(a + 1) % sides + 1 + sides} {a + 1 + sides}" for a in range(sides)
    ]
    (SCRATCH / name).write_text("\n".join(lines) + "\n")


class Fitting(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.rmtree(SCRATCH / "game", ignore_errors=True)
        write_sash("sash.obj")

    def fit(
        self, *more: str | Path, mesh: str | Path = "sash.obj", name: str = "sash", slot: str = "belt"
    ) -> tuple[str | Path, ...]:
        """The command line."""
        return ("fit", mesh, "--slot", slot, "--name", name, "-o", "game/art", *more)

    def test_from_a_file_to_a_dressed_person(self) -> None:
        self.kkhuman(*self.fit())
        listed = json.loads(self.kkhuman("styles", "--json", "--assets", "game/art").stdout)
        self.assertIn({"name": "sash", "slot": "belt"}, listed["garments"])
        code = self.kkhuman(
            "code", "default", "--assets", "game/art", "--wear", "sash=#ff0000"
        ).stdout.strip()
        self.kkhuman("bake", code, "--assets", "game/art", "-o", "dressed.glb")
        sash = next(one for one in document(SCRATCH / "dressed.glb")["materials"] if one["name"] == "sash")
        self.assertEqual(sash["pbrMetallicRoughness"]["baseColorFactor"], [1, 0, 0, 1])

    def test_a_refusal_names_its_cause_and_writes_nothing(self) -> None:
        write_sash("huge.obj", 100)
        self.refused(1, "centimetres", *self.fit(mesh="huge.obj"))
        self.refused(1, 'called "Cape"', *self.fit("--take", "Cape"))
        self.refused(2, "the slots are", *self.fit(slot="tail"))
        self.refused(2, "--name", *self.fit(name="../sash"))
        self.refused(2, "--move", *self.fit("--move", "1,2"))
        self.assertFalse((SCRATCH / "game").exists())

    def test_a_hat_is_placed_unasked_only_from_its_own_origin(self) -> None:
        self.refused(1, "--place", *self.fit(slot="hat"))
        self.kkhuman(*self.fit("--place", slot="hat"))
        helmet = self.fit(mesh=self.shared("data/props/helmet.glb"), name="helmet", slot="hat")
        self.assertIn("put on the head", self.kkhuman(*helmet).stderr)
        sword = self.fit(mesh=self.shared("data/props/sword_1handed.gltf"), name="sword", slot="prop")
        self.refused(1, "model it on the body", *sword)

    def test_a_backup_does_not_take_an_assets_place(self) -> None:
        self.kkhuman(*self.fit())
        art = SCRATCH / "game/art"
        shutil.copy(art / "sash.kkhasset", art / "sash - Copy.kkhasset")
        report = json.loads(self.kkhuman("check", "game/art", "--json", "--no-sheet", status=1).stdout)
        unused = [asset["file"] for asset in report["assets"] if "problem" in asset]
        self.assertEqual(unused, ["sash - Copy.kkhasset"])

    def test_takes_chosen_meshes_and_another_body(self) -> None:
        self.kkhuman(
            *self.fit(
                "--take",
                "King_Feet",
                mesh=self.shared("data/outfits/king.glb"),
                name="sabatons",
                slot="shoes",
            )
        )
        hero = self.shared("data/ual/base-characters/Superhero_Male_FullBody.gltf")
        self.kkhuman(
            *self.fit(
                "--on", hero, mesh=self.shared("data/ual/hair/Hair_Beard.gltf"), name="full", slot="beard"
            )
        )
        self.kkhuman(
            "bake",
            "default",
            "--assets",
            "game/art",
            "--wear",
            "sabatons",
            "--beard",
            "full",
            "-o",
            "dressed.glb",
        )
        names = {material["name"] for material in document(SCRATCH / "dressed.glb")["materials"]}
        self.assertLessEqual({"sabatons", "full"}, names)

    def test_check_reports_poke_through_and_names_what_it_cannot_use(self) -> None:
        write_sash("tight.obj")
        self.kkhuman(*self.fit())
        self.kkhuman(*self.fit("--move", "0,0,0.07", mesh="tight.obj", name="tight"))
        report = json.loads(self.kkhuman("check", "game/art", "--json", "--no-sheet").stdout)
        sash, tight = report["assets"]
        self.assertEqual(sash["poke_through_percent"], 0)
        self.assertGreater(tight["poke_through_percent"], 0.5)
        self.assertGreater(tight["deepest_mm"], 5)
        art = SCRATCH / "game/art"
        (art / "tight.kkhasset").write_bytes((art / "tight.kkhasset").read_bytes()[:-9])
        shutil.copy(SCRATCH / "sash.obj", art / "raw.obj")
        (art / "readme.txt").write_text("Our art.")
        report = json.loads(self.kkhuman("check", "game/art", "--json", "--no-sheet", status=1).stdout)
        self.assertIn("cut short", report["assets"][1]["problem"])
        self.assertEqual(len(report["unusable"]), 1)
        self.assertRegex(report["unusable"][0], "raw.obj.*kkhuman fit")


if __name__ == "__main__":
    main()
