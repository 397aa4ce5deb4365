"""Past a limit, the command refuses with the cause while its memory is capped at 512 MB."""

import json
import resource
import struct
import zlib
from pathlib import Path

from harness import SCRATCH, CommandTest, main

FIXTURES = Path(__file__).parent.parent / "fixtures"
CAP = 512 << 20


def pack_of(tag: bytes, payload: bytes) -> bytes:
    """A pack with one chunk."""
    return (
        b"KKHPACK1"
        + struct.pack("<II", 1, 1)
        + tag
        + struct.pack("<I", len(payload))
        + payload
        + bytes(-len(payload) % 4)
    )


def bomb(megabytes: int) -> bytes:
    """A zlib stream of that many zeros. After a full flush every megabyte deflates to the same bytes."""
    packer = zlib.compressobj()
    head, repeated = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return head + repeated * (megabytes - 1)


class Limits(CommandTest):
    """Each case must fail for its own cause, and not for want of memory."""

    def check(self, name: str, content: bytes | str | int, cause: str, *arguments: str) -> None:
        """Writes the file, or makes a sparse one of that size, and passes it after the arguments."""
        path = SCRATCH / name
        with path.open("wb") as file:
            if isinstance(content, int):
                file.truncate(content)
            else:
                file.write(content.encode() if isinstance(content, str) else content)
        with self.subTest(name):
            self.refused(1, cause, *arguments, path)
        path.unlink()

    def test_packs(self) -> None:
        zeros = bomb(1000)
        for name, stated, cause in (
            ("honest", 1000 << 20, "past the limit"),
            ("lying", 100 << 20, "stated size"),
        ):
            self.check(name, pack_of(b"TGTZ", struct.pack("<I", stated) + zeros), cause, "sliders", "--pack")
        self.check("counted", b"KKHPACK1\1\0\0\0\xff\xff\xff\xff", "truncated", "sliders", "--pack")
        self.check("huge", 4 << 30, "limit", "sliders", "--pack")

    def test_looks(self) -> None:
        self.check("huge.mhm", 4 << 30, "limit", "code")
        self.check("deep.kkhuman", "[" * 500_000, "64", "code")
        self.check("wide.kkhuman", "[" + "0," * 400_000 + "0]", "8192", "code")
        self.check("long.txt", "kh1." + "A" * 500_000, "longer than any", "code")

    def test_meshes(self) -> None:
        gltf = json.loads((FIXTURES / "gltf/figure.gltf").read_text())
        for accessor in gltf["accessors"]:
            accessor["count"] = 2_000_000_000
        self.check("counted.gltf", json.dumps(gltf), "count", "info")
        self.check("wide.gltf", '{"nodes":[' + "0," * 8_000_000 + "0]}", "values", "info")
        self.check("huge.glb", 4 << 30, "limit", "info")
        self.check("many.obj", "v 0 0 0\n" * 4_200_000, "4194304", "info")
        self.check("indexed.obj", "v 0 0 0\nf 1 1 4000000000\n", "line 2", "info")

    def test_clips(self) -> None:
        bake = ("bake", "default", "-o", "never.glb", "--clip")
        bvh = (FIXTURES / "bvh/arm.bvh").read_text()
        self.check("counted.bvh", bvh.replace("Frames: 2", "Frames: 4000000000"), "rames", *bake)
        self.check("short.bvh", bvh.replace("Frames: 2", "Frames: 1000000"), "rames", *bake)
        self.check(
            "deep.bvh",
            "HIERARCHY\nROOT a\n{\n" + "OFFSET 0 0 0\nCHANNELS 0\nJOINT a\n{\n" * 100_000,
            "1024",
            *bake,
        )


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    main()
