"""Presets, measures, blends and relatives, from the command line."""

import json

from harness import SCRATCH, CommandTest, main

MOTHER, FATHER = "preset:long-braids", "preset:beard-and-flannel"


class Sculpting(CommandTest):
    def test_a_preset_is_a_look_and_a_game_replaces_them(self) -> None:
        listed = json.loads(self.kkhuman("styles", "--json").stdout)
        self.assertGreaterEqual(len(listed["presets"]), 16)
        self.assertIn({"name": "nose/button", "label": "Button"}, listed["part_presets"])
        self.refused(1, 'no preset "nobody"', "code", "preset:nobody")
        (SCRATCH / "game/presets").mkdir(parents=True, exist_ok=True)
        code = self.kkhuman("vary", MOTHER, "--seed", "3").stdout
        self.kkhuman("vary", MOTHER, "--seed", "3", "-o", "game/presets/Town guard.kkhuman")
        listed = json.loads(self.kkhuman("styles", "--json", "--assets", "game").stdout)
        self.assertEqual(listed["presets"], [{"name": "Town guard", "label": "Town guard"}])
        self.assertEqual(self.kkhuman("code", "preset:town guard", "--assets", "game").stdout, code)

    def test_measures_read_back_and_a_miss_is_named(self) -> None:
        asked = ["--height", "182", "--waist", "90", "--inside-leg", "84.5", "--json"]
        made = json.loads(self.kkhuman("measure", FATHER, *asked).stdout)
        read = json.loads(self.kkhuman("measure", made["code"], "--json").stdout)
        self.assertEqual(made["missed"], [])
        for key, metres in {"height": 1.82, "waist": 0.9, "inside_leg": 0.845}.items():
            self.assertAlmostEqual(read[key], metres, delta=0.003)
        result = self.kkhuman("measure", "default", "--height", "170", "--hips", "300", "--json")
        self.assertEqual(json.loads(result.stdout)["missed"], ["hips"])
        self.assertIn("--hips 300 could not be met", result.stderr)
        self.refused(2, "--height", "measure", "default", "--height", "1.8")

    def test_blends_and_relatives(self) -> None:
        father = self.kkhuman("code", FATHER).stdout
        self.assertEqual(self.kkhuman("blend", MOTHER, FATHER, "--amount", "1").stdout, father)
        son = ["relative", MOTHER, FATHER, "--seed", "5", "--years", "13", "--gender", "male"]
        self.assertEqual(self.kkhuman(*son).stdout, self.kkhuman(*son, kernel="scalar").stdout)
        self.kkhuman(*son, "-o", "son.kkhuman")
        shape = json.loads((SCRATCH / "son.kkhuman").read_text(encoding="utf-8"))["shape"]
        self.assertAlmostEqual(shape["macrodetails/Age"], 0.25, delta=0.004)
        self.assertEqual(shape["macrodetails/Gender"], 1)
        self.refused(2, "--seed", "relative", MOTHER, FATHER, "--seed", "-1")


if __name__ == "__main__":
    main()
