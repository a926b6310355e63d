# `script` says what each try does, and after how many seconds. Its last entry repeats.
# A result is the rig's log: when each try ran, and how the answer ended.
cases:
  - name: a call that works is made once, at once
    steps:
      - call:
          <<: &policy {retries: 3, wait: 2, timeout: 10, limit: 600}
          script: [{seconds: 4, then: return 120}]
        returns: {try 1: 0..4 s, end: returns 120 at 4 s}

  - name: bad data is not retried
    steps:
      - call: {<<: *policy, script: [{seconds: 1, then: raise ValueError}]}
        returns: {try 1: 0..1 s, end: raises the ValueError of try 1 at 1 s}

  - name: each wait is twice the one before
    steps:
      - call:
          <<: *policy
          wait: 3
          script:
            - &refused {seconds: 1, then: raise ConnectionError}
            - *refused
            - *refused
            - &works {seconds: 1, then: return 120}
        returns:
          {try 1: 0..1 s, try 2: 4..5 s, try 3: 11..12 s, try 4: 24..25 s, end: returns 120 at 25 s}

  - name: the last error is raised, with no wait after it
    steps:
      - call: {<<: *policy, retries: 2, script: [*refused]}
        returns:
          try 1: 0..1 s
          try 2: 3..4 s
          try 3: 8..9 s
          end: raises the ConnectionError of try 3 at 9 s

  - name: with no retries there is still one try
    steps:
      - call: {<<: *policy, retries: 0, script: [*refused, *works]}
        returns: {try 1: 0..1 s, end: raises the ConnectionError of try 1 at 1 s}

  - name: a stuck call is ended and tried again
    steps:
      - call: {<<: *policy, script: [&stuck {seconds: 0, then: hang}, *works]}
        returns: {try 1: 0..10 s, try 2: 12..13 s, end: returns 120 at 13 s}

  - name: the last try gets only the time that is left
    steps:
      - call: {<<: *policy, limit: 15, script: [*stuck]}
        returns: {try 1: 0..10 s, try 2: 12..15 s, end: raises the TimeoutError of try 2 at 15 s}
      - call: {<<: *policy, limit: 4, script: [*stuck]}
        returns: {try 1: 0..4 s, end: raises the TimeoutError of try 1 at 4 s}
      - call: {<<: *policy, limit: 4, script: [*refused, *works]}
        returns: {try 1: 0..1 s, try 2: 3..4 s, end: returns 120 at 4 s}

  - name: time spent in calls counts towards the limit
    steps:
      - call: {<<: *policy, limit: 23, script: [{seconds: 9, then: raise ConnectionError}]}
        returns: {try 1: 0..9 s, try 2: 11..20 s, end: raises the ConnectionError of try 2 at 20 s}

  - name: a wait that would reach the limit is not begun
    steps:
      - call: {<<: *policy, wait: 60, limit: 30, script: [*refused, *works]}
        returns: {try 1: 0..1 s, end: raises the ConnectionError of try 1 at 1 s}
      - call: {<<: *policy, limit: 8, script: [*refused]}
        returns: {try 1: 0..1 s, try 2: 3..4 s, end: raises the ConnectionError of try 2 at 4 s}

  - name: bad data after a brief fault ends the retries
    steps:
      - call: {<<: *policy, script: [*refused, {seconds: 1, then: raise ValueError}, *works]}
        returns: {try 1: 0..1 s, try 2: 3..4 s, end: raises the ValueError of try 2 at 4 s}

  - name: a bug, a missing file and an interrupt are not retried
    steps:
      - call: {<<: *policy, script: [{seconds: 1, then: raise KeyError}, *works]}
        returns: {try 1: 0..1 s, end: raises the KeyError of try 1 at 1 s}
      - call: {<<: *policy, script: [{seconds: 1, then: raise FileNotFoundError}, *works]}
        returns: {try 1: 0..1 s, end: raises the FileNotFoundError of try 1 at 1 s}
      - call: {<<: *policy, script: [{seconds: 1, then: raise KeyboardInterrupt}, *works]}
        returns: {try 1: 0..1 s, end: raises the KeyboardInterrupt of try 1 at 1 s}
      - call: {<<: *policy, script: [{seconds: 1, then: raise InterruptedError}, *works]}
        returns: {try 1: 0..1 s, end: raises the InterruptedError of try 1 at 1 s}

  - name: every kind of ConnectionError is brief
    steps:
      - call:
          <<: *policy
          script:
            - {seconds: 1, then: raise ConnectionResetError}
            - {seconds: 1, then: raise BrokenPipeError}
            - *works
        returns: {try 1: 0..1 s, try 2: 3..4 s, try 3: 8..9 s, end: returns 120 at 9 s}

  - name: an empty result is a success
    steps:
      - call: {<<: *policy, script: [{seconds: 1, then: return 0}, *works]}
        returns: {try 1: 0..1 s, end: returns 0 at 1 s}
      - call: {<<: *policy, script: [*refused, {seconds: 1, then: return None}, *works]}
        returns: {try 1: 0..1 s, try 2: 3..4 s, end: returns None at 4 s}

  - name: a second job starts afresh
    steps:
      - &one_fault
        call: {<<: *policy, retries: 1, script: [*refused, *works]}
        returns: {try 1: 0..1 s, try 2: 3..4 s, end: returns 120 at 4 s}
      - *one_fault

  - name: waits go on doubling, however long they get
    steps:
      - call: {<<: *policy, wait: 3000, limit: 86400, script: [*refused, *refused, *works]}
        returns:
          {try 1: 0..1 s, try 2: 3001..3002 s, try 3: 9002..9003 s, end: returns 120 at 9003 s}
