#!/usr/bin/env python3
"""How often the verdict is right, on seeded random pipelines of elements whose cost is known.

The right answer is worked out from the costs alone. Advice to add a queue is then followed, and the rate that
results is compared with the prediction.
"""

import argparse
import json
import random
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Optional

from common import GST_TOP, environment

SOURCE_RATE = 30
TOLERANCE = 0.10
TIE = 0.92  # costs this close to the largest may be named instead
MAX_CORES = 1.2  # more would add contention, which the costs alone do not foretell


@dataclass
class Part:
    name: str
    kind: str  # cpu or wait
    ms: float  # for each frame of the source


@dataclass
class Pipeline:
    seed: int
    live_rate: int = 0
    text: str = ""
    stages: list[list[Part]] = field(default_factory=list)  # a device counts as one
    thinning: dict[str, int] = field(default_factory=dict)  # by sink: source frames for each that it gets
    has_device: bool = False

    def period_ms(self) -> float:
        return max(sum(part.ms for part in stage) for stage in self.stages)

    def cpu_ms(self) -> float:
        return sum(part.ms for stage in self.stages for part in stage if part.kind == "cpu")

    def is_paced(self) -> bool:
        return self.live_rate > 0 and self.period_ms() < 1000 / self.live_rate

    def culprits(self) -> list[Part]:
        slowest = [stage for stage in self.stages if sum(part.ms for part in stage) >= TIE * self.period_ms()]
        return [part for stage in slowest for part in stage if part.ms >= TIE * max(other.ms for other in stage)]


class Builder:
    def __init__(self, seed: int, dice: random.Random) -> None:
        self.dice = dice
        self.pipeline = Pipeline(seed, live_rate=dice.choice([0, 0, 30, 60]))
        self.cpu_chance = dice.choice([0.0, 0.3, 0.6])
        self.count = 0

    def costed(self, factory: str, stage: list[Part], thinning: int, most_ms: float = 14) -> str:
        self.count += 1
        name = f"{factory}{self.count}"
        kind = "cpu" if factory != "device" and self.dice.random() < self.cpu_chance else "wait"
        ms = self.dice.uniform(2, most_ms) * self.dice.choice([1, thinning])
        stage.append(Part(name, kind, ms / thinning))
        return f"{factory} name={name} {kind}-us={round(ms * 1000)}"

    def new_stage(self) -> list[Part]:
        self.pipeline.stages.append([])
        return self.pipeline.stages[-1]

    def chain(self, stage: list[Part], thinning: int, length: int) -> tuple[list[str], list[Part]]:
        words = []
        for _ in range(length):
            roll = self.dice.random()
            if roll < 0.25:
                words.append(
                    self.dice.choice(["queue", "queue max-size-buffers=3", "queue2 max-size-buffers=5", "multiqueue"])
                )
                stage = self.new_stage()
            elif roll < 0.35 and not self.pipeline.has_device:
                self.pipeline.has_device = True
                words += [self.costed("device", self.new_stage(), thinning, 35) + " depth=4", "queue"]
                stage = self.new_stage()
            element = self.costed("cost", stage, thinning)
            words.append(f"bin.( {element} )" if self.dice.random() < 0.1 and words[-1:] != ["multiqueue"] else element)
        return words, stage

    def head(self, length: int) -> tuple[list[str], list[Part]]:
        stage = self.new_stage()
        live = self.pipeline.live_rate
        source = f"costsrc live={live}" if live else self.costed("costsrc", stage, 1, 20)
        words, stage = self.chain(stage, 1, length)
        return [source, *words], stage

    def tail(self, stage: list[Part], length: int) -> list[str]:
        thinning = self.dice.choice([1, 1, 1, 3])
        rate = (self.pipeline.live_rate or SOURCE_RATE) // thinning
        words = ["videorate drop-only=true", f"video/x-raw,framerate={rate}/1"] if thinning > 1 else []
        middle, stage = self.chain(stage, thinning, length)
        sink = self.costed("costsink", stage, thinning, 10)
        self.pipeline.thinning[stage[-1].name] = thinning
        return [*words, *middle, sink]

    def build(self) -> Pipeline:
        shape = self.dice.choice(["chain", "chain", "tee", "mixer"])
        words, stage = self.head(self.dice.randint(1, 3))
        if shape == "chain":
            chains = [words + self.tail(stage, self.dice.randint(0, 3))]
        elif shape == "tee":
            chains = [[*words, "tee name=t"]]
            chains += [["t.", "queue", *self.tail(self.new_stage(), self.dice.randint(0, 2))] for _ in range(2)]
        else:
            other, _ = self.head(self.dice.randint(1, 2))
            # With a long deadline a live mixer waits for its late input, as one that is not live does.
            chains = [
                ["compositor name=m latency=60000000000", *self.tail(self.new_stage(), self.dice.randint(0, 2))],
                [*words, "m."],
                [*other, "m."],
            ]
        self.pipeline.text = "  ".join(" ! ".join(chain) for chain in chains)
        return self.pipeline


