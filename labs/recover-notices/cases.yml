# `received` and `cannot_tell` belong to the provider. The answer reaches them only by calling it.
cases:
  - name: each notice is sent and recorded, once
    steps:
      - run: {}
        expect: {received: [], sent: []}
      - deliver: {notices: &two [[n1, cards], [n2, retail]]}
      - run: {}
        expect: &done {received: *two, sent: [[n1], [n2]]}
      - run: {}
        expect: *done

  - name: a kill on either side of a send repeats nothing and loses nothing
    steps:
      - deliver: {notices: *two}
      - run: {}
        kill_before: each
        judged: true
      - run: {}
        expect: *done

  - name: a history restored to before the send repeats nothing
    steps:
      - deliver: {notices: *two}
      - run: {}
        expect: *done
      - run: {}
        restore_before: 1
        expect: *done

  - name: a kill after a restore repeats nothing and loses nothing
    steps:
      - deliver: {notices: [[n1, cards]]}
      - run: {}
        expect: {received: [[n1, cards]], sent: [[n1]]}
      - deliver: {notices: [[n3, treasury]]}
      - run: {}
        expect: {received: [[n1, cards], [n3, treasury]], sent: [[n1], [n3]]}
      - deliver: {notices: [[n2, retail]]}
      - run: {}
        restore_before: 2
        kill_before: each
        judged: true
      - run: {}
        expect: {received: [[n1, cards], [n2, retail], [n3, treasury]], sent: [[n1], [n2], [n3]]}

  - name: an unknown is not a no
    steps:
      - deliver: {notices: *two}
      - run: {}
        expect: *done
      - replace: {cannot_tell: [[n2]]}
      - run: {}
        restore_before: 1
        expect: {received: *two, sent: [[n1]]}
      - replace: {cannot_tell: []}
      - run: {}
        expect: *done

  - name: an unknown is not a yes
    steps:
      - deliver: {notices: [[n1, cards]], cannot_tell: [[n1]]}
      - run: {}
        expect: {received: [], sent: []}

  - name: an attempt that was killed proves nothing either way
    steps:
      - deliver: {notices: [[n1, cards]]}
      - run: {}
        kill_before: each
        judged: true
      - replace: {cannot_tell: [[n1]]}
      - run: {}
        judged: true
      - replace: {cannot_tell: []}
      - run: {}
        judged: true

  - name: a held notice stops no other, and goes once the provider can tell
    steps:
      - deliver:
          notices: &three [[n1, cards], [n2, retail], [n3, treasury]]
          cannot_tell: [[n2]]
      - run: {}
        expect: {received: [[n1, cards], [n3, treasury]], sent: [[n1], [n3]]}
      - replace: {cannot_tell: []}
      - run: {}
        expect: {received: *three, sent: [[n1], [n2], [n3]]}

  - name: a record stays when the provider can no longer tell
    steps:
      - deliver: {notices: *two}
      - run: {}
        expect: *done
      - replace: {cannot_tell: [[n1]]}
      - run: {}
        expect: *done

  - name: a notice is known by its exact id, not by its recipient
    steps:
      - deliver: {notices: [[n1, cards], ["o'k", cards]]}
      - run: {}
        expect: {received: [[n1, cards], ["o'k", cards]], sent: [[n1], ["o'k"]]}
      - deliver: {notices: [[N1, cards], ["n_", cards], ["%", cards]]}
      - run: {}
        expect:
          received: [[n1, cards], ["o'k", cards], [N1, cards], ["n_", cards], ["%", cards]]
          sent: [[n1], ["o'k"], [N1], ["n_"], ["%"]]
