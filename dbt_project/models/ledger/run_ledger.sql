-- One row for each run and event. The hooks of the close write it.
{{ straggler.run_ledger() }}
