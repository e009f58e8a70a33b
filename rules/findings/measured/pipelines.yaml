# Kernels in which some warps load, and others multiply on the tensor cores. Such a kernel is meant to need few warps,
# and its consumers wait at an mbarrier for whatever is slow. memory.yaml explains `leaves` and the bar for a warning.
version: 1
rules:
  - id: loads-in-flight
    category: loads-in-flight
    evidence: measured
    leaves: {trips: 0.25, waiting: 1 - mbarrier_blamed - load_blamed}
    when: >-
      mbarrier_blamed >= 0.3 && load_blamed >= 0.15 && loads_per_trip < 4 && tensor_time >= 0.05 && busiest_load < 0.5
    warn_when: gain >= 1.3 && sm_share >= 0.7
    at: {each: measured-line, by: line_load_blamed}
    message: the warps that multiply wait for a producer that has too few loads in flight
    seen: it has {loads_per_trip:.1f} in flight, and warps wait at mbarriers {mbarrier_blamed:%} of the time
    change: >-
      let the producer ask for a whole tile before it waits: with TMA, with cp.async where the rows are scattered, or by
      loading 8 or more vectors into registers before it stores the first
    page: loads-in-flight
    experiment: sparse-mla-prefill

  - id: loads-in-flight
    category: loads-in-flight
    evidence: measured
    let:
      shared_bytes: static_shared_bytes + dynamic_shared_bytes
      shallow: [pipeline_stages <= 2, 1]
    leaves: {trips: 0.33, waiting: 1 - mbarrier_blamed - barrier_blamed}
    when: >-
      bulk_load_issued > 0 && mbarrier_blamed >= 0.25 && load_blamed < 0.1 && tensor_time >= 0.15 && busiest_load < 0.5
      && shallow && blocks_per_sm * shared_bytes <= 0.5 * gpu_shared_bytes_per_sm
    warn_when: gain >= 1.3 && sm_share >= 0.7
    at: {each: measured-line, by: line_mbarrier_blamed}
    message: TMA and the tensor cores take turns, since too few tiles are in flight
    seen: warps wait at mbarriers {mbarrier_blamed:%} of the time, and a block uses only {shared_bytes:bytes} of shared memory
    change:
      - {when: language == "Triton", text: "raise num_stages, so that the next tiles load while this one is used"}
      - give the ring 3 or 4 stages, each with its own full and empty mbarrier, so that the producer runs ahead
    page: loads-in-flight
    experiment: tma

  # Sharing the scores took a sixth off the time of the sparse-mla experiment.
  - id: redundant-traffic
    category: redundant-traffic
    evidence: measured
    let:
      repeated: repeated_product_issued * all_executed_sum / tensor_executed_sum
    when: repeated >= 0.3 && max(shared_time, tensor_time) >= 0.4
    severity: note
    speedup: {low: 1.05, likely: 1.2, high: 1.5}
    at: {each: measured-line, by: line_repeated_product_issued}
    message: several warpgroups each multiply the same two tiles of shared memory
    seen: that is {repeated:%} of the wgmma instructions; shared memory is {shared_time:%} busy
    change: let one warpgroup make this product, and hand the result to the others through shared memory
    page: redundant-traffic
    experiment: sparse-mla