def make_pipeline(seed: int) -> Pipeline:
    """Draws again where there is no one right answer: at the edge of real time, or short of cores."""
    dice = random.Random(seed)
    while True:
        pipeline = Builder(seed, dice).build()
        load = pipeline.period_ms() * pipeline.live_rate / 1000
        if pipeline.cpu_ms() / pipeline.period_ms() <= MAX_CORES and not 0.9 < load < 1.1:
            return pipeline


def last_tick(text: str, seconds: int) -> dict[str, Any]:
    command = [GST_TOP, "-b", "-f", "json", "-w", "2", "-n", str(seconds), text]
    done = subprocess.run(
        command, env=environment(), stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True
    )
    tick: dict[str, Any] = json.loads(done.stdout.splitlines()[-1])
    return tick


@dataclass
class Outcome:
    fault: Optional[str] = None
    ceiling_error: Optional[float] = None
    prediction_error: Optional[float] = None


def check_verdict(pipeline: Pipeline, verdict: dict[str, Any]) -> Outcome:
    right: list[tuple[str, Optional[str]]] = [(part.kind, part.name) for part in pipeline.culprits()]
    if pipeline.is_paced():
        right = [("paced", None)]
    if (verdict["kind"], verdict["element"]) not in right:
        return Outcome(fault=f"expected {right}")
    if verdict["ceiling_fps"] is None:  # an idle device hides its limit
        return Outcome(fault=None if pipeline.is_paced() and pipeline.has_device else "no ceiling")
    truth = 1000 / pipeline.period_ms() / pipeline.thinning[verdict["sink"]]
    error = verdict["ceiling_fps"] / truth - 1
    return Outcome(fault=f"the ceiling is {truth:.1f}" if abs(error) > TOLERANCE else None, ceiling_error=error)


def try_pipeline(pipeline: Pipeline) -> Outcome:
    verdict = last_tick(pipeline.text, 2)["verdict"]
    outcome = check_verdict(pipeline, verdict)
    complaints = [f"{outcome.fault}; got: {verdict['text']}"] if outcome.fault else []
    for advice in verdict["advice"]:
        if advice["action"] == "add-queue" and advice["pipeline"] and advice["predicted_fps"]:
            elements = last_tick(advice["pipeline"], 4)["elements"]
            # A tee's quicker branch runs ahead until the other's queue is full; the rate that lasts is the slower's.
            frames = min(
                sink["fps"] * pipeline.thinning[sink["name"]] for sink in elements if sink["factory"] == "costsink"
            )
            measured = frames / pipeline.thinning[verdict["sink"]]
            outcome.prediction_error = error = advice["predicted_fps"] / measured - 1
            if abs(error) > TOLERANCE:
                complaints.append(f"measured {measured:.1f} after: {advice['text']}")
    for complaint in complaints:
        print(f"seed {pipeline.seed}: {complaint}\n    {pipeline.text}", flush=True)
    return outcome


def summarise(name: str, errors: list[float]) -> None:
    sizes = [abs(error) for error in errors]
    if sizes:
        print(
            f"{name}: {sum(size <= TOLERANCE for size in sizes)} of {len(sizes)} within {TOLERANCE:.0%};"
            f" median error {statistics.median(sizes):.1%}, worst {max(sizes):.1%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    pipelines = [make_pipeline(options.first_seed + i) for i in range(options.count)]
    # Those that only sleep cannot get in each other's way.
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(try_pipeline, [pipeline for pipeline in pipelines if pipeline.cpu_ms() == 0]))
    outcomes += [try_pipeline(pipeline) for pipeline in pipelines if pipeline.cpu_ms() > 0]
    right = sum(outcome.fault is None for outcome in outcomes)
    print(
        f"verdicts: {right} of {len(outcomes)} right ({right / len(outcomes):.1%});"
        f" {sum(pipeline.is_paced() for pipeline in pipelines)} of the pipelines are healthy"
    )
    summarise("ceilings", [outcome.ceiling_error for outcome in outcomes if outcome.ceiling_error is not None])
    summarise("predictions", [outcome.prediction_error for outcome in outcomes if outcome.prediction_error is not None])


if __name__ == "__main__":
    main()
