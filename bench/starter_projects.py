#!/usr/bin/env python3
"""Emits and builds a starting project for each workload and GPU. With --run, checks and times them on the local GPU."""

import argparse
import hashlib
import importlib.util
import re
import shutil
import sys
import tempfile
from pathlib import Path

from running import call

# The options of `plan`, and a shape in the experiment's axes that is no multiple of its tiles.
CASES = {
    "gemm": ("gemm --shape 4096x4096x4096", "1000x1032x520"),
    "gemm-f32": ("gemm --dtype f32 --shape 4096x4096x4096", "1001x1028x524"),
    "gemm-fp8": ("gemm --dtype fp8 --shape 4096x4096x4096", "1001x1032x528"),
    "gemm-small": ("gemm --dtype f16 --shape 1024x1024x1024", "1000x1032x520"),
    "gemm-thin-wave": ("gemm --shape 2560x2048x8192", "2500x2056x1032"),
    "gemm-one-wave": ("gemm --shape 1024x1024x1024", "1000x1032x520"),
    "gemm-dsl": ("gemm --shape 4096x4096x4096 --set dsl=1", "1000x1032x520"),
    "gemm-nvfp4": ("gemm --dtype nvfp4 --shape 4096x4096x4096", "1001x1032x512"),
    "gemv-nvfp4": ("gemv --dtype nvfp4 --shape 1x7168x16384", "1004x1056x3"),
    "w4a16": ("gemv --dtype int4 --shape 1x8192x8192", "3x1001x1152"),
    "grouped-gemm": ("grouped-gemm --shape 64x256x1536x2048", "1001x520x264"),
    "epilogue": ("epilogue --shape 8192x8192x1024", "1001x520x264"),
    "epilogue-small": ("epilogue --shape 1024x1024x256", "1001x520x264"),
    "attention": ("attention --shape 2x16x1024x128", "1x3x1001x128"),
    "attention-64": ("attention --shape 2x16x4096x64", "1x3x1001x64"),
    "attention-256": ("attention --shape 2x8x4096x256", "1x3x1001x256"),
    "attention-fp8": ("attention --dtype fp8 --shape 2x16x4096x128", "1x3x1001x128"),
    "attention-grouped": ("attention --shape 2x32x8x4096x128 --set causal=1", "1x4x1001x128"),
    "attention-backward": ("attention-backward --shape 2x16x4096x128", "1x3x1001x128"),
    "decode": ("decode --shape 32x32x8x4096x128", "3x12x4x1001"),
    "mla": ("mla --shape 8x128x8192", "3x64x5001"),
    "sparse-mla": ("sparse-mla --shape 8x128x65536", "3x64x5001"),
    "sparse-mla-batch": ("sparse-mla --shape 128x128x8192", "70x64x5001"),
    "sparse-mla-prefill": ("sparse-mla --shape 4096x128x8192 --set prefill=1", "7x64x1001"),
    "reduction": ("reduction --shape 4096x16384", "77x1001"),
    "softmax": ("softmax --shape 8192x8192", "77x1001"),
    "norm": ("norm --shape 8192x8192", "77x1001"),
    "scan": ("scan --shape 134217728", "1000003"),
    "histogram": ("histogram --shape 134217728", "1000003"),
    "top-k": ("top-k --shape 128x128000", "7x10001"),
    "routing": ("routing --shape 65536x256", "1001x72"),
    "elementwise": ("elementwise --shape 67108864", "1000004"),
    "transpose": ("transpose --shape 8192x8192", "1001x777"),
    "stencil": ("stencil --shape 256x512x512", "101x37x19"),
}


def recipe_of(folder: Path, target: str, sources: list[Path]) -> str:
    """Equal for two objects that are compiled alike."""
    command = call("make", "--dry-run", "--always-make", "--no-print-directory", "-C", folder, target).stdout
    if target.startswith("harness/"):  # It does not depend on the kernel's type.
        command = re.sub(r"-DKRNOPT_DTYPE=\S+", "", command)
    return hashlib.sha256(b"".join([command.encode(), *(source.read_bytes() for source in sources)])).hexdigest()


def make_objects(folder: Path, cache: Path) -> None:
    """Takes from the cache each object that another project has compiled. A failure shows in the link that follows."""
    files = sorted(file for file in folder.rglob("*") if file.suffix in (".cu", ".cuh", ".hpp", ".h", ".py"))
    harness = [file for file in files if file.parent.name == "harness" or file.name == "harness.hpp"]
    kernels = re.findall(r"^(kernel\d+\.o):", (folder / "Makefile").read_text(), re.MULTILINE)
    for target in ("harness/bench.o", "harness/binding.o", *kernels):
        cached = cache / recipe_of(folder, target, files if target in kernels else harness)
        if cached.exists():
            shutil.copy(cached, folder / target)
        elif call("make", "-C", folder, target).returncode == 0:
            shutil.copy(folder / target, cached)


def build(krnopt: Path, gpu: str, case: str, folder: Path, targets: list[str]) -> bool | None:
    """None where no project is offered."""
    if not folder.exists():
        emitted = call(krnopt, "plan", "--gpu", gpu, "--workload", *CASES[case][0].split(), "--emit", folder)
        if "no reference kernel fits" in emitted.stderr:
            print(f"{gpu} {case}: not offered", flush=True)
            return None
        if emitted.returncode != 0:
            sys.exit(emitted.stderr)
    make_objects(folder, folder.parent / "objects")
    made = call("make", "-C", folder, *targets)
    print(f"{gpu} {case}: {'built' if made.returncode == 0 else made.stderr[-500:]}", flush=True)
    return made.returncode == 0


def run(case: str, folder: Path) -> bool:
    planned, ragged = call(folder / "bench"), call(folder / "bench", CASES[case][1])
    outcome = "passed" if ragged.returncode == 0 else ragged.stderr
    print(f"\n{case}\n{planned.stdout}{planned.stderr}at {CASES[case][1]}: {outcome}", flush=True)
    runs = [planned, ragged]
    if importlib.util.find_spec("torch"):
        runs.append(call(sys.executable, folder / "binding.py"))
        print(f"from PyTorch: {'passed' if runs[-1].returncode == 0 else runs[-1].stderr}", flush=True)
    return all(done.returncode == 0 for done in runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help="some of " + ", ".join(CASES))
    parser.add_argument("--krnopt", type=Path, default=Path(__file__).resolve().parents[1] / "build/bin/krnopt")
    parser.add_argument("--gpus", default="t4,a100,rtx-4090,h100,b200,rtx-5090")
    parser.add_argument("--folder", type=Path, help="keep the projects here, and reuse those that are")
    parser.add_argument("--targets", default="all", help="what to make; bench,libkernel.so leaves out the peers")
    parser.add_argument("--run", action="store_true", help="give --gpus the local GPU alone")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.folder or Path(scratch)
        (root / "objects").mkdir(parents=True, exist_ok=True)
        jobs = [(gpu, case, root / f"{gpu}-{case}") for gpu in arguments.gpus.split(",") for case in arguments.cases]
        results = [build(arguments.krnopt, *job, arguments.targets.split(",")) for job in jobs]
        if arguments.run:
            results += [run(case, folder) for (_, case, folder), built in zip(jobs, results, strict=True) if built]
    return 1 if False in results else 0


if __name__ == "__main__":
    sys.exit(main())
