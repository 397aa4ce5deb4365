"""A display of its own, with the demo on it, driven by real input events."""

import json
import os
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120

State = dict[str, Any]


class Desk:
    """Every wait is for something that the demo's trace shows, so a slow machine only takes longer."""

    def __init__(self, program: Path, folder: Path, width: int, height: int) -> None:
        self.command = [str(program), "--size", f"{width}x{height}", "--trace", "trace.json", "--seed", "3"]
        self.folder = folder
        self.demo: subprocess.Popen[str] | None = None
        self.clipboard: subprocess.Popen[bytes] | None = None
        self.inputs = 0
        screen = ["-screen", "0", f"{width}x{height}x24", "-fbdir", str(folder)]
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen],
            stdout=subprocess.PIPE,
            text=True,
        )
        number = self.server.stdout.readline().strip() if self.server.stdout else ""
        if not number:
            raise RuntimeError("Xvfb did not start")
        self.environment = os.environ | {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}
        self.xdotool("mousemove", 0, 0)

    def close(self) -> None:
        """Ends all that it started."""
        for process in (self.demo, self.clipboard, self.server):
            if process:
                process.terminate()
                process.communicate()

    def xdotool(self, *arguments: str | int) -> None:
        """Sends events to the X server."""
        subprocess.run(
            ["xdotool", *map(str, arguments)], env=self.environment, check=True, timeout=PATIENCE_SECONDS
        )

    def start(self, *arguments: str | Path) -> State:
        """Opens the demo, and gives it the keyboard, as a window manager would."""
        (self.folder / "trace.json").unlink(missing_ok=True)
        self.inputs = 0
        self.demo = subprocess.Popen(
            [*self.command, *arguments],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.wait("the first frame", lambda _: True)
        self.xdotool(
            "search", "--sync", "--onlyvisible", "--name", "Character creator", "windowfocus", "--sync"
        )
        return self.settle()

    def stop(self) -> str:
        """Closes the demo, and returns what it printed."""
        demo, self.demo = self.demo, None
        if not demo:
            return ""
        demo.terminate()  # SDL makes that a request to quit
        output = demo.communicate(timeout=PATIENCE_SECONDS)[0]
        if demo.returncode != 0:
            raise AssertionError(f"the demo ended with status {demo.returncode}")
        return output

    def wait(self, what: str, holds: Callable[[State], bool]) -> State:
        """The first state, after all the input so far, of which something holds."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        trace = self.folder / "trace.json"
        state: State = {}
        while time.monotonic() < deadline and self.demo and self.demo.poll() is None:
            if trace.exists():
                state = json.loads(trace.read_text(encoding="utf-8"))
                if state["inputs"] >= self.inputs and holds(state):
                    return state
            time.sleep(0.02)
        raise AssertionError(f"gave up on {what}, after {self.inputs} inputs: {state}")

    def settle(self) -> State:
        """Waits until nothing moves."""
        return self.wait("the screen to come to rest", lambda state: not state["busy"])

    def point_at(self, name: str, across: float = 0.5) -> None:
        """Moves the mouse over a widget, once it is in sight."""
        state = self.wait(name, lambda now: name in now["widgets"] and now["widgets"][name]["rect"][2] > 0)
        x, y, width, height = state["widgets"][name]["rect"]
        self.xdotool("mousemove", int(x + across * width), int(y + height / 2))

    def send(self, count: int, *arguments: str | int) -> State:
        """Sends so many presses and releases, and waits until they have been drawn."""
        self.xdotool(*arguments)
        self.inputs += count
        return self.wait("the input to arrive", lambda _: True)

    def click(self, name: str) -> State:
        """With the left button."""
        self.point_at(name)
        return self.send(2, "click", 1)

    def keys(self, *chords: str) -> State:
        """Taps keys such as "Tab" or "ctrl+z"."""
        return self.send(sum(2 * len(chord.split("+")) for chord in chords), "key", *chords)

    def copy(self, text: str) -> None:
        """Puts text on the clipboard, as another program would."""
        if self.clipboard:
            self.clipboard.terminate()
            self.clipboard.communicate()
        source = self.folder / "clipboard.txt"
        source.write_bytes(text.encode())
        xclip = ["xclip", "-selection", "clipboard"]
        self.clipboard = subprocess.Popen(
            [*xclip, "-quiet", str(source)], env=self.environment, stderr=subprocess.DEVNULL
        )

        def is_offered(_: State) -> bool:
            offered = subprocess.run([*xclip, "-o"], env=self.environment, capture_output=True, check=False)
            return offered.stdout == text.encode()

        self.wait("the clipboard", is_offered)

    def pixels(self, name: str) -> bytes:
        """What the display shows of the middle half of a widget, four bytes to a pixel."""
        x, y, width, height = map(int, self.wait(name, lambda _: True)["widgets"][name]["rect"])
        self.xdotool("mousemove_relative", 0, 0)  # a round trip, after which the server has drawn
        dump = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">20I", dump[:80])
        stride = header[12]
        first = header[0] + 12 * header[19] + 4 * (x + width // 4)
        return b"".join(
            dump[first + row * stride : first + row * stride + 4 * (width // 2)]
            for row in range(y, y + height)
        )
