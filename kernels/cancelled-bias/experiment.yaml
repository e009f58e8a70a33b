schema: 1
title: Channels that lose their mean, with a bias before that and without
category: redundant-traffic
page: unfused-ops
shape: {axes: [channels], default: 4096}
variants:
  - {name: bias, about: one pass adds the bias and the next takes it away}
  - {name: no-bias, about: only the mean is subtracted}
predictions:
  - {from: bias, to: no-bias, speedup: 1.4}
