schema: 1
title: A domain's edge, sent after the computation, beside it, and without the host
category: communication
page: communication
shape: {axes: [elements], default: 67108864}
timer: live
variants:
  - {name: exposed, about: the edge goes through the host when all is computed}
  - {name: overlapped, about: the edge is computed first and travels while the interior is computed}
  - {name: direct, about: the edge stays in GPU memory}
predictions:
  - {from: exposed, to: overlapped, speedup: 1.2}
  - {from: exposed, to: direct, speedup: 1.2}
