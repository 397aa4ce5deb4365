"""Plays the demo in a real window: window.py DEMO COMMAND. The kkhuman command reads what comes out."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from desk import Desk, State

DEMO, COMMAND = (Path(argument).resolve() for argument in sys.argv[1:3])
FOLDER = Path(os.environ["KKH_TEST_SCRATCH"]) / "desk"
WEIGHT = "macrodetails-universal/Weight"
SKIPPED = 77
BLUE, GREEN = 0, 1


def kkhuman(*arguments: str) -> str:
    """What the command prints."""
    command = [str(COMMAND), "--pack", os.environ["KKH_PACK"], *arguments]
    return subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, check=True).stdout.strip()


def save_of(code: str) -> State:
    """The look in a share code, as a save."""
    kkhuman("convert", code, "-o", "decoded.kkhuman")
    save: State = json.loads((FOLDER / "decoded.kkhuman").read_text(encoding="utf-8"))
    return save


def share_changed(before: bytes, after: bytes, channel: int = GREEN) -> float:
    """The share of the pixels in which that channel differs visibly."""
    pairs = zip(before[channel::4], after[channel::4], strict=True)
    return sum(abs(a - b) > 12 for a, b in pairs) / (len(before) / 4)


class PlayerTest(unittest.TestCase):
    """One player's evening."""

    def setUp(self) -> None:
        shutil.rmtree(FOLDER, ignore_errors=True)
        FOLDER.mkdir()
        self.desk = Desk(DEMO, FOLDER, 640, 600)
        self.addCleanup(self.desk.close)

    def wait_for_picture(self, other: bytes, *, same: bool) -> bytes:
        """Waits until the stage shows the same person as in another picture, or visibly someone else."""

        def holds(state: State) -> bool:
            if state["busy"]:
                return False
            changed = share_changed(other, self.desk.pixels("stage"))
            return changed < 0.02 if same else changed > 0.04

        self.desk.wait("the same picture" if same else "another picture", holds)
        return self.desk.pixels("stage")

    def drag_and_undo(self) -> None:
        """A drag of several moves is one step."""
        desk = self.desk
        desk.click("tab:body-type")
        start = desk.settle()
        slim = desk.pixels("stage")
        self.assertGreater(len(set(slim[1::4])), 100, "the stage is blank")
        desk.point_at(WEIGHT)
        codes = [desk.send(1, "mousedown", 1)["code"]]
        for across in (0.7, 0.85, 0.99):
            desk.point_at(WEIGHT, across)
            codes.append(desk.wait("the slider to move", lambda now: now["code"] not in codes)["code"])
        heavy = desk.send(1, "mouseup", 1)["code"]
        self.assertEqual(save_of(heavy)["shape"], {WEIGHT: 1})
        self.wait_for_picture(slim, same=False)
        self.assertEqual(desk.keys("ctrl+z")["code"], start["code"])
        self.wait_for_picture(slim, same=True)
        self.assertEqual(desk.click("redo")["code"], heavy)

    def pull_and_undo(self) -> None:
        """The nose lights up under the mouse, and follows it. A click opens its tab."""
        desk = self.desk
        desk.click("view:Face")
        start = desk.settle()
        plain = desk.pixels("stage")
        x, y, width, height = map(int, start["widgets"]["stage"]["rect"])
        nose = (x + width // 2, y + height // 2 + 5)
        desk.xdotool("mousemove", *nose)
        desk.wait("the nose to light up", lambda _: share_changed(plain, desk.pixels("stage"), BLUE) > 0.003)
        desk.send(1, "mousedown", 1)
        desk.xdotool("mousemove", nose[0], nose[1] + 8)
        desk.wait("the nose to follow", lambda now: now["code"] != start["code"])
        pulled = save_of(desk.send(1, "mouseup", 1)["code"])["shape"]
        self.assertTrue(any(name.startswith("nose/") for name in pulled), pulled)
        self.assertEqual(desk.keys("ctrl+z")["code"], start["code"])
        desk.xdotool("mousemove", *nose)
        desk.send(2, "click", 1)
        desk.wait("the nose's tab", lambda now: "nose/nose-hump-decr|incr" in now["widgets"])
        desk.click("tab:body-type")
        desk.click("view:Body")

    def keep_in_cast(self, mine: str) -> None:
        """Under a typed name, with a portrait."""
        desk = self.desk
        desk.click("tab:cast")
        desk.click("cast:add")
        desk.keys(*"ana", "Return")
        desk.settle()
        self.assertGreater(len(set(desk.pixels("person:0")[1::4])), 60, "there is no portrait")
        cast = json.loads((FOLDER / "cast.kkhcast").read_text(encoding="utf-8"))
        self.assertEqual(cast["people"], [{"name": "ana", "code": mine}])

    def dress(self) -> str:
        """Randomises, and picks hair and a garment. Returns the code."""
        desk = self.desk
        desk.settle()
        picture = desk.pixels("stage")
        self.assertGreater(len(save_of(desk.click("random")["code"])["shape"]), 20)
        picture = self.wait_for_picture(picture, same=False)
        for search, tile in (("afro", "hair:afro"), ("sundress", "dress:sundress")):
            desk.click("search")
            desk.keys("ctrl+a", *search)
            desk.settle()
            self.assertGreater(len(set(desk.pixels(tile)[1::4])), 60, f"{tile} has no picture")
            desk.click(tile)
        desk.click("search:clear")
        desk.click("view:Body")
        self.wait_for_picture(picture, same=False)
        code: str = desk.settle()["code"]
        self.assertEqual(save_of(code)["hair"]["style"], "afro")
        self.assertIn("sundress", json.dumps(save_of(code)))
        return code

    def paste(self, mine: str) -> str:
        """A bad code is refused in words, and a good one taken. Returns that."""
        desk = self.desk
        friend = kkhuman("code", "random:7")
        desk.copy(friend[:30])
        refused = desk.keys("ctrl+v")
        self.assertEqual(refused["code"], mine)
        self.assertIn("cut short", refused["widgets"]["message"]["label"])
        picture = desk.pixels("stage")
        desk.copy(f"  {friend}\r\n")
        desk.click("menu")
        self.assertEqual(desk.click("menu:paste")["code"], friend)
        desk.click("message")
        self.wait_for_picture(picture, same=False)
        return friend

    def test_a_player_makes_someone(self) -> None:
        """From the first drag to Done, with a restart between."""
        desk = self.desk
        desk.start("--draft")
        self.drag_and_undo()
        self.pull_and_undo()
        mine = self.dress()
        picture = desk.pixels("stage")
        desk.click("menu")
        desk.click("menu:save")
        self.assertEqual(kkhuman("code", "player1.kkhuman"), mine)
        self.assertEqual(desk.stop(), "")

        self.assertEqual(desk.start("--draft")["code"], mine)
        self.wait_for_picture(picture, same=True)
        self.keep_in_cast(mine)
        friend = self.paste(mine)
        desk.click("done")
        desk.wait("the plaza", lambda state: state["scene"] == "plaza")
        self.assertEqual(kkhuman("code", "player1.kkhuman"), friend)
        desk.keys("Escape")
        desk.wait("the creator again", lambda state: "done" in state["widgets"])
        self.assertEqual(desk.stop(), friend + "\n")


if __name__ == "__main__":
    lacking = [tool for tool in ("Xvfb", "xdotool", "xclip") if not shutil.which(tool)]
    if lacking or not Path(os.environ["KKH_PACK"]).exists():
        print("lacks", *(lacking or ["a pack"]))
        sys.exit(1 if os.environ.get("KKH_NO_SKIPS") else SKIPPED)
    unittest.main(argv=sys.argv[:1])
