cases:
  - name: each id comes with its version
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: 9}
            - {id: b, version: 2, tick: 11}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b], versions: [1, 2]}

  - name: both ends of the window are included
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: 7}
            - {id: b, version: 1, tick: 8}
            - {id: c, version: 1, tick: 12}
            - {id: d, version: 1, tick: 13}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [b, c], versions: [1, 1]}

  - name: the highest version wins, whatever its tick or place in the list
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: 8}
            - {id: a, version: 3, tick: 9}
            - {id: a, version: 2, tick: 12}
            - {id: b, version: 2, tick: 12}
            - {id: b, version: 3, tick: 11}
            - {id: b, version: 1, tick: 10}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b], versions: [3, 3]}

  - name: two versions of an id may share a tick
    steps:
      - call:
          rows:
            - {id: a, version: 2, tick: 9}
            - {id: a, version: 1, tick: 9}
            - {id: b, version: 1, tick: 9}
            - {id: b, version: 3, tick: 9}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b], versions: [2, 3]}

  - name: a version in the window is read, even if it also lies outside
    steps:
      - call:
          rows:
            - {id: a, version: 2, tick: 9}
            - {id: a, version: 2, tick: 13}
            - {id: b, version: 1, tick: 7}
            - {id: b, version: 1, tick: 10}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b], versions: [2, 1]}

  - name: a higher version outside the window is not read
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: 9}
            - {id: a, version: 2, tick: 13}
            - {id: b, version: 5, tick: 7}
            - {id: b, version: 4, tick: 10}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b], versions: [1, 4]}

  - name: versions follow the order of the ids
    steps:
      - call:
          rows:
            - {id: c, version: 2, tick: 9}
            - {id: a, version: 3, tick: 10}
            - {id: b, version: 1, tick: 11}
            - {id: d, version: 2, tick: 8}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b, c, d], versions: [3, 1, 2, 2]}

  - name: ids are sorted as Python sorts strings
    steps:
      - call:
          rows:
            - {id: m9, version: 1, tick: 9}
            - {id: a, version: 2, tick: 9}
            - {id: m10, version: 3, tick: 9}
            - {id: Z, version: 4, tick: 9}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [Z, a, m10, m9], versions: [4, 2, 3, 1]}

  - name: ids that differ in case or spaces are different ids
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: 9}
            - {id: A, version: 2, tick: 9}
            - {id: "a ", version: 3, tick: 9}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [A, a, "a "], versions: [2, 1, 3]}

  - name: any string is an id, the empty one too
    steps:
      - call:
          rows:
            - {id: ab, version: 4, tick: 9}
            - {id: "a_", version: 3, tick: 9}
            - {id: "%", version: 2, tick: 9}
            - {id: "", version: 1, tick: 9}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: ["", "%", "a_", ab], versions: [1, 2, 3, 4]}

  - name: a repeated row changes nothing
    steps:
      - call:
          rows:
            - {id: a, version: 2, tick: 9}
            - {id: b, version: 1, tick: 10}
            - {id: a, version: 2, tick: 9}
            - {id: a, version: 2, tick: 9}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b], versions: [2, 1]}

  - name: version 10 is higher than version 9
    steps:
      - call:
          rows:
            - {id: a, version: 10, tick: 9}
            - {id: a, version: 9, tick: 10}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a], versions: [10]}

  - name: version 0 is a version
    steps:
      - call:
          rows:
            - {id: a, version: 0, tick: 9}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a], versions: [0]}

  - name: an empty window still has its bounds
    steps:
      - call:
          rows: []
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [], versions: []}
      - call:
          rows:
            - {id: a, version: 1, tick: 3}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [], versions: []}

  - name: the lower bound may be negative
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: -4}
            - {id: b, version: 1, tick: -3}
            - {id: c, version: 1, tick: 0}
            - {id: d, version: 1, tick: 2}
          watermark: 2
          lookback: 5
          upper: 4
        returns: {window: [-3, 4], ids: [b, c, d], versions: [1, 1, 1]}
      - call:
          rows:
            - {id: a, version: 1, tick: -2}
            - {id: b, version: 1, tick: 0}
            - {id: c, version: 1, tick: 1}
          watermark: -1
          lookback: 1
          upper: 0
        returns: {window: [-2, 0], ids: [a, b], versions: [1, 1]}

  - name: the whole window may be negative
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: -4}
            - {id: b, version: 1, tick: -2}
            - {id: c, version: 1, tick: -1}
          watermark: -3
          lookback: 1
          upper: -2
        returns: {window: [-4, -2], ids: [a, b], versions: [1, 1]}

  - name: a lookback of zero is allowed
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: 9}
            - {id: b, version: 1, tick: 10}
          watermark: 10
          lookback: 0
          upper: 12
        returns: {window: [10, 12], ids: [b], versions: [1]}

  - name: upper may equal the watermark
    steps:
      - call:
          rows:
            - {id: a, version: 1, tick: 10}
            - {id: b, version: 1, tick: 11}
          watermark: 10
          lookback: 2
          upper: 10
        returns: {window: [8, 10], ids: [a], versions: [1]}
      - call:
          rows:
            - {id: a, version: 1, tick: -1}
            - {id: b, version: 1, tick: 0}
            - {id: c, version: 1, tick: 1}
          watermark: 0
          lookback: 0
          upper: 0
        returns: {window: [0, 0], ids: [b], versions: [1]}

  - name: a negative lookback is refused
    steps:
      - call:
          rows:
            - {id: b, version: 1, tick: 12}
            - {id: a, version: 1, tick: 11}
          watermark: 10
          lookback: -1
          upper: 12
        raises: ValueError

  - name: an upper bound behind the watermark is refused
    steps:
      - call:
          rows:
            - {id: b, version: 1, tick: 9}
            - {id: a, version: 1, tick: 8}
          watermark: 10
          lookback: 2
          upper: 9
        raises: ValueError

  - name: bad bounds are refused even with no rows
    steps:
      - call:
          rows: []
          watermark: 10
          lookback: -1
          upper: 12
        raises: ValueError
      - call:
          rows: []
          watermark: 10
          lookback: 2
          upper: 9
        raises: ValueError

  - name: the caller's rows stay as they were
    steps:
      - call:
          rows:
            - {id: b, version: 1, tick: 12}
            - {id: c, version: 1, tick: 3}
            - {id: a, version: 2, tick: 9}
            - {id: a, version: 1, tick: 10}
            - {id: b, version: 1, tick: 12}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b], versions: [2, 1]}

  - name: one call does not affect the next
    steps:
      - call:
          rows:
            - {id: a, version: 5, tick: 9}
            - {id: b, version: 1, tick: 9}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a, b], versions: [5, 1]}
      - call:
          rows:
            - {id: a, version: 1, tick: 9}
          watermark: 10
          lookback: 2
          upper: 12
        returns: {window: [8, 12], ids: [a], versions: [1]}
