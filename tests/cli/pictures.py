"""What `render` draws, with no display."""

import os
import struct
import zlib

from harness import SCRATCH, CommandTest, main

Rows = list[bytearray]


def read_png(name: str) -> Rows:
    """The RGB rows of one of our pictures, all of which use the Paeth filter."""
    data = (SCRATCH / name).read_bytes()
    packed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    stride = 3 * int.from_bytes(data[16:20], "big") + 1
    lines = zlib.decompress(packed)
    rows = [bytearray(stride + 2)]
    for start in range(0, len(lines), stride):
        above, row = rows[-1], bytearray(3) + lines[start + 1 : start + stride]
        for at in range(3, len(row)):
            near = (row[at - 3], above[at], above[at - 3])
            misses = [abs(near[0] + near[1] - near[2] - each) for each in near]
            row[at] = (row[at] + near[misses.index(min(misses))]) % 256
        rows.append(row)
    return [row[3:] for row in rows[1:]]


def coloured_rows(rows: Rows, left: int, right: int) -> list[int]:
    """The rows in which something warmer than the grey studio lies between two columns."""
    return [
        y for y, row in enumerate(rows) if any(row[3 * x] > row[3 * x + 2] + 15 for x in range(left, right))
    ]


class Render(CommandTest):
    """Layout and framing."""

    def render(self, line: str) -> Rows:
        """Draws cells of 64 x 96 pixels."""
        self.assertEqual(
            self.kkhuman("render", "-o", "sheet.png", "--size", "64x96", *line.split()).stderr, ""
        )
        return read_png("sheet.png")

    def test_bodies_share_a_scale_and_a_floor(self) -> None:
        self.kkhuman("convert", "default", "--set", "macrodetails-height/Height=0", "-o", "short.kkhuman")
        rows = self.render("default short.kkhuman")
        tall, short = coloured_rows(rows, 0, 64), coloured_rows(rows, 64, 128)
        expected = self.info("short.kkhuman")["height"] / self.info("default")["height"]
        self.assertAlmostEqual((short[-1] - short[0]) / (tall[-1] - tall[0]), expected, delta=0.04)
        self.assertAlmostEqual(short[-1], tall[-1], delta=1)

    def test_a_face_view_holds_all_the_hair(self) -> None:
        rows = self.render("default --hair afro --hair-colour #ff2000 --view face,profile")
        for left in (0, 64):
            self.assertIn(coloured_rows(rows, left, left + 64)[0], range(2, 32))
            for edge in (left, left + 63):
                self.assertEqual(coloured_rows(rows[:60], edge, edge + 1), [])

    def test_a_strip_moves(self) -> None:
        rows = self.render("default --clip walk --frames 2 --view side,back --columns 2 --draft")
        self.assertEqual((len(rows[0]), len(rows)), (3 * 128, 192))
        self.assertNotEqual([row[: 3 * 64] for row in rows], [row[3 * 64 :] for row in rows])

    def test_a_held_prop_is_in_the_right_hand(self) -> None:
        sword = self.shared("data/props/sword_1handed.gltf")
        for hand, is_holding in (("hand_r", True), ("hand_l", False)):
            line = f"default --focus {hand} --distance 0.5 --pitch 80 --draft"
            plain, held = self.render(line), self.render(f"{line} --hold {sword}")
            pairs = zip(plain, held, strict=True)
            changed = sum(abs(a - b) > 40 for rows in pairs for a, b in zip(*rows, strict=True))
            self.assertEqual(changed > 1000, is_holding, changed)

    def test_a_range_is_its_seeds(self) -> None:
        self.assertEqual(self.render("random:1..2"), self.render("random:1 random:2"))

    def test_a_mesh_in_any_unit_is_shown(self) -> None:
        (SCRATCH / "red.mtl").write_text("newmtl red\nKd 1 0 0\n")
        (SCRATCH / "sail.obj").write_text(
            "mtllib red.mtl\nusemtl red\nv 0 500 0\nv 50 500 0\nv 0 700 0\nf 1 2 3\n"
        )
        self.assertGreater(len(coloured_rows(self.render("sail.obj"), 0, 64)), 70)
        self.refused(1, "kkhuman rig", "render", "sail.obj", "--clip", "walk", "-o", "never.png")

    def test_rig_draws_left_markers_blue_and_right_ones_red(self) -> None:
        mesh = self.shared("data/meshes/rigged_figure.glb")
        self.kkhuman("rig", mesh, "-o", "figure.glb", "--rest", "t", "--clip", "walk", "--draw", "rig.png")
        rows = read_png("rig.png")
        front = range(len(rows[0]) // 6)
        reds = [x for row in rows for x in front if row[3 * x] > 240 and row[3 * x + 1] < 90]
        blues = [x for row in rows for x in front if row[3 * x + 2] > 240 and row[3 * x] < 50]
        self.assertGreater(min(len(reds), len(blues)), 100)
        self.assertLess(max(reds), min(blues))

    def test_mistakes(self) -> None:
        for line, (status, cause) in {
            "--view body,top": (2, '"top"'),
            "--size 0x9": (2, "--size"),
            "--time 1": (2, "need a --clip"),
            "random:5..1": (2, "a range"),
            "--size 4096 --view body,back,face,side,profile": (2, "smaller --size"),
            "--focus tail": (1, 'no joint "tail"'),
            "absent.glb": (1, "absent.glb"),
        }.items():
            with self.subTest(line):
                self.refused(status, cause, "render", "default", "-o", "never.png", *line.split())
        self.assertFalse((SCRATCH / "never.png").exists())


if __name__ == "__main__":
    os.environ.pop("DISPLAY", None)
    os.environ["LSAN_OPTIONS"] = "detect_leaks=0"  # Mesa's driver keeps memory until the process ends
    main()
