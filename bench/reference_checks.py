#!/usr/bin/env python3
"""Checks the reference kernels on the local GPU, in the ways that bench/reference_kernels.py does not.

    memcheck, racecheck  every rung is right and clean at a shape that is no multiple of its tiles
    planted              attention's check catches a dropped key and a 5% bias, at short and long lengths
    advice               with counters, `advise` warns of no top rung, and on a first rung names a later one's change

It prints a line for each case, and exits with 1 if one fails.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from running import call

# A case is an experiment, a shape, and further options of `verify`. Each is long enough to go round its rings.
RAGGED = [
    "attention 1x1x701x128 --set causal=1",
    "attention 2x2x701x64 --set group=2 --set stagger=77 --set window=300 --set alibi=1",
    "attention 1x1x333x256 --set causal=1",
    "attention 1x1x701x64 --dtype f16",
    "attention 1x1x701x128 --dtype fp8 --set causal=1",
    "attention 1x2x701x128 --dtype fp8",
    "attention-backward 1x1x333x128",
    "attention-backward 1x1x501x64 --set causal=1",
    "sparse-mla 1x64x301 --set splits=1 --variant shared-scores,moved-bits,loads-ahead",
    "sparse-mla 1x64x501 --set queries=2 --set splits=2 --variant dense,sparse",
    "sparse-mla 1x64x2101 --variant indexer,top-k",
    "sparse-mla-prefill 1x64x2077",
    "cute-gemm 201x264x328",
    "paged-decode 2x6x2x1001 --set stagger=33",
    "w4a16 11x77x3456",
    "w4a16 3x201x128 --dtype bf16",
    "softmax 77x1001",
    "softmax 3x70001",
    "softmax 5x8201",
    "softmax 3x50257",
    "rmsnorm 5x4099 --set fp8=1",
    "rmsnorm 3x40001",
    "rmsnorm 3x20008 --set fp8=1",
    "scan 100003",
    "histogram 100003 --set skewed=1",
    "top-k 3x10001",
    "top-k 2x10001 --set rising=1",
    "moe-routing 301x77",
]

PLANTED = [
    f"{Path(__file__).resolve().parent / 'planted-faults'} 1x2x{length}x128 {options}"
    for options in ("", "--set causal=1", "--dtype fp8", "--set backward=1")
    for length in (77, 1024, 8192, 32768)
]


@dataclass(frozen=True)
class Rung:
    name: str
    kernels: str  # A pattern for all that it launches.


@dataclass(frozen=True)
class Ladder:
    first: Rung
    top: Rung
    changes: tuple[str, ...]  # The categories of finding whose cure a later rung makes.


UNFUSED = Rung("unfused", "mma_sync_kernel|softmax_kernel|transpose_values")
ATTENTION_CHANGES = ("wgmma", "redundant-traffic", "unfused-ops")
ROWS = Ladder(Rung("scalar", "scalar_passes"), Rung("on-chip", "held_on_chip"), ("narrow-access", "loads-in-flight"))
LONG_ROWS = Ladder(ROWS.first, Rung("in-registers", "held_in_registers"), (*ROWS.changes, "redundant-traffic"))
LADDERS = {
    "attention 2x16x2048x128": Ladder(UNFUSED, Rung("lazy-rescale", "specialised_kernel"), ATTENTION_CHANGES),
    "attention 2x16x2048x128 --dtype fp8": Ladder(
        UNFUSED, Rung("no-turns", "specialised_kernel|transpose_blocks"), ATTENTION_CHANGES
    ),
    "attention-backward 2x16x2048x128": Ladder(
        Rung("two-passes", "keys_kernel|queries_kernel"),
        Rung("one-pass", "one_pass_kernel|statistics_kernel|round_query_sums"),
        ("wgmma",),
    ),
    "sparse-mla 66x128x2048 --set queries=2": Ladder(
        Rung("dense", "decode_kernel"), Rung("loads-ahead", "lists_kernel"), ("redundant-traffic",)
    ),
    "sparse-mla-prefill 528x128x8192": Ladder(
        Rung("plain-loads", "lists_kernel"), Rung("scorer", "scorer_kernel"), ("loads-in-flight",)
    ),
    "w4a16 16x8192x8192": Ladder(
        Rung("warp-per-output", "warp_per_output"), Rung("slabs", "by_slabs"), ("no-tensor-cores", "redundant-traffic")
    ),
    "moe-routing 65536x256": Ladder(
        Rung("thread-per-token", "thread_per_token"),
        Rung("threshold", "by_threshold"),
        ("uncoalesced-global", "atomic-contention"),
    ),
    "rmsnorm 8192x8192": ROWS,
    "softmax 8192x8192": ROWS,
    "rmsnorm 1024x65536": LONG_ROWS,
    "softmax 1024x65536": LONG_ROWS,
    "paged-decode 32x32x8x4096": Ladder(
        Rung("block-per-head", "attend<"),
        Rung("tensor-cores", "attend_on_tensor_cores|join_splits"),
        ("no-tensor-cores", "redundant-traffic"),
    ),
    "scan 134217728": Ladder(
        Rung("two-passes", "sum_tiles|scan_sums|scan_tiles"),
        Rung("large-tiles", "scan_in_one_pass"),
        ("redundant-traffic", "unfused-ops"),
    ),
    "histogram 134217728": Ladder(
        Rung("global-atomics", "global_atomics"),
        Rung("copy-for-each-lane", "private_bins"),
        ("atomic-contention", "narrow-access"),
    ),
    "cute-gemm 4096x4096x4096": Ladder(
        Rung("one-stage", "cutlass_gemm_1_"), Rung("persistent", "cutlass_gemm_4_"), ("loads-in-flight",)
    ),
    "top-k 128x128000": Ladder(
        Rung("repeated-maximum", "repeated_maximum"),
        Rung("sampled-cut", "radix_select"),
        ("loads-in-flight", "redundant-traffic"),
    ),
}

# The references are not under test, and racecheck would spend most of its time on them.
RACECHECK = [
    *("compute-sanitizer", "--tool", "racecheck", "--target-processes", "all", "--print-limit", "10"),
    *("--kernel-name-exclude", "kns=reference"),
]

Outcome = tuple[bool, str]


def verify_command(krnopt: str, case: str, *options: str) -> list[str]:
    experiment, shape, *own = case.split()
    return [krnopt, "verify", "--experiment", experiment, "--shape", shape, *own, *options, "--format", "json"]


def checked(command: list[str]) -> Outcome:
    done = call(*command)
    if '"results"' not in done.stdout:
        return False, (done.stdout + done.stderr).strip()
    result = json.loads(done.stdout)["results"][0]
    return result["verdict"] == "inconclusive", result["reason"]


def memcheck(krnopt: str, case: str, _: Path) -> Outcome:
    return checked(verify_command(krnopt, case, "--sanitize"))


def planted(krnopt: str, case: str, _: Path) -> Outcome:
    return checked(verify_command(krnopt, case, "--check-only"))


def racecheck(krnopt: str, case: str, stem: Path) -> Outcome:
    log = stem.with_suffix(".racecheck")
    command = verify_command(krnopt, case, "--check-only", "--timeout", "200")
    passed, reason = checked([*RACECHECK, "--log-file", str(log), *command])
    summaries = re.findall(r"RACECHECK SUMMARY: (.*)", log.read_text() if log.exists() else "")
    clean = bool(summaries) and all(summary.startswith("0 hazards") for summary in summaries)
    return passed and clean, "; ".join(summaries) if passed else reason


def describe(kernel: Any) -> str:
    findings = [f"{finding['severity']} {finding['rule']}" for finding in kernel["findings"]]
    return f"{kernel['name'][:70]}: {', '.join(findings) or 'no finding'}"


def capture_of(krnopt: str, case: str, stem: Path) -> Path:
    first, top = LADDERS[case].first, LADDERS[case].top
    capture = stem.with_suffix(".krnopt")
    if not capture.exists():
        command = verify_command(krnopt, case, "--variant", f"{first.name},{top.name}", "--check-only")
        call(
            krnopt, "record", "-o", capture, "--kernel", f"{first.kernels}|{top.kernels}", "--top", "8", "--", *command
        )
    return capture


def advised_kernels(krnopt: str, capture: Path, rung: Rung) -> Any:
    advised = call(krnopt, "advise", capture, "--kernel", rung.kernels, "--format", "json")
    return json.loads(advised.stdout)["kernels"] if '"kernels"' in advised.stdout else []


def advice(krnopt: str, case: str, stem: Path) -> Outcome:
    ladder, capture = LADDERS[case], capture_of(krnopt, case, stem)
    firsts, tops = (advised_kernels(krnopt, capture, rung) for rung in (ladder.first, ladder.top))
    counted = not any("counters were not read" in missing for kernel in firsts + tops for missing in kernel["missing"])
    if not (firsts and tops and counted):
        return False, "a rung was not captured with counters"
    named = any(finding["category"] in ladder.changes for kernel in firsts for finding in kernel["findings"])
    quiet = all(finding["severity"] == "note" for kernel in tops for finding in kernel["findings"])
    return named and quiet, "; ".join(map(describe, firsts + tops))


CHECKS: dict[str, tuple[Callable[[str, str, Path], Outcome], list[str]]] = {
    "memcheck": (memcheck, RAGGED),
    "racecheck": (racecheck, RAGGED),
    "planted": (planted, PLANTED),
    "advice": (advice, list(LADDERS)),
}


def run_check(name: str, arguments: argparse.Namespace, folder: Path) -> bool:
    check, cases = CHECKS[name]

    def run_case(case: str) -> bool:
        label = case.rsplit("/", 1)[-1]
        passed, detail = check(arguments.krnopt, case, folder / re.sub(r"\W+", "-", label))
        print(f"{'ok  ' if passed else 'FAIL'} {name} {label}: {detail}\n", end="", flush=True)
        return passed

    # Only one process at a time can read counters.
    with ThreadPoolExecutor(1 if check is advice else arguments.jobs) as pool:
        return all(list(pool.map(run_case, [case for case in cases if re.search(arguments.only, case)])))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checks", nargs="*", help="only these; by default all")
    parser.add_argument("--krnopt", default="build/bin/krnopt")
    parser.add_argument("--only", default="", help="a pattern for the cases")
    parser.add_argument("--jobs", type=int, default=4, help="how many cases share the GPU")
    parser.add_argument(
        "--folder", type=Path, help="keep racecheck's reports and the captures here, and reuse captures"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.checks) - set(CHECKS):
        parser.error(f"no check is named {', '.join(sorted(unknown))}")
    names = arguments.checks or list(CHECKS)
    if "racecheck" in names and not shutil.which(RACECHECK[0]):
        parser.error("racecheck needs compute-sanitizer on PATH")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        results = [run_check(name, arguments, folder) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
