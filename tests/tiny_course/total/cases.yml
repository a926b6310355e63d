cases:
  - name: nothing adds up to zero
    steps:
      - {call: {numbers: []}, returns: 0}
  - name: two numbers are added
    steps:
      - {call: {numbers: [2, 1]}, returns: 3}
