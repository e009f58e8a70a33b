schema: 1
title: Four batches, loaded by the main thread and by workers
category: host-bound
page: host-bound
shape: {axes: [elements], default: 1048576}
timer: live
variants:
  - {name: main-thread, about: loading and the GPU's work take turns}
  - {name: workers, about: the batches are loaded at once}
predictions:
  - {from: main-thread, to: workers, speedup: 1.5}
