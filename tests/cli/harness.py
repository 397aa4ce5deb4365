"""Runs the kkhuman command as a user would."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

SCRATCH = Path(os.environ["KKH_TEST_SCRATCH"])
PACK = Path(os.environ["KKH_PACK"])
SHARED = Path(os.environ["KKH_SHARED"])
SKIPPED = 77

Result = subprocess.CompletedProcess[str]


def document(path: Path) -> dict[str, Any]:
    """The JSON of a .glb."""
    data = path.read_bytes()
    parsed: dict[str, Any] = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    return parsed


class CommandTest(unittest.TestCase):
    """Checks of the command's exit status and output."""

    def lacks(self, what: str) -> None:
        """Skips the test, or fails it where nothing may be skipped."""
        if os.environ.get("KKH_NO_SKIPS"):
            self.fail(f"lacks {what}")
        self.skipTest(f"lacks {what}")

    def setUp(self) -> None:
        if not PACK.exists():
            self.lacks("a pack")

    def shared(self, name: str) -> Path:
        """A file of the outside data."""
        if not (SHARED / name).exists():
            self.lacks(name)
        return SHARED / name

    def kkhuman(self, *arguments: str | Path, status: int | None = 0, kernel: str = "") -> Result:
        """Runs the command in the scratch folder, and checks its exit status unless that is None."""
        pack = [] if "--pack" in arguments else ["--pack", str(PACK)]
        result = subprocess.run(
            [os.environ["KKH_COMMAND"], *pack, *arguments],
            cwd=SCRATCH,
            env=os.environ | {"KKH_KERNEL": kernel},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if status is not None:
            self.assertEqual(result.returncode, status, f"{arguments}: {result.stderr}")
        return result

    def refused(self, status: int, cause: str, *arguments: str | Path, kernel: str = "") -> None:
        """The command fails, names the cause on stderr and prints nothing else."""
        result = self.kkhuman(*arguments, status=status, kernel=kernel)
        self.assertIn(cause, result.stderr)
        self.assertEqual(result.stdout, "")
        self.assertNotIn("Sanitizer", result.stderr)

    def info(self, *arguments: str | Path, kernel: str = "") -> dict[str, Any]:
        """What `info --json` prints."""
        facts: dict[str, Any] = json.loads(self.kkhuman("info", "--json", *arguments, kernel=kernel).stdout)
        return facts


def main() -> None:
    """Runs the script's tests, with ctest's status for skipped ones."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(SKIPPED if result.skipped else 0)
