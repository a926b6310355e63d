"""What a worker is asked to open. The parent imports this, so it imports no engine."""

from dataclasses import dataclass

from straggler.drivers.specs import EngineSpec, Limits


@dataclass(frozen=True)
class SinkSpec(EngineSpec):
    driver = "straggler.drivers.delta.driver:SinkDriver"
    limits = Limits(cpu_seconds=10, waiting_seconds=7)
    shares_worker = False
