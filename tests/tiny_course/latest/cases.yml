cases:
  - name: the bound is included
    steps:
      - deliver: {events: [[1], [2], [3]]}
      - run: {bound: 2}
        expect: {model: [[1], [2]]}
