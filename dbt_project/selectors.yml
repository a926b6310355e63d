selectors:
  - name: daily
    description: Everything but the checks that read all history.
    default: true
    definition:
      union:
        - "fqn:*"
        - "source:*"
        - exclude: ["tag:full_history"]

  - name: audit
    description: The checks that read all history.
    definition: "tag:full_history"
