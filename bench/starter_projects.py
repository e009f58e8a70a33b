#!/usr/bin/env python3
"""Emits and builds a starting project for each workload and GPU.

With --run each is checked on the local GPU, at a ragged shape and from PyTorch, and then timed beside its experiment.
"""

import argparse
import hashlib
import importlib.util
import json
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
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

# A project with one kernel of its own is held to the fastest of these rungs.
TOP_RUNGS = {
    "gemm-bf16": "deferred-store",
    "gemm-tf32": "tuned",
    "gemm-fp8": "wgmma",
    "attention": "overlap,persistent,lazy-rescale,no-turns",
}
MOST_SLOWDOWN = 1.05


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
    if call("make", "--question", "-C", folder, *targets).returncode != 0:
        make_objects(folder, folder.parent / "objects")
    made = call("make", "-C", folder, *targets)
    print(f"{gpu} {case}: {'built' if made.returncode == 0 else made.stderr[-500:]}", flush=True)
    return made.returncode == 0


def check(case: str, folder: Path, from_torch: bool) -> bool:
    runs = {f"at {CASES[case][1]}": call(folder / "bench", CASES[case][1])}
    if from_torch:
        runs["from PyTorch"] = call(sys.executable, folder / "binding.py")
    for how, done in runs.items():
        print(f"{case} {how}: {'passed' if done.returncode == 0 else done.stderr[-500:]}\n", end="", flush=True)
    return all(done.returncode == 0 for done in runs.values())


def experiment_command(krnopt: Path, folder: Path) -> list[str]:
    """Runs what the project was copied from, with its type, shape and parameters."""
    readme, case = " ".join((folder / "README.md").read_text().split()), (folder / "case.cpp").read_text()
    experiment, dtype, shape = re.findall(r"from its `(\S+)` experiment, for .*?, (\S+) and the shape (\S+)", readme)[0]
    kernels = re.findall(r'"(.*?)"', re.findall(r"\.kernels = (.*)", case)[0])
    rungs = TOP_RUNGS[experiment] if kernels == ["kernel"] else ",".join(kernels[:3])
    settings = [f"--set={name}={value}" for name, value in re.findall(r'\{"(\w+)", (\d+)\}', case)]
    options = ["--experiment", experiment, "--dtype", dtype, "--shape", shape, "--variant", rungs, *settings]
    return [str(krnopt), "verify", *options, "--no-counters", "--format", "json"]


def keeps_up(krnopt: Path, case: str, folder: Path) -> bool:
    own, verified = call(folder / "bench"), call(*experiment_command(krnopt, folder))
    if own.returncode != 0 or '"results"' not in verified.stdout:
        print(f"{case}: {own.stderr}{verified.stderr}", flush=True)
        return False
    variants = json.loads(verified.stdout)["results"][0]["variants"]
    best = min((variant for variant in variants if variant["median_us"]), key=lambda variant: variant["median_us"])
    own_us = min(float(us) for us in re.findall(r"^[a-z0-9-]+ +passed +(\S+)", own.stdout, re.MULTILINE))
    ratio: float = own_us / best["median_us"]
    print(f"{case}: passed in {own_us:.1f} us, {ratio:.3f} of {best['name']} (noise {best['noise']:.1%})", flush=True)
    return ratio <= MOST_SLOWDOWN


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help="some of " + ", ".join(CASES))
    parser.add_argument("--krnopt", type=Path, default=Path(__file__).resolve().parents[1] / "build/bin/krnopt")
    parser.add_argument("--gpus", default="t4,a100,rtx-4090,h100,b200,rtx-5090")
    parser.add_argument("--folder", type=Path, help="keep the projects here, and reuse those that are")
    parser.add_argument("--targets", default="all", help="what to make; bench,libkernel.so leaves out the peers")
    parser.add_argument("--run", action="store_true", help="give --gpus the local GPU alone")
    parser.add_argument(
        "--torch", default="", help="a pattern for the cases that also run from PyTorch, if it is there"
    )
    parser.add_argument("--jobs", type=int, default=4, help="how many checks share the GPU")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.folder or Path(scratch)
        (root / "objects").mkdir(parents=True, exist_ok=True)
        jobs = [(gpu, case, root / f"{gpu}-{case}") for gpu in arguments.gpus.split(",") for case in arguments.cases]
        results = [build(arguments.krnopt, *job, arguments.targets.split(",")) for job in jobs]
        if arguments.run:
            built = {case: folder for (_, case, folder), made in zip(jobs, results, strict=True) if made}
            has_torch = importlib.util.find_spec("torch") is not None
            from_torch = [has_torch and bool(re.search(arguments.torch, case)) for case in built]
            with ThreadPoolExecutor(arguments.jobs) as pool:
                results += pool.map(check, built, built.values(), from_torch)
            results += [keeps_up(arguments.krnopt, case, folder) for case, folder in built.items()]
    return 1 if False in results else 0


if __name__ == "__main__":
    sys.exit(main())
