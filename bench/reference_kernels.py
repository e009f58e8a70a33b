#!/usr/bin/env python3
"""Runs the reference kernels on the local GPU and prints the table of docs/results.md.

It exits with 1 if an experiment is not confirmed or a figure falls below its floor. The floors are for Hopper.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Case:
    experiment: str
    shape: str
    options: tuple[str, ...] = ()
    least_peer_ratio: float = 0
    least_speedup: float = 0
    least_tflops: float = 0


CAUSAL = ("--set", "causal=1")
CASES = [
    Case("gemm-bf16", "4096x4096x4096", least_peer_ratio=0.95),
    Case("gemm-bf16", "8192x8192x8192", least_peer_ratio=0.95),
    Case("gemm-tf32", "4096x4096x4096", least_peer_ratio=0.90),
    Case("gemm-fp8", "4096x4096x4096", least_peer_ratio=0.90),
    Case("cute-gemm", "4096x4096x4096", least_peer_ratio=0.85),
    Case("stream-k", "2560x2048x8192", least_speedup=1.2),
    Case("grouped-gemm", "16384x1536x2048", least_peer_ratio=1),
    Case("fused-epilogue", "8192x8192x1024"),
    Case("attention", "2x16x1024x128", least_tflops=376),
    Case("attention", "2x16x8192x128", least_peer_ratio=1),
    Case("attention", "2x16x8192x128", CAUSAL, least_peer_ratio=1),
    Case("attention", "2x16x8192x128", (*CAUSAL, "--set", "group=4")),
    Case("attention", "4x16x8192x128", ("--set", "stagger=1500")),
    Case("attention", "2x16x8192x128", (*CAUSAL, "--set", "window=1024", "--set", "alibi=1")),
    Case("attention", "2x16x8192x128", ("--dtype", "fp8"), least_peer_ratio=0.9),
    Case("attention", "2x16x4096x64"),
    Case("attention", "2x8x4096x256"),
    *(
        Case("attention-backward", shape, options, least_peer_ratio=0.9)
        for shape in ("2x16x8192x128", "2x32x8192x64")
        for options in ((), CAUSAL)
    ),
    Case("nvfp4-gemv", "7168x16384x1", least_peer_ratio=0.6),
    Case("nvfp4-gemv", "4096x7168x8", least_peer_ratio=0.6),
    Case("nvfp4-gemv", "7168x2048x4", least_peer_ratio=0.6),
    Case("sparse-mla", "8x128x65536", least_speedup=4),
    Case("sparse-mla", "128x128x65536", ("--set", "queries=2"), least_tflops=370),
    Case("sparse-mla-prefill", "4096x128x8192", least_tflops=500),
    Case("reduction", "4096x16384"),
    Case("moe-routing", "65536x256", least_peer_ratio=0.6),
    *(
        Case(name, shape, least_peer_ratio=0.9)
        for name in ("softmax", "rmsnorm")
        for shape in ("65536x1024", "16384x4099", "8192x8192", "4096x16384", "2048x32768", "1336x50257", "1024x65536")
    ),
    *(Case(name, shape) for name in ("softmax", "rmsnorm") for shape in ("524288x128", "256x262144")),
    Case("rmsnorm", "8192x8192", ("--set", "fp8=1"), least_peer_ratio=0.9),
    Case("scan", "134217728", least_peer_ratio=0.95),
    Case("histogram", "134217728", least_peer_ratio=0.95),
    Case("histogram", "134217728", ("--set", "skewed=1"), least_peer_ratio=0.95),
    *(Case("top-k", "128x128000", ("--set", f"k={k}"), least_peer_ratio=2) for k in (1, 64, 2048)),
    Case("paged-decode", "32x32x8x4096", least_peer_ratio=0.9),
    *(Case("w4a16", f"{rows}x8192x8192", least_peer_ratio=0.75) for rows in (1, 8, 16)),
    Case("stencil", "512x512x256"),
]


def verify(krnopt: str, case: Case) -> Any:
    command = [krnopt, "verify", "--experiment", case.experiment, "--shape", case.shape, *case.options]
    done = subprocess.run([*command, "--no-counters", "--format", "json"], stdout=subprocess.PIPE, check=False)
    if b'"results"' not in done.stdout:
        raise SystemExit(f"{' '.join(command)} exited with {done.returncode}")
    return json.loads(done.stdout)


def verify_all(krnopt: str, cases: list[Case], jobs: int) -> Iterator[Any]:
    """The cases are set up and checked side by side. Each has the GPU to itself while it is timed."""
    with tempfile.TemporaryDirectory() as turns, ThreadPoolExecutor(jobs) as pool:
        os.environ["KRNOPT_TURNS_DIR"] = turns
        yield from pool.map(lambda case: verify(krnopt, case), cases)


def best_rung(result: Any) -> Any:
    return next(variant for variant in result["variants"] if variant["name"] == result["best"])


def is_level_with_peer(result: Any) -> bool:
    peer = result["peer"]
    return bool(peer) and abs(peer["ratio"] - 1) <= max(best_rung(result)["noise"], peer["noise"])


def against_peer(result: Any) -> str:
    peer = result["peer"]
    if not peer:
        return ""
    return (
        f"level with {peer['name']} ({peer['ratio']:.2f}x)"
        if is_level_with_peer(result)
        else f"{peer['ratio']:.2f}x {peer['name']}"
    )


def misses(case: Case, result: Any) -> list[str]:
    if result["verdict"] != "confirmed":
        return [f"{result['verdict']}: {result['reason']}"]
    ratio = result["peer"]["ratio"] if result["peer"] else 0
    ratio = max(ratio, 1) if is_level_with_peer(result) else ratio
    figures = [
        ("the ratio to the peer", ratio, case.least_peer_ratio),
        ("the speed-up", result["speedup"], case.least_speedup),
        ("TFLOPS", best_rung(result)["tflops"] or 0, case.least_tflops),
    ]
    return [f"{name} is {value:.2f}, below {floor}" for name, value, floor in figures if value < floor]


def row(case: Case, result: Any) -> str:
    best = best_rung(result)
    computes = (best["tflops"] or 0) > 20
    cells = [
        f"`{case.experiment}`",
        " ".join([case.shape, *case.options[1::2]]),
        best["name"],
        f"{best['median_us']:.1f}",
        f"{best['noise']:.1%}",
        f"{best['tflops']:.0f} TFLOPS" if computes else f"{best['gbps']:.0f} GB/s",
        f"{result['speedup']:.2f}x {result['variants'][0]['name']}",
        against_peer(result),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="*", help="only these; by default all")
    parser.add_argument("--krnopt", default="build/bin/krnopt")
    parser.add_argument("--rungs", action="store_true", help="also give the time of every variant")
    parser.add_argument("--jobs", type=int, default=1, help="how many cases take turns at the GPU")
    arguments = parser.parse_args()
    unknown = set(arguments.experiments) - {case.experiment for case in CASES}
    if unknown:
        parser.error(f"no case for {', '.join(sorted(unknown))}")

    print("| Experiment | Shape | Best rung | µs | Noise | Rate | Against the first rung | Against the peer |")
    print("|---|---|---|--:|--:|--:|---|---|")
    problems, details = [], []
    cases = [case for case in CASES if not arguments.experiments or case.experiment in arguments.experiments]
    for case, report in zip(cases, verify_all(arguments.krnopt, cases, arguments.jobs), strict=True):
        result, label = report["results"][0], " ".join([case.experiment, case.shape, *case.options[1::2]])
        problems += [f"{label}: {miss}" for miss in misses(case, result)]
        if result["best"] and result["verdict"] != "failed":
            print(row(case, result), flush=True)
            times = [
                f"{v['name']} {v['median_us']:.1f}" for v in result["variants"] + result["asides"] if v["median_us"]
            ]
            details.append(f"{label} on {report['target']['name']}, in µs: {', '.join(times)}")
    if arguments.rungs:
        print("", *details, sep="\n")
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
