"""sayso's speed as ratios to its peers, measured in one run on the same cores.

    python benchmarks/speed.py MODEL DATASET

MODEL is a balanced or compact model of DATASET, a folder with train.csv and test.csv. Needs the extra `peers`.
Tuning does not change how fast SetFit predicts, so it is left out here; accuracy.py times its training.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from accuracy import hardware, read_rows
from contenders import SETFIT_ENCODER, train_sayso, train_setfit, train_svm

import sayso

SAYSO = [Path(sys.executable).with_name("sayso")]
ONE_AT_A_TIME = 200


def least_seconds(*jobs, rounds=3):
    """The jobs take turns, so that a busy moment slows them alike."""
    seconds = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            started = time.perf_counter()
            job()
            seconds[index] = min(seconds[index], time.perf_counter() - started)
    return seconds


def instructions():
    """8-bit weights gain most on a processor that has VNNI."""
    cpu = Path("/proc/cpuinfo")
    flags = set(cpu.read_text().split()) if cpu.exists() else set()
    return (
        ", ".join(sorted(flags & {"avx2", "avx512f", "avx_vnni", "avx512_vnni", "asimddp"})) or "unknown instructions"
    )


def two_cores_against_one(model, texts, work):
    if len(cores := sorted(os.sched_getaffinity(0))[:2]) < 2:
        return
    (work / "many.txt").write_text("\n".join(texts * 30), encoding="utf-8")

    def predict(allowed):
        with (work / "many.txt").open() as lines:
            pinned = partial(os.sched_setaffinity, 0, allowed)
            command = [*SAYSO, "predict", model, "-"]
            subprocess.run(command, stdin=lines, stdout=subprocess.DEVNULL, preexec_fn=pinned, check=True)

    seconds = least_seconds(partial(predict, cores), partial(predict, cores[:1]), rounds=1)
    show(f"{30 * len(texts):,} texts on two cores against one", *seconds)


def show(what, ours, theirs):
    print(f"{what}: {ours:.4g} s against {theirs:.4g} s, {theirs / ours:.2f} times as fast", flush=True)


def run(*command):
    """Megabytes at the peak."""
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_maxrss / 1000


def cold_start(model, test):
    one_text = [*SAYSO, "predict", model, "--text", "It was late."]
    commands = [sys.executable, "-c", "import numpy"], [*SAYSO, "--help"], one_text
    numpy, helping, predicting = least_seconds(*(partial(run, *command) for command in commands), rounds=7)
    print(f"Against importing NumPy: --help {helping / numpy:.1f} times, one text {predicting / numpy:.1f} times")
    print(f"Predicting the test file: {run(*SAYSO, 'predict', model, test):.0f} MB")


def fast_against_svm(work, texts):
    predictors = {}

    def train(name, trainer):
        (work / name).mkdir(exist_ok=True)
        shutil.copy(work / "train.csv", work / name)
        shutil.rmtree(work / name / "model", ignore_errors=True)
        predictors[name] = trainer(work / name)

    trainers = partial(train, "fast", partial(train_sayso, preset="fast")), partial(train, "svm", train_svm)
    show("fast against the SVM, training", *least_seconds(*trainers, rounds=2))
    show("fast against the SVM, predicting", *least_seconds(*(partial(one, texts) for one in predictors.values())))


def encoder_against_setfit(model, work, texts):
    def singly(predict):
        return [predict([text]) for text in texts[:ONE_AT_A_TIME]]

    for encoder in dict.fromkeys([model.info["encoder"], SETFIT_ENCODER]):
        pair = model.predict, train_setfit(work, encoder, steps=0)
        show(
            f"{len(texts):,} texts against SetFit on {encoder}", *least_seconds(*(partial(one, texts) for one in pair))
        )
    seconds = least_seconds(*(partial(singly, one) for one in pair))
    show(f"One text against SetFit on {SETFIT_ENCODER}", *(each / ONE_AT_A_TIME for each in seconds))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("dataset", type=Path)
    given = parser.parse_args()
    print(hardware(), "with", instructions())
    cold_start(given.model, given.dataset / "test.csv")
    texts = [row[0] for row in read_rows(given.dataset / "test.csv")[1:1001]]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(given.dataset / "train.csv", scratch)
        fast_against_svm(Path(scratch), texts)
        encoder_against_setfit(sayso.load(given.model), Path(scratch), texts)
        two_cores_against_one(given.model, texts, Path(scratch))


if __name__ == "__main__":
    main()
