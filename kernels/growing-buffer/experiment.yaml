schema: 1
title: An array that grows by 32 pieces, joined each time and written in place
category: redundant-traffic
page: unfused-ops
shape: {axes: [elements], default: 33554432}
variants:
  - {name: concatenate, about: each piece makes a new array with a copy of the old one}
  - {name: preallocated, about: each piece goes into its slice of the final array}
predictions:
  - {from: concatenate, to: preallocated, speedup: 3}
