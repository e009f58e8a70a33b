schema: 1
title: Eight steps between two buffers, copied back and swapped
category: redundant-traffic
page: unfused-ops
shape: {axes: [elements], default: 33554432}
variants:
  - {name: copy, about: each step's result is copied over its input}
  - {name: swap, about: the two pointers change places}
predictions:
  - {from: copy, to: swap, speedup: 1.3}
