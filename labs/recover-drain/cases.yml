cases:
  - name: an hour that one job saw to its end is complete
    steps:
      - call:
          segments:
            - {job: old, hour: 20, part: 0, cents: 700, closed_by: watermark}
        returns:
          files: {20/old/0: 700}
          hours:
            - {hour: 20, cents: 700, complete: true}

  - name: the next job writes the hour that a drain closed early
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 300, closed_by: drain}
            - {job: new, hour: 21, part: 0, cents: 500, closed_by: watermark}
        returns:
          files: {21/old/0: 300, 21/new/0: 500}
          hours:
            - {hour: 21, cents: 800, complete: true}

  - name: a drain does not complete an hour
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 300, closed_by: drain}
            - {job: new, hour: 21, part: 0, cents: 200, closed_by: drain}
        returns:
          files: {21/old/0: 300, 21/new/0: 200}
          hours:
            - {hour: 21, cents: 500, complete: false}

  - name: one job may write an hour in several parts
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 100, closed_by: null}
            - {job: old, hour: 21, part: 1, cents: 250, closed_by: watermark}
        returns:
          files: {21/old/0: 100, 21/old/1: 250}
          hours:
            - {hour: 21, cents: 350, complete: true}

  - name: the watermark may close an hour in more than one job
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 300, closed_by: watermark}
            - {job: new, hour: 21, part: 0, cents: 500, closed_by: watermark}
        returns:
          files: {21/old/0: 300, 21/new/0: 500}
          hours:
            - {hour: 21, cents: 800, complete: true}

  - name: part 10 comes after part 9
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 1, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 2, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 3, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 4, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 5, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 6, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 7, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 8, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 9, cents: 1, closed_by: null}
            - {job: old, hour: 21, part: 10, cents: 1, closed_by: watermark}
        returns:
          files:
            21/old/0: 1
            21/old/1: 1
            21/old/2: 1
            21/old/3: 1
            21/old/4: 1
            21/old/5: 1
            21/old/6: 1
            21/old/7: 1
            21/old/8: 1
            21/old/9: 1
            21/old/10: 1
          hours:
            - {hour: 21, cents: 11, complete: true}

  - name: a segment that is written again counts once
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 300, closed_by: drain}
            - {job: new, hour: 21, part: 0, cents: 500, closed_by: watermark}
            - {job: old, hour: 21, part: 0, cents: 300, closed_by: drain}
        returns:
          files: {21/old/0: 300, 21/new/0: 500}
          hours:
            - {hour: 21, cents: 800, complete: true}

  - name: different segments may hold the same amount
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 300, closed_by: null}
            - {job: old, hour: 21, part: 1, cents: 300, closed_by: drain}
            - {job: new, hour: 21, part: 0, cents: 300, closed_by: watermark}
        returns:
          files: {21/old/0: 300, 21/old/1: 300, 21/new/0: 300}
          hours:
            - {hour: 21, cents: 900, complete: true}

  - name: a cancelled job leaves its hour incomplete
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 100, closed_by: null}
            - {job: new, hour: 21, part: 0, cents: 500, closed_by: watermark}
        returns:
          files: {21/old/0: 100, 21/new/0: 500}
          hours:
            - {hour: 21, cents: 600, complete: false}

  - name: a missing part leaves its hour incomplete
    steps:
      - call:
          segments:
            - {job: old, hour: 20, part: 1, cents: 100, closed_by: watermark}
            - {job: old, hour: 21, part: 0, cents: 10, closed_by: null}
            - {job: old, hour: 21, part: 2, cents: 30, closed_by: drain}
            - {job: new, hour: 21, part: 0, cents: 500, closed_by: watermark}
        returns:
          files: {20/old/1: 100, 21/old/0: 10, 21/old/2: 30, 21/new/0: 500}
          hours:
            - {hour: 20, cents: 100, complete: false}
            - {hour: 21, cents: 540, complete: false}

  - name: a repeat does not stand in for a missing part
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 1, cents: 100, closed_by: watermark}
            - {job: old, hour: 21, part: 1, cents: 100, closed_by: watermark}
        returns:
          files: {21/old/1: 100}
          hours:
            - {hour: 21, cents: 100, complete: false}

  - name: segments come in any order
    steps:
      - call:
          segments:
            - {job: new, hour: 21, part: 1, cents: 5, closed_by: watermark}
            - {job: new, hour: 10, part: 0, cents: 1, closed_by: watermark}
            - {job: old, hour: 21, part: 0, cents: 3, closed_by: drain}
            - {job: new, hour: 21, part: 0, cents: 4, closed_by: null}
            - {job: new, hour: 9, part: 0, cents: 2, closed_by: watermark}
            # A set of the other hours happens to come out sorted.
            - {job: new, hour: 16, part: 0, cents: 6, closed_by: watermark}
        returns:
          files: {21/new/1: 5, 10/new/0: 1, 21/old/0: 3, 21/new/0: 4, 9/new/0: 2, 16/new/0: 6}
          hours:
            - {hour: 9, cents: 2, complete: true}
            - {hour: 10, cents: 1, complete: true}
            - {hour: 16, cents: 6, complete: true}
            - {hour: 21, cents: 12, complete: true}

  - name: a later hour does not complete an earlier one
    steps:
      - call:
          segments:
            - {job: old, hour: 21, part: 0, cents: 300, closed_by: drain}
            - {job: new, hour: 22, part: 0, cents: 900, closed_by: watermark}
        returns:
          files: {21/old/0: 300, 22/new/0: 900}
          hours:
            - {hour: 21, cents: 300, complete: false}
            - {hour: 22, cents: 900, complete: true}

  - name: an hour may add up to nothing
    steps:
      - call:
          segments:
            - {job: old, hour: 0, part: 0, cents: -300, closed_by: drain}
            - {job: new, hour: 0, part: 0, cents: 300, closed_by: null}
            - {job: new, hour: 0, part: 1, cents: 0, closed_by: watermark}
        returns:
          files: {0/old/0: -300, 0/new/0: 300, 0/new/1: 0}
          hours:
            - {hour: 0, cents: 0, complete: true}

  - name: no segments give no files and no hours
    steps:
      - call:
          segments: []
        returns:
          files: {}
          hours: []
