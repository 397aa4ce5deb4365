"""Exit statuses, messages and results of the commands that draw nothing."""

import json
from array import array
from pathlib import Path

from harness import PACK, SCRATCH, CommandTest, main

AGE = "macrodetails/Age"


def floats(path: Path) -> "array[float]":
    """The float32 values of a file."""
    return array("f", path.read_bytes())


class Usage(CommandTest):
    """Mistakes in the command line."""

    def test_every_command_has_help(self) -> None:
        overview = self.kkhuman("--help").stdout
        for command in ("cook", "sliders", "bake", "shape", "code", "convert", "info", "render", "styles"):
            self.assertIn(f"\n  {command} ", overview)
            result = self.kkhuman(command, "--help")
            self.assertTrue(result.stdout.startswith(f"usage: kkhuman {command}"))
            self.assertEqual(result.stderr, "")

    def test_bad_usage_is_status_2(self) -> None:
        bake = "bake default -o never.glb"
        for line, cause in {
            "": "a command is needed",
            "bak": 'did you mean "bake"',
            "bake": "needs LOOK",
            "bake default": "needs -o",
            "bake default -o": "needs a value",
            "bake default -o --face": "needs a value",
            "bake default -o never.png": "writes a .glb",
            "convert default -o never.txt": ".kkhuman or .mhm",
            f"{bake} extra": "one argument too many",
            f"{bake} --tangent": 'did you mean "--tangents"',
            f"{bake} --face=1": "takes no value",
            f"{bake} --lod 4": "from 0 to 3",
            f"{bake} --lod -1": "from 0 to 3",
            f"{bake} --lod 1 --lod 2": "given twice",
            f"{bake} --rig mixamo": "makehuman|ual",
            f"{bake} --rest t": "needs --rig ual",
            f"{bake} --set {AGE}": "NAME=VALUE",
            f"{bake} --skin #12345g": "takes a colour",
            f"{bake} --hair-length nan": "from 0 to 2",
        }.items():
            with self.subTest(line):
                self.refused(2, cause, *line.split())
        self.refused(2, "KKH_KERNEL", "info", "default", kernel="mmx")
        self.assertEqual(list(SCRATCH.glob("never*")), [])


class BadInput(CommandTest):
    """Input that cannot be used is status 1, and leaves the old file whole."""

    def test_bad_looks_and_clips(self) -> None:
        (SCRATCH / "kept.glb").write_text("old")
        (SCRATCH / "junk.mhm").write_bytes(b"\0\1\2")
        for line, cause in {
            "default --set macrodetails/Gendre=1": '"macrodetails/Gender"',
            f"default --set {AGE}=nan": "not a finite number",
            f"default --set {AGE}=1e99": "not a finite number",
            f"default --set {AGE}=0,5": "not a finite number",
            "defualt": "is no file",
            "random:-1": "random:SEED",
            "random:18446744073709551616": "random:SEED",
            "absent.mhm": "absent.mhm",
            "junk.mhm": "junk.mhm",
            "kh1.AAAA": "code",
            "default --clip wallk": 'did you mean "walk"',
            "default --clip absent.bvh#run": "absent.bvh",
            "default --assets absent": "absent",
        }.items():
            with self.subTest(line):
                self.refused(1, cause, "bake", "-o", "kept.glb", *line.split())
        self.assertEqual((SCRATCH / "kept.glb").read_text(), "old")
        self.refused(1, "absent/new.glb", "bake", "default", "-o", "absent/new.glb")

    def test_bad_packs(self) -> None:
        sound = PACK.read_bytes()
        middle = 1_000_000  # within the body's chunks: the prepared parts after them may be lost
        packs = {
            "empty": b"",
            "foreign": b"glTF" + sound[4:4096],
            "short": sound[:middle],
            "damaged": sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :],
        }
        for name, content in packs.items():
            (SCRATCH / f"{name}.kkhpack").write_bytes(content)
        for name in (*packs, "absent"):
            with self.subTest(name):
                self.refused(1, f"{name}.kkhpack", "sliders", "--pack", f"{name}.kkhpack")


