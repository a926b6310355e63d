cases:
  - name: an event behind the watermark counts while its window is open
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 124}]
            - [{key: a, ts: 111}]
        returns:
          - - {start: 120, end: 130, key: a, count: 1}
          - - {start: 110, end: 120, key: a, count: 1}

  - name: an event is dropped once its window has closed
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches:
            - [{key: a, ts: 101}]
            - [{key: a, ts: 130}]
            - [{key: a, ts: 102}, {key: b, ts: 103}]
            - [{key: a, ts: 150}]
        returns:
          - []
          - - {start: 100, end: 110, key: a, count: 1}
          - []
          - - {start: 130, end: 140, key: a, count: 1}

  - name: update drops late events too
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 101}]
            - [{key: a, ts: 130}]
            - [{key: a, ts: 102}, {key: b, ts: 103}]
        returns:
          - - {start: 100, end: 110, key: a, count: 1}
          - - {start: 130, end: 140, key: a, count: 1}
          - []

  - name: a window includes its start and not its end
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 99}, {key: a, ts: 100}, {key: a, ts: 109}, {key: a, ts: 110}]
        returns:
          - - {start: 90, end: 100, key: a, count: 1}
            - {start: 100, end: 110, key: a, count: 2}
            - {start: 110, end: 120, key: a, count: 1}

  - name: windows are aligned to zero
    steps:
      - call:
          window: 7
          delay: 0
          mode: complete
          batches:
            - [{key: a, ts: 1}, {key: a, ts: 6}, {key: a, ts: 7}, {key: a, ts: 100}]
        returns:
          - - {start: 0, end: 7, key: a, count: 2}
            - {start: 7, end: 14, key: a, count: 1}
            - {start: 98, end: 105, key: a, count: 1}

  - name: a window that ends exactly at the watermark is closed
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches:
            - [{key: a, ts: 101}]
            - [{key: a, ts: 114}]
            - [{key: a, ts: 109}]
            - [{key: a, ts: 115}]
            - [{key: a, ts: 109}]
        returns:
          - []
          - []
          - []
          - - {start: 100, end: 110, key: a, count: 2}
          - []

  - name: an event for a window that ends exactly at the watermark is dropped
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 115}]
            - [{key: a, ts: 109}, {key: a, ts: 110}]
        returns:
          - - {start: 110, end: 120, key: a, count: 1}
          - - {start: 110, end: 120, key: a, count: 2}

  - name: a batch cannot make its own events late
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches:
            - [{key: a, ts: 500}, {key: a, ts: 101}]
        returns:
          - - {start: 100, end: 110, key: a, count: 1}

  - name: the watermark never falls
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 130}]
            - [{key: a, ts: 121}]
            - [{key: a, ts: 119}]
        returns:
          - - {start: 130, end: 140, key: a, count: 1}
          - - {start: 120, end: 130, key: a, count: 1}
          - []

  - name: the newest event sets the watermark, wherever it is in the batch
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches:
            - [{key: a, ts: 101}]
            - [{key: a, ts: 130}, {key: a, ts: 112}]
        returns:
          - []
          - - {start: 100, end: 110, key: a, count: 1}
            - {start: 110, end: 120, key: a, count: 1}

  - name: one watermark serves every key
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches:
            - [{key: a, ts: 101}]
            - [{key: b, ts: 130}]
            - [{key: a, ts: 102}]
        returns:
          - []
          - - {start: 100, end: 110, key: a, count: 1}
          - []

  - name: append emits in the batch that moves the watermark
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches:
            - [{key: a, ts: 101}, {key: a, ts: 102}]
            - [{key: a, ts: 120}]
            - [{key: a, ts: 121}]
        returns:
          - []
          - - {start: 100, end: 110, key: a, count: 2}
          - []

  - name: append never emits a window that is still open
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches:
            - [{key: a, ts: 101}]
            - [{key: a, ts: 112}]
        returns:
          - []
          - []

  - name: update emits running totals, for the groups that received events
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 101}, {key: b, ts: 102}]
            - [{key: a, ts: 103}, {key: a, ts: 104}]
        returns:
          - - {start: 100, end: 110, key: a, count: 1}
            - {start: 100, end: 110, key: b, count: 1}
          - - {start: 100, end: 110, key: a, count: 3}

  - name: update emits a group that the same batch closes
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 101}, {key: b, ts: 101}]
            - [{key: a, ts: 102}, {key: a, ts: 130}]
        returns:
          - - {start: 100, end: 110, key: a, count: 1}
            - {start: 100, end: 110, key: b, count: 1}
          - - {start: 100, end: 110, key: a, count: 2}
            - {start: 130, end: 140, key: a, count: 1}

  - name: complete emits everything and drops nothing
    steps:
      - call:
          window: 10
          delay: 5
          mode: complete
          batches:
            - [{key: a, ts: 101}]
            - [{key: a, ts: 130}]
            - [{key: a, ts: 102}]
        returns:
          - - {start: 100, end: 110, key: a, count: 1}
          - - {start: 100, end: 110, key: a, count: 1}
            - {start: 130, end: 140, key: a, count: 1}
          - - {start: 100, end: 110, key: a, count: 2}
            - {start: 130, end: 140, key: a, count: 1}

  - name: an empty batch still has a result
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches:
            - []
            - [{key: a, ts: 101}]
            - []
            - [{key: a, ts: 130}]
        returns:
          - []
          - []
          - []
          - - {start: 100, end: 110, key: a, count: 1}
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 101}]
            - []
        returns:
          - - {start: 100, end: 110, key: a, count: 1}
          - []
      - call:
          window: 10
          delay: 5
          mode: complete
          batches:
            - []
            - [{key: a, ts: 101}]
            - []
        returns:
          - []
          - - {start: 100, end: 110, key: a, count: 1}
          - - {start: 100, end: 110, key: a, count: 1}

  - name: no batches give no results
    steps:
      - call:
          window: 10
          delay: 5
          mode: append
          batches: []
        returns: []

  - name: equal events each count
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 101}, {key: a, ts: 101}]
            - [{key: a, ts: 101}]
        returns:
          - - {start: 100, end: 110, key: a, count: 2}
          - - {start: 100, end: 110, key: a, count: 3}

  - name: a delay of zero closes a window as soon as the next begins
    steps:
      - call:
          window: 10
          delay: 0
          mode: append
          batches:
            - [{key: a, ts: 109}]
            - [{key: a, ts: 110}]
            - [{key: a, ts: 109}]
        returns:
          - []
          - - {start: 100, end: 110, key: a, count: 1}
          - []

  - name: rows are sorted by start, then by key
    steps:
      - call:
          window: 10
          delay: 50
          mode: update
          batches:
            - [{key: b, ts: 100}, {key: a, ts: 100}, {key: Z, ts: 100}, {key: b, ts: 90}, {key: a, ts: 110}]
        returns:
          - - {start: 90, end: 100, key: b, count: 1}
            - {start: 100, end: 110, key: Z, count: 1}
            - {start: 100, end: 110, key: a, count: 1}
            - {start: 100, end: 110, key: b, count: 1}
            - {start: 110, end: 120, key: a, count: 1}

  - name: the caller's batches stay as they were
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: b, ts: 109}, {key: a, ts: 101}]
            - [{key: a, ts: 103}, {key: a, ts: 102}]
        returns:
          - - {start: 100, end: 110, key: a, count: 1}
            - {start: 100, end: 110, key: b, count: 1}
          - - {start: 100, end: 110, key: a, count: 3}

  - name: one call does not affect the next
    steps:
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 101}]
        returns:
          - - {start: 100, end: 110, key: a, count: 1}
      - call:
          window: 10
          delay: 5
          mode: update
          batches:
            - [{key: a, ts: 101}]
        returns:
          - - {start: 100, end: 110, key: a, count: 1}
