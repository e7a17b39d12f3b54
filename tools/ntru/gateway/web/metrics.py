# SPDX-License-Identifier: Apache-2.0
"""/metrics, for Prometheus. No series is of one node, so their number is that of any fleet."""

from collections.abc import Iterator, Mapping

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from ntru.gateway.attention import PRESENCES, STATES, Survey
from ntru.gateway.health import Health

_TOTALS = {
    "readings": "Readings stored.",
    "lost": "Readings that are missing from the nodes' sequences.",
    "duplicates": "Readings that came again, and were not stored again.",
    "sessions": "Sessions opened.",
}


def _labelled(
    family: CounterMetricFamily | GaugeMetricFamily, values: Mapping[str, float]
) -> Metric:
    for label, value in values.items():
        family.add_metric([label], value)
    return family


def _gauges(name: str, text: str, label: str, values: Mapping[str, float]) -> Metric:
    return _labelled(GaugeMetricFamily(name, text, labels=[label]), values)


class _Gateway(Collector):
    def __init__(self, survey: Survey, health: Health) -> None:
        self._survey, self._health = survey, health

    def _lag(self, delivered: int) -> float:
        waiting = self._survey.after(delivered, 1)
        return max(0, self._survey.now - waiting[0].received) if waiting else 0

    def collect(self) -> Iterator[Metric]:
        self._survey.update()
        totals, counts = self._survey.totals(), self._survey.counts()
        healthy = self._health.status() == "ok"
        yield GaugeMetricFamily("ntru_healthy", "1 while /healthz says ok.", healthy)
        for name, text in _TOTALS.items():
            yield CounterMetricFamily(f"ntru_{name}", text, totals[name])
        rejects = CounterMetricFamily("ntru_rejects", "Messages dropped.", labels=["cause"])
        yield _labelled(rejects, totals["rejects"])
        yield GaugeMetricFamily("ntru_enrolled_nodes", "Nodes on the list.", counts["nodes"])
        states = {state: counts[state] for state in (*PRESENCES, *STATES, "unchecked")}
        yield _gauges("ntru_nodes", "Nodes in a state. One may be in several.", "state", states)
        waiting = self._survey.overview()["waiting"]
        yield GaugeMetricFamily("ntru_waiting_commands", "Commands with no result yet.", waiting)
        up = {each.label: not each.trouble for each in self._health.outputs}
        yield _gauges("ntru_output_up", "0 while an output cannot deliver.", "output", up)
        lags = {each.label: self._lag(each.delivered) for each in self._health.outputs}
        text = "The age of the next reading that an output is to deliver."
        yield _gauges("ntru_output_lag_seconds", text, "output", lags)


def render(survey: Survey, health: Health, accept: str) -> tuple[str, bytes]:
    """The content type and the body, in the format that the header `accept` asks for."""
    registry = CollectorRegistry()
    registry.register(_Gateway(survey, health))
    ProcessCollector(registry=registry)
    encode, kind = choose_encoder(accept)
    return kind, encode(registry)
