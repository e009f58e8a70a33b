schema: 1
title: A gradient that is added to a cleared buffer, and one that is assigned
category: redundant-traffic
page: unfused-ops
shape: {axes: [elements], default: 33554432}
variants:
  - {name: zero-and-add, about: the buffer is cleared and the only term is added to it}
  - {name: assign, about: the term is written in its place}
predictions:
  - {from: zero-and-add, to: assign, speedup: 1.7}
