schema: 1
title: The backward pass of many lookups in a table of 16 rows
category: hot-spot
page: unfused-ops
shape: {axes: [lookups], default: 65536}
variants:
  - {name: in-turn, about: one block adds up all the lookups of a row}
  - {name: at-once, about: each lookup adds its own part with atomics}
predictions:
  - {from: in-turn, to: at-once, speedup: 3}
