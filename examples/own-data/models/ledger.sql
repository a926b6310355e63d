{{ straggler.run_ledger() }}
