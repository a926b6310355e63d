"""Cases for stream-join. Each has the same results at all the delays that meet the need."""

from collections.abc import Sequence
from random import Random

from rules import spark_report as report
from rules import spark_steps as stream
from rules.spark_operators import CLICK, IMPRESSION, LeftJoin
from straggler.core.cases import Expectation
from straggler.core.records import Observation
from straggler.core.steps import Deliver, Run, Step
from straggler.core.tables import Table

FEEDS = {
    "impressions": stream.Feed("impression_id", "shown_at", IMPRESSION),
    "clicks": stream.Feed("impression_id", "clicked_at", CLICK),
}
WITHIN, LONGEST = 600, 600
LAGS = {IMPRESSION: 120, CLICK: 300}


def _eager() -> LeftJoin:
    return LeftJoin(LAGS[IMPRESSION], LAGS[CLICK], WITHIN)


def generate(rng: Random, pool: Random) -> list[Step]:
    opening = stream.seconds(stream.DAY) + rng.randint(2, 18) * 3600 + rng.randint(0, 3599)

    def draw(steps: Sequence[Step]) -> list[Step]:
        earlier = stream.all_events(steps, FEEDS)
        newest = {side: ts or opening for side, ts in stream.newest(earlier, FEEDS).items()}
        offsets = [rng.randint(200, 1500), rng.choice([1 - LAGS[IMPRESSION], 0, -2400])]
        shown = [(f"ad{rng.randrange(100)}", newest[IMPRESSION] + each) for each in offsets]
        known = [(key, ts) for key, ts, side in earlier if side == IMPRESSION][-3:] + shown
        gaps = [-1, 0, WITHIN, WITHIN + 1, rng.randint(1, WITHIN), rng.randint(1, WITHIN)]
        clicked = [(key, ts + rng.choice(gaps)) for key, ts in rng.choices(known, k=2)]
        clicked.append(("other", max(newest.values()) + rng.randint(0, 900)))
        deliveries = [
            Deliver(name, [{feed.key: key, feed.time: stream.moment(ts)} for key, ts in rows])
            for (name, feed), rows in zip(FEEDS.items(), (shown, clicked), strict=True)
        ]
        return [*rng.sample(deliveries, rng.choice([1, 2, 2])), Run()]

    return stream.grown(4, draw, allows)


def allows(steps: Sequence[Step]) -> bool:
    ids = [key for key, _, side in stream.all_events(steps, FEEDS) if side == IMPRESSION]
    patient = LeftJoin(LONGEST, LONGEST, WITHIN)
    return (
        stream.is_paced(steps)
        and len(ids) == len(set(ids))
        and all(
            newest[side] - ts < LAGS[side] or min(newest.values()) - ts >= LONGEST
            for (_, ts, side), newest in stream.with_newest(steps, FEEDS)
        )
        and stream.emitted(steps, FEEDS, _eager()) == stream.emitted(steps, FEEDS, patient)
    )


def expect(steps: Sequence[Step]) -> list[Expectation]:
    rows = [
        [
            {
                "impression_id": key,
                "shown_at": stream.moment(shown),
                "clicked_at": clicked and stream.moment(clicked),
            }
            for key, shown, clicked in emitted
        ]
        for emitted in stream.emitted(steps, FEEDS, _eager())
    ]
    return stream.expectations(steps, rows)


def judge(steps: Sequence[Step], observations: Sequence[Observation]) -> str | None:
    dropped, held = report.dropped(observations[-1]), report.state_rows(observations[-1])
    if dropped > stream.modelled(steps, FEEDS, _eager())[-1][0].dropped:
        return (
            "Spark dropped a row that was in time: an impression less than 2 minutes behind the "
            "newest impression, or a click less than 5 minutes behind the newest click."
        )
    events = stream.all_events(steps, FEEDS)
    slower = min(stream.newest(events, FEEDS).values())
    most = sum(slower - event.ts <= WITHIN + LONGEST for event in events)
    if held > most:
        return (
            f"The state holds {report.rows(held)}, and may hold {most}. A row must leave it once "
            "both streams are more than 20 minutes past it."
        )
    return None


def timeline(steps: Sequence[Step], observations: Sequence[Observation]) -> Table:
    return report.timeline_of(steps, observations, FEEDS, _eager())
