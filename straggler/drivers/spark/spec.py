"""What a worker is asked to open. The parent imports this, so it imports no engine."""

from dataclasses import dataclass

from straggler.drivers.specs import EngineSpec, Limits


@dataclass(frozen=True)
class StreamSpec(EngineSpec):
    driver = "straggler.drivers.spark.driver:StreamDriver"
    limits = Limits(cpu_seconds=90, waiting_seconds=30)
    most_workers = 1
    shares_worker = False
