{{ straggler.lookback_window(ref('deliveries'), arrival='delivered_on', ledger=ref('ledger')) }}
