"""Tests tools/makehuman/cook.cmake against a loopback server, with pip confined to a local folder.

usage: data_sources.py CMAKE KKHUMAN FOLDER_OF_MAKEHUMANS_ARCHIVE
"""

import hashlib
import io
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
import unittest
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

CMAKE, KKHUMAN, ARCHIVES = sys.argv[1:4]
HERE = Path(__file__).resolve().parent
TOOLS = HERE.parents[1] / "tools/makehuman"
COMMIT = "c0ffee"
UPSTREAM_PATH = f"/makehuman/archive/{COMMIT}.tar.gz"
MAKEHUMAN_MESH = b"v 1 2 3\n"
MPFB_MESH = b"v 4 5 6\n"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def make_archive(mesh: bytes, data_folder: str = "top/makehuman/data") -> bytes:
    """The padding does not compress, so an archive cut in half still holds the mesh."""
    files = {
        f"{data_folder}/3dobjs/base.obj": mesh,
        f"{data_folder}/padding": random.Random(1).randbytes(200_000),
        "top/makehuman/program.py": b"",
    }
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def write_wheel(path: Path, mesh: bytes) -> None:
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("anny/data/mpfb2/3dobjs/base.obj", mesh)
        wheel.writestr("anny/data/mpfb2/targets/target.json", "{}")
        wheel.writestr("anny/program.py", "")
        wheel.writestr("anny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: anny\nVersion: 1.0\n")
        wheel.writestr("anny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")


class Server(ThreadingHTTPServer):
    """Serves `body` at UPSTREAM_PATH in some `manner`: whole, cut, slow or silent."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.body: bytes | None = None
        self.manner = "whole"
        self.requests = 0
        self.closing = threading.Event()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that gives up breaks the pipe, which is expected."""


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        self.server.requests += 1
        body, manner = self.server.body, self.server.manner
        if manner == "silent":
            self.server.closing.wait(60)
        elif body is None or self.path != UPSTREAM_PATH:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            step = len(body) // 10 + 1
            for start in range(0, len(body) // 2 if manner == "cut" else len(body), step):
                self.wfile.write(body[start : start + step])
                time.sleep(0.3 if manner == "slow" else 0)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Case(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="data sources ")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.pack = self.folder / "humans/makehuman.kkhpack"
        self.cooker = str(HERE / "stand_in_cooker.sh")

        self.server = Server()
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.addCleanup(self.server.closing.set)
        origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = origin + UPSTREAM_PATH

        self.wheel = self.folder / "anny-1.0-py3-none-any.whl"
        write_wheel(self.wheel, MPFB_MESH)
        self.lock = self.folder / "test.lock"
        self.lock.write_text(
            f"makehuman.repository = {origin}/makehuman\nmakehuman.commit = {COMMIT}\n"
            f"makehuman.content = {sha256(MAKEHUMAN_MESH)}\nmpfb.wheel = anny==1.0\n"
            f"mpfb.wheel_sha256 = {sha256(self.wheel.read_bytes())}\nmpfb.content = {sha256(MPFB_MESH)}\n"
        )

    def cook(self, source: str | Path = "", *options: str, status: int = 0) -> str:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("KKH_")}
        environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": self.folder.as_uri(), "no_proxy": "127.0.0.1"}
        command = [CMAKE, f"-DCOOKER={self.cooker}", f"-DPACK={self.pack}", f"-DLOCK={self.lock}", *options]
        command += [f"-DWORK={self.folder}/work", f"-DARCHIVES={self.folder}", "-P", f"{TOOLS}/cook.cmake"]
        environment["KKH_DATA"] = str(source)
        environment["KKH_PREPARE_PARTS"] = "OFF"  # they are slow to cook, and no part of the locked content
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def assert_refused(self, source: str | Path, cause: str) -> None:
        """Also that no other source was tried, and that nothing stays behind."""
        self.assertIn(cause, self.cook(source, status=1))
        self.assertFalse(self.pack.exists())
        self.assertEqual(list((self.folder / "work").iterdir()), [])


