schema: 1
title: Rows of a very large table, in a random order and sorted
page: uncoalesced-global#address-translation
shape: {axes: [gibibytes], default: 100}
variants:
  - {name: scattered, about: the running warps are spread over the whole table}
  - {name: sorted, about: they stay within a gigabyte}
predictions:
  - {from: scattered, to: sorted, speedup: 1.3}
