# What the compiler serialised, dropped or emulated. The facts come from src/code/checks/downgrades.cpp.
# These cannot be modelled from the code that is left, so their ranks are fixed.
version: 1
rules:
  - id: wgmma-serialised
    category: compiler-downgrade
    evidence: static
    each: serialised-wgmma
    when: code == "C7509" || code == "C7510"
    rank: 1.5
    message: each wgmma waits for the one before, because the kernel makes a function call
    seen: >-
      ptxas {code}: {ptxas_says}
    change: remove printf and assert (build with -DNDEBUG), and inline every device function that the kernel calls
    page: compiler-downgrade#a-call-serialises-wgmma
    experiment: compiler-downgrade

  - id: wgmma-serialised
    category: compiler-downgrade
    evidence: static
    each: serialised-wgmma
    when: code == "C7511" || code == "C7512"
    rank: 1.5
    message: each wgmma waits for the one before, because ptxas could not keep their registers in place
    seen: >-
      ptxas {code}: {ptxas_says}
    change: >-
      leave the accumulators untouched from the fence to the wait; if they are, use a smaller tile or allow more
      registers
    page: compiler-downgrade#too-few-registers-serialise-wgmma
    experiment: compiler-downgrade

  - id: wgmma-serialised
    category: compiler-downgrade
    evidence: static
    each: serialised-wgmma
    when: code == "C7513" || code == "C7514" || code == "C7515"
    rank: 1.5
    message: >-
      each wgmma waits for the one before, because other instructions use their registers while they are in flight
    seen: >-
      ptxas {code}: {ptxas_says}
    change: >-
      set accumulators and A fragments before wgmma.fence, read them only after wgmma.wait_group, and pin them at both
      points with an empty asm volatile("" : "+f"(x) :: "memory")
    page: compiler-downgrade#touching-registers-serialises-wgmma
    experiment: compiler-downgrade

  - id: wgmma-serialised
    category: compiler-downgrade
    evidence: static
    each: serialised-wgmma
    when: code == "C7516" || code == "C7518" || code == "C7520"
    rank: 1.5
    message: each wgmma waits for the one before, because ptxas cannot match them with their fence and wait
    seen: >-
      ptxas {code}: {ptxas_says}
    change: >-
      keep fence, wgmmas and commit together in straight-line code, under conditions that are the same for the whole
      warpgroup
    page: compiler-downgrade#a-branch-serialises-wgmma
    experiment: compiler-downgrade

  - id: wgmma-serialised
    category: compiler-downgrade
    evidence: static
    each: serialised-wgmma
    when: code == "none"
    rank: 1.5
    message: each wgmma waits for the one before, so the tensor cores idle between them
    seen: every one of its {wgmma_instructions} wgmma instructions is followed by a wait for all groups
    change: >-
      advise on the source, or read the build's C75xx lines, for the reason; the usual ones are a call and
      accumulators touched in flight
    page: compiler-downgrade#serialised-wgmma-in-a-binary
    experiment: compiler-downgrade

  - id: wgmma-sync-injected
    category: compiler-downgrade
    evidence: static
    each: injected-wgmma-sync
    when: 1
    severity: note
    rank: 1.05
    message: ptxas added a wgmma fence or wait of its own here
    seen: >-
      ptxas {code}: {ptxas_says}
    change: move what uses the accumulators here to before wgmma.fence or after wgmma.wait_group
    page: compiler-downgrade#an-injected-fence-or-wait

  - id: setmaxnreg-ignored
    category: compiler-downgrade
    evidence: static
    each: ignored-setmaxnreg
    when: code == "C7508"
    rank: 1.3
    message: setmaxnreg is ignored, so every warp keeps {registers} registers
    seen: >-
      ptxas {code}: {ptxas_says}
    change: add __launch_bounds__(threads, 1), which fixes the register count at entry
    page: compiler-downgrade#ignored-setmaxnreg

  - id: setmaxnreg-ignored
    category: compiler-downgrade
    evidence: static
    each: ignored-setmaxnreg
    when: code != "C7508" && code != "none"
    rank: 1.3
    message: setmaxnreg is ignored, so every warp keeps {registers} registers
    seen: >-
      ptxas {code}: {ptxas_says}
    change: build without -G and -rdc, call no external function, and ask for no fewer registers than the code needs
    page: compiler-downgrade#ignored-setmaxnreg

  - id: setmaxnreg-ignored
    category: compiler-downgrade
    evidence: static
    each: ignored-setmaxnreg
    when: code == "none"
    rank: 1.3
    message: setmaxnreg is ignored, so every warp keeps {registers} registers
    seen: the PTX has it and the machine code does not
    change: add __launch_bounds__(threads, 1), and build without -G and -rdc
    page: compiler-downgrade#ignored-setmaxnreg

  - id: emulated-instruction
    category: compiler-downgrade
    evidence: static
    each: emulated-instruction
    when: feature != "multicast"
    rank: 1.3
    message: >-
      {code_arch} has no {feature}, so the operands are widened first
    seen: it runs at the rate of the wider type, plus the conversions
    change: use a type that this GPU's mma.sync has, or for fp8 on 9.0 and 10.x, wgmma or tcgen05
    page: compiler-downgrade#emulated-instructions

  - id: emulated-instruction
    category: compiler-downgrade
    evidence: static
    each: emulated-instruction
    when: feature == "multicast"
    rank: 1.3
    message: >-
      {code_arch} has no multicast, so this copy goes through a helper routine
    seen: the PTX asks for .multicast::cluster, and the machine code has no multicast instruction
    change: let each block load its own tile, with no cluster
    page: compiler-downgrade#emulated-instructions

  - id: launch-bounds-ignored
    category: compiler-downgrade
    evidence: static
    each: ignored-launch-bounds
    when: 1
    severity: note
    rank: 1.02
    message: >-
      the block count in __launch_bounds__ is ignored, because an SM of {gpu_name} cannot hold that many threads
    seen: >-
      ptxas: {ptxas_says}
    change: ask for at most {gpu_max_threads_per_sm} threads in all
    page: compiler-downgrade#ignored-launch-bounds

  - id: debug-build
    category: compiler-downgrade
    evidence: static
    when: debug_build == 1
    rank: 50
    supersedes: all
    let:
      sign: 'unoptimised_ptx == 1 ? "the PTX keeps every variable on the stack" : "the code is that of -G"'
    message: this is a debug build, in which the optimiser is off
    seen:
      - "each instruction waits a fixed {debug_stall:.0f} cycles, as with -G, so other findings describe code that would not ship"
      - "{sign}, so other findings describe code that would not ship"
    change:
      - {when: unoptimised_ptx, text: "turn optimisation on in the compiler that wrote the PTX: -O3 for clang"}
      - build with -lineinfo in place of -G; in CMake or Visual Studio, choose the Release configuration
    page: compiler-downgrade#a-debug-build
    experiment: compiler-downgrade