class NamedSource(Case):
    def test_good_download_is_unpacked_and_cooked_once(self) -> None:
        self.server.body = make_archive(MAKEHUMAN_MESH)
        self.assertIn("Cooking", self.cook(self.url))
        self.assertEqual(self.pack.read_bytes(), MAKEHUMAN_MESH)
        self.assertEqual(list(self.folder.rglob("program.py")), [])
        self.assertEqual(self.cook(self.url), "")
        self.pack.write_bytes(b"damaged")
        self.cook(self.url)
        self.assertEqual(self.pack.read_bytes(), MAKEHUMAN_MESH)
        self.assertEqual(self.server.requests, 1)

    def test_slow_download_may_outlast_the_patience(self) -> None:
        self.server.body, self.server.manner = make_archive(MAKEHUMAN_MESH), "slow"
        self.cook(self.url, "-DPATIENCE=2")
        self.assertEqual(self.pack.read_bytes(), MAKEHUMAN_MESH)

    def test_download_cut_short_then_good(self) -> None:
        self.server.body, self.server.manner = make_archive(MAKEHUMAN_MESH), "cut"
        self.assert_refused(self.url, "the download failed")
        self.server.manner = "whole"
        self.cook(self.url)

    def test_archive_cut_short(self) -> None:
        self.server.body = make_archive(MAKEHUMAN_MESH)[:100_000]
        self.assert_refused(self.url, "damaged or cut short")

    def test_wrong_content(self) -> None:
        self.server.body = make_archive(b"v 0 0 0\n")
        self.assert_refused(self.url, "KKH_DATA_UNLOCKED=1")
        self.server.body = b"<html>Please sign in</html>"
        self.assert_refused(self.url, "not an archive")

    def test_absent(self) -> None:
        self.assert_refused(self.url, "HTTP status 404")
        self.assert_refused(self.folder / "nothing", "no such folder or file")
        self.assert_refused(self.folder, "holds no 3dobjs/base.obj")

    def test_archive_of_any_depth(self) -> None:
        for data_folder in [".", "./data", "a b/c"]:
            (self.folder / "own.tgz").write_bytes(make_archive(MAKEHUMAN_MESH, data_folder))
            self.assertIn("Cooking", self.cook(self.folder / "own.tgz"))

    def test_archive_that_leads_outside(self) -> None:
        self.server.body = make_archive(MAKEHUMAN_MESH, "../../outside")
        self.assert_refused(self.url, "lead outside")

    def test_changed_folder_needs_unlocking_or_pinning(self) -> None:
        checkout = self.folder / "checkout"
        mesh = checkout / "makehuman/data/3dobjs/base.obj"
        mesh.parent.mkdir(parents=True)
        mesh.write_bytes(MAKEHUMAN_MESH)
        self.cook(checkout)
        mesh.write_bytes(b"changed")
        self.cook(checkout, status=1)
        self.assertEqual(self.pack.read_bytes(), MAKEHUMAN_MESH)
        self.cook(checkout, "-DKKH_DATA_UNLOCKED=ON")
        self.assertEqual(self.pack.read_bytes(), b"changed")
        self.cook(checkout, "-DPIN=ON")
        self.cook(checkout)

    def test_wheel_with_another_hash(self) -> None:
        write_wheel(self.wheel, b"other")
        self.assert_refused("mpfb", "the lock file expects")
        self.assertEqual(self.server.requests, 0)


class OrderOfSources(Case):
    def assert_falls_back(self, *options: str) -> None:
        output = self.cook("", "-DMAY_FALL_BACK=ON", *options)
        self.assertEqual(self.pack.read_bytes(), MPFB_MESH)
        self.assertIn("MPFB2", output)
        self.assertIn(f"KKH_DATA={self.url}", output)

    def test_local_archive_comes_first(self) -> None:
        (self.folder / f"makehuman-{COMMIT}.tar.gz").write_bytes(make_archive(MAKEHUMAN_MESH))
        self.assertNotIn("MPFB2", self.cook())
        self.assertEqual((self.pack.read_bytes(), self.server.requests), (MAKEHUMAN_MESH, 0))

    def test_upstream_comes_second(self) -> None:
        self.server.body = make_archive(MAKEHUMAN_MESH)
        self.cook()
        self.assertEqual(self.pack.read_bytes(), MAKEHUMAN_MESH)

    def test_fallback_lasts_until_its_advice_is_taken(self) -> None:
        self.assert_falls_back()
        self.server.body = make_archive(MAKEHUMAN_MESH)
        self.assert_falls_back()
        self.assertEqual(self.server.requests, 1)
        self.cook(self.url)
        self.cook()
        self.assertEqual((self.pack.read_bytes(), self.server.requests), (MAKEHUMAN_MESH, 2))

    def test_only_a_build_that_asks_falls_back(self) -> None:
        for options in [[], ["-DMAY_FALL_BACK=if-asked"]]:
            self.assertIn("KKH_DATA=mpfb", self.cook("", *options, status=1))
            self.assertFalse(self.pack.exists())
        self.assert_falls_back()
        self.assertIn("KKH_DATA=mpfb", self.cook(status=1))

    def test_silent_upstream_is_given_up(self) -> None:
        self.server.manner = "silent"
        self.assert_falls_back("-DPATIENCE=1")
        self.assertEqual(self.server.requests, 1)

    def test_upstream_with_wrong_content_is_passed_over(self) -> None:
        self.server.body = make_archive(b"v 0 0 0\n")
        self.assert_falls_back()


class RealCooker(Case):
    def test_real_data_is_verified(self) -> None:
        archive = next(Path(ARCHIVES).glob("makehuman-*.tar.*"), None)
        if archive is None:
            self.assertNotIn("KKH_NO_SKIPS", os.environ, "this test needs MakeHuman's archive")
            self.skipTest("it needs MakeHuman's archive")
        self.cooker, self.lock = KKHUMAN, TOOLS / "makehuman.lock"
        self.server.body = archive.read_bytes()
        self.cook(self.url)
        cooked = self.pack.read_bytes()

        target = next(self.folder.glob("work/*/targets/nose/nose-hump-incr.target"))
        target.write_text("0 .001 0 0\n")
        self.assertIn("must match", self.cook(target.parents[2].rename(self.folder / "changed"), status=1))
        self.assertEqual(self.pack.read_bytes(), cooked)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[4:], verbosity=2)