class Results(CommandTest):
    """What the commands print and write."""

    def test_sliders_lists_the_whole_pack(self) -> None:
        sliders = {slider["name"]: slider for slider in json.loads(self.kkhuman("sliders", "--json").stdout)}
        self.assertEqual(len(sliders), self.info(PACK)["sliders"])
        self.assertEqual([sliders[AGE][key] for key in ("min", "max", "default")], [0, 1, 0.5])
        self.assertEqual(len(self.kkhuman("sliders").stdout.splitlines()), len(sliders) + 1)

    def test_a_look_is_the_same_person_in_every_form(self) -> None:
        facts = self.info("random:7")
        code = self.kkhuman("code", "random:7").stdout.strip()
        old_code = self.kkhuman("code", code, "--format", "kh1").stdout.strip()
        self.assertEqual((code[:4], old_code[:4]), ("kh2.", "kh1."))
        self.kkhuman("convert", code, "-o", "seven.kkhuman")
        self.kkhuman("convert", "seven.kkhuman", "--output=Seven.MHM")
        for look in (code, f"https://example.com/?look={code}&a=1", "seven.kkhuman", "Seven.MHM"):
            self.assertEqual(self.info(look)["hash"], facts["hash"], look)
        # kh1 has no room for marks, brows, lashes or a garment's pattern.
        plain = ("--mark=none", "--brows=none", "--lashes=none", "--wear=none")
        self.assertEqual(self.info(old_code, "--wear=none")["hash"], self.info(code, *plain)["hash"])
        scalar = self.info("random:7", kernel="scalar")
        self.assertEqual((scalar["kernel"], scalar["hash"]), ("scalar", facts["hash"]))
        self.assertEqual(facts["pack_id"], self.info(PACK)["pack_id"])

    def test_each_option_changes_the_bake(self) -> None:
        styles = json.loads(self.kkhuman("styles", "--json").stdout)
        hair = ["--hair", "long"]
        polo = ["--wear", "polo", "--wear", "jeans"]
        garment = styles["garments"][0]["name"]
        self.assertIn("long", [style["name"] for style in styles["hair"]])
        changes = [
            [],
            ["--set", f" {AGE} = 0.9"],
            ["--skin", "#402818"],
            ["--rig", "UAL"],
            ["--rig", "ual", "--rest", "t"],
            ["--tangents"],
            ["--wear", garment],
            ["--wear", f"{garment}=#ff0000"],
            hair,
            [*hair, "--hair-colour", "#ff0000,#0000ff"],
            [*hair, "--hair-length", "0.5"],
            [*hair, "--fringe", "1"],
            [*hair, "--parting", "1"],
            [*hair, "--hairline", "1"],
            ["--beard", "goatee"],
            ["--mark", "lipstick"],
            ["--wear", "glasses"],
            polo,
            [*polo, "--garment-fit", "polo=-1"],
            [*polo, "--tuck", "polo"],
            [*polo, "--pattern", "polo=stripes"],
        ]
        hashes = [self.info("default", *change)["hash"] for change in changes]
        self.assertEqual([hashes.index(each) for each in hashes], list(range(len(changes))))

    def test_a_colour_may_be_typed_in_either_way(self) -> None:
        codes = [
            self.kkhuman("code", "default", "--iris", each).stdout for each in ("#20a0ff", "20A0FF", "20a000")
        ]
        self.assertEqual(codes[0], codes[1])
        self.assertNotEqual(codes[0], codes[2])

    def test_notes_go_to_stderr_and_into_info(self) -> None:
        result = self.kkhuman("info", "default", "--json", "--set", f"{AGE}=2", "--wear", 'no "such" thing')
        facts = json.loads(result.stdout)
        self.assertEqual(facts["age_years"], 90)
        self.assertEqual(len(facts["skipped"]), 2)
        self.assertEqual(result.stderr, "".join(f"kkhuman: note: {note}\n" for note in facts["skipped"]))


class AgainstMakeHuman(CommandTest):
    """`shape` and `info` beside what MakeHuman itself computed."""

    def setUp(self) -> None:
        super().setUp()
        self.looks = self.shared("reference/looks")
        if self.info(PACK)["targets"] != 1280:
            self.lacks("a pack of MakeHuman's own data")

    def assert_same_shape(self, name: str, reference: str, *options: str | Path) -> None:
        """Every coordinate is within 0.1 mm, once MakeHuman's decimetres are stood on the floor."""
        skin_vertices = 13380
        floor = min(floats(self.looks / f"{name}.positions.f32")[1 : 3 * skin_vertices : 3])
        self.kkhuman("shape", self.looks / f"{name}.mhm", "-o", "shape.f32", *options)
        pairs = zip(
            floats(SCRATCH / "shape.f32"), floats(self.looks / f"{name}.{reference}.f32"), strict=True
        )
        worst = max(
            abs(ours - 0.1 * (theirs - floor * (at % 3 == 1))) for at, (ours, theirs) in enumerate(pairs)
        )
        self.assertLess(worst, 1e-4, name)

    def test_shapes(self) -> None:
        names = [path.stem for path in self.looks.glob("*.mhm")]
        self.assertGreater(len(names), 10)
        for name in names:
            self.assert_same_shape(name, "positions")

    def test_a_fitted_asset(self) -> None:
        shoes = next(self.shared("data/assets").rglob("shoes01.mhclo"))
        self.assert_same_shape("example", "shoes01", "--fit", shoes)

    def test_height(self) -> None:
        expected = json.loads((self.looks / "example.json").read_text())["height_cm"] / 100
        self.assertAlmostEqual(self.info(self.looks / "example.mhm")["height"], expected, delta=2e-4)


if __name__ == "__main__":
    main()
