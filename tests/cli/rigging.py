"""The `rig` command: its markers, its options and its refusals."""

import json

from harness import SCRATCH, CommandTest, main


class Rig(CommandTest):
    """Rigs a figure of boxes, 1.45 m tall."""

    def setUp(self) -> None:
        super().setUp()
        self.mesh = self.shared("data/meshes/rigged_figure.glb")

    def rig(self, *arguments: str) -> bytes:
        """The .glb that the options give."""
        self.kkhuman("rig", self.mesh, "-o", "figure.glb", *arguments)
        return (SCRATCH / "figure.glb").read_bytes()

    def test_markers_are_saved_edited_and_passed_back(self) -> None:
        guessed = self.rig("--save-markers", "saved.json")
        self.assertEqual(self.rig("--markers", "saved.json"), guessed)
        saved = json.loads((SCRATCH / "saved.json").read_text())
        self.assertEqual(len(saved["markers"]), 14)
        saved["markers"]["knee_l"][1] += 0.05
        (SCRATCH / "edited.json").write_text(json.dumps(saved))
        self.assertNotEqual(self.rig("--markers", "edited.json"), guessed)

    def test_the_size_and_the_facing_can_be_given(self) -> None:
        self.rig("--height", "2", "--facing", "-z", "--up", "y", "--save-markers", "given.json")
        facts = self.info("figure.glb")
        self.assertEqual((facts["kind"], facts["joints"]), ("character", 65))
        self.assertAlmostEqual(facts["height"], 2.0, places=4)
        given = json.loads((SCRATCH / "given.json").read_text())
        self.assertEqual(given["facing"], [0, 0, -1])
        self.assertLess(given["markers"]["wrist_l"][0], 0)

    def test_mistakes_write_nothing(self) -> None:
        (SCRATCH / "typo.json").write_text('{"markers": {"knee_left": [0, 0, 0]}}')
        (SCRATCH / "never.glb").unlink(missing_ok=True)
        hair = self.shared("data/ual/hair/Hair_Buzzed.gltf")
        self.refused(1, "no humanoid found", "rig", hair, "-o", "never.glb")
        for status, cause, options in (
            (1, 'typo.json: the key "knee_left" is unknown', "--markers typo.json"),
            (1, "absent.json", "--markers absent.json"),
            (1, "cannot face along", "--up z --facing -z"),
            (2, "not both", "--height 2 --unit 1"),
            (2, ".png", "--draw picture.jpg"),
            (2, ".json", "--save-markers figure.glb"),
        ):
            self.refused(status, cause, "rig", self.mesh, "-o", "never.glb", *options.split())
        self.assertFalse((SCRATCH / "never.glb").exists())


if __name__ == "__main__":
    main()
