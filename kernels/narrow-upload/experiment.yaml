schema: 1
title: Pixels that cross the link as floats and as bytes
category: host-transfer
page: host-transfer
shape: {axes: [pixels], default: 8388608}
timer: live
variants:
  - {name: floats, about: the host has converted them}
  - {name: bytes, about: the kernel converts them}
predictions:
  - {from: floats, to: bytes, speedup: 2}
