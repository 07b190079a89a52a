"""Speech: accuracy on real recordings, the delay before a reply, and strategies on a spoken line.

python benchmarks/speech.py [recordings | noise | delay | spoken | fit] [--quick]

The recordings need ASKWELL_CORPORA. With no part named, all but `spoken` and `fit` run.
"""

import argparse
import functools
import os
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from _measuring import calibration_error
from _recordings import recordings, synthetic
from scipy import optimize, signal, stats

import askwell
from askwell.analysis.comparison import REAL
from askwell.analysis.spoken import SNR, SpokenCalls
from askwell.language.understanding import Parser
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.shelf import find_strategy
from askwell.slotfilling.simulation import standard_error
from askwell.speech import scoring
from askwell.speech.audio import RATE, read_audio, to_wav
from askwell.speech.models import processors, recogniser_folder
from askwell.speech.noisy_line import with_noise
from askwell.speech.recognition import Recogniser
from askwell.speech.voice import Voice
from askwell.task.loading import load_task

CALLERS = {"restaurant": 60, "travel": 20}
parser_of, recogniser_of = functools.cache(Parser), functools.cache(Recogniser)


@functools.cache
def stock_model():
    from faster_whisper import WhisperModel

    return WhisperModel(str(recogniser_folder()), "cpu", compute_type="int8", cpu_threads=processors())


def hear_stock(recording, samples):
    """faster-whisper as it comes, with the same parser, and the utterance's probability for each value."""
    segments = list(stock_model().transcribe(samples, vad_filter=True, temperature=0)[0])
    parsed = parser_of(recording.task)(" ".join(each.text for each in segments), recording.context)
    return [
        act | {"confidence": np.exp(segments[0].avg_logprob)} for act in (parsed[0].acts if parsed else [])
    ]


def hear(recording, samples):
    return scored_acts(recording, recogniser_of(recording.task).hear(samples, recording.context))


def scored_acts(recording, hearings, calibration=scoring.FITTED):
    parser = parser_of(recording.task)
    return scoring.best_acts(scoring.readings(parser, hearings, recording.context, calibration))


def judged(recording, acts):
    """(confidence, right) for each value heard. One that the agent must ask about counts as not heard."""
    given = {act["slot"]: act for act in acts if act["act"] == "inform" and {"slot", "value"} <= act.keys()}
    return [(act["confidence"], act["value"] == recording.values.get(slot)) for slot, act in given.items()]


def auc(pairs):
    right, wrong = ([score for score, is_right in pairs if is_right == kind] for kind in (True, False))
    return stats.mannwhitneyu(right, wrong).statistic / len(right) / len(wrong) if right and wrong else np.nan


def corpus_half(half, quick):
    if not os.environ.get("ASKWELL_CORPORA"):
        raise SystemExit("Set ASKWELL_CORPORA to the folder that holds an4, fsdd and coffee.")
    return recordings(Path(os.environ["ASKWELL_CORPORA"]), half)[:: 5 if quick else 1]


def on_recordings(quick):
    held_out = corpus_half("held-out", quick)
    for name, listen, snr in (
        ("stock", hear_stock, None),
        ("askwell", hear, None),
        ("askwell, 5 dB", hear, 5),
    ):
        pairs, spoken, began = defaultdict(list), defaultdict(int), time.process_time()
        for seed, recording in enumerate(held_out):
            samples = read_audio(recording.file)
            heard = judged(recording, listen(recording, with_noise(samples, snr, seed) if snr else samples))
            for kind in (recording.kind, "all"):
                pairs[kind] += heard
                spoken[kind] += len(recording.values)
        print(f"\n{name}: {(time.process_time() - began) / len(held_out):.2f} s of CPU a recording")
        for kind in sorted(spoken, key=lambda kind: kind == "all"):
            right = sum(is_right for _, is_right in pairs[kind])
            print(f"  {kind:11}{right:4} of {spoken[kind]:3} right ({right / spoken[kind]:4.0%})", end=", ")
            print(f"{len(pairs[kind]) - right} wrong")
        every, chance = pairs["all"], np.random.default_rng(0)
        resampled = [
            auc([every[i] for i in chance.integers(len(every), size=len(every))]) for _ in range(500)
        ]
        low, high = np.nanpercentile(resampled, [2.5, 97.5])
        print(f"  AUC {auc(every):.2f} (95%: {low:.2f} to {high:.2f}), ", end="")
        print(f"calibration error {calibration_error(every):.3f}")


def on_noise(quick):
    chance, clock = np.random.default_rng(1), np.arange(3 * RATE) / RATE
    agent, filled, tried = askwell.load("restaurant", strategy="handcrafted"), 0, 0
    for level in np.geomspace(1e-4, 0.9, 2 if quick else 15):
        white, pitch = chance.standard_normal(len(clock)), chance.uniform(50, 600)
        rumble = signal.lfilter([1], [1, -chance.uniform(0.8, 0.995)], white)
        hum = sum(np.sin(2 * np.pi * pitch * n * clock) / n for n in range(1, 8))
        bursts = rumble * (np.sin(2 * np.pi * chance.uniform(1, 5) * clock) > 0.3)
        for sound in (0 * white, white, rumble, hum, bursts, white * (chance.random(len(clock)) < 0.002)):
            samples = (level * sound / max(np.abs(sound).max(), 1e-9)).astype(np.float32)
            filled += any(agent.start().reply(audio=to_wav(samples)).values.values())
            tried += 1
    print(f"\nSilence, hiss, rumble, hum, bursts and clicks filled a slot in {filled} of {tried} recordings.")


def delay(quick):
    agent, voice = askwell.load("restaurant"), Voice()
    requests = ["Italian, please.", "I'd like a cheap Indian restaurant in the north of town, please."]
    requests.append(f"Hello there. {requests[1]} We will be four people, tomorrow at half past seven.")
    agent.start().reply(audio=voice.wav(requests[0]))
    print(f"\nEnd of speech to the reply's first sound, on {processors()} threads")
    for request in requests:
        seconds, processor_began = [], time.process_time()
        recording = voice.wav(request)
        for _ in range(3 if quick else 20):
            call, began = agent.start(), time.perf_counter()
            next(voice.sentences(call.reply(audio=recording).text))
            seconds.append(time.perf_counter() - began)
        print(
            f"  {len(read_audio(recording)) / RATE:4.1f} s of speech: median {np.median(seconds):.2f} s, "
            f"worst {max(seconds):.2f} s, CPU {(time.process_time() - processor_began) / len(seconds):.2f} s"
        )


def spoken(quick):
    for name, calls in {"restaurant": 4, "travel": 1}.items() if quick else CALLERS.items():
        task, costs = load_task(name), {}
        noise = load_noise(task.noise)
        line, began = SpokenCalls(task, noise, seed=1, snr=SNR), time.process_time()
        print(f"\n{name}, {calls} callers at {SNR:g} dB (± one standard error)")
        for strategy in reversed(REAL):
            evaluation, logs = line.play(find_strategy(task, noise, strategy), calls)
            figures, costs[strategy] = evaluation.figures, evaluation.scores["cost"]
            extra = costs[strategy] - costs["learnt"]
            print(
                f"  {strategy:12} cost {figures['cost']:6.1f} ± {figures['cost_error']:4.1f}, "
                f"above learnt {extra.mean():5.1f} ± {standard_error(extra):4.1f}, "
                f"turns {figures['turns']:4.1f}, success {figures['success']:4.0%}, "
                f"wrong {figures['wrong']:3.0%}, values heard right {heard_right(logs):.0%}",
                flush=True,
            )
        print(f"  {(time.process_time() - began) / 60:.1f} minutes of CPU")


def heard_right(logs):
    right = []
    for turn in (turn for call in logs for turn in call["turns"]):
        best = turn["caller"].get("nbest", [turn["caller"]])[0]["acts"]
        heard = {(act.get("slot"), act.get("value")) for act in best}
        given = (act for act in turn["said"] if act["act"] == "inform" and not isinstance(act["value"], bool))
        right += [(act["slot"], act["value"]) in heard for act in given]
    return np.mean(right)


def fit(quick):
    """Minimises the Brier score on the fitting half and on synthetic speech, clean and noisy."""
    heard = []
    for seed, recording in enumerate([*corpus_half("fitting", quick), *synthetic(Voice(steady=True))]):
        clean, recogniser = read_audio(recording.file), recogniser_of(recording.task)
        for samples in (clean, with_noise(clean, 10, seed), with_noise(clean, 3, seed)):
            heard.append((recording, recogniser.hear(samples, recording.context)))

    def loss(logarithms):
        calibration, total = scoring.Calibration(*np.exp(logarithms)), 0.0
        for recording, hearings in heard:
            beliefs = {slot: defaultdict(float) for slot in recording.values}
            parser = parser_of(recording.task)
            for acts, confidence in scoring.readings(parser, hearings, recording.context, calibration):
                for act in acts:
                    if "value" in act and act.get("slot") in beliefs:
                        beliefs[act["slot"]][act["value"]] += confidence
            for slot, value in recording.values.items():
                beliefs[slot][value] -= value is not None
                total += sum(error**2 for error in beliefs[slot].values())
        return total

    limits = np.log([(0.5, 2), (0.01, 1), (1, 8), (0.5, 10)])
    best = optimize.minimize(
        loss, limits.mean(axis=1), method="Powell", bounds=limits, options={"xtol": 0.03}
    )
    print(scoring.Calibration(*np.exp(best.x).round(2).tolist()))


PARTS = {"recordings": on_recordings, "noise": on_noise, "delay": delay, "spoken": spoken, "fit": fit}

if __name__ == "__main__":
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("part", nargs="?", choices=PARTS)
    command.add_argument("--quick", action="store_true")
    arguments = command.parse_args()
    usual = ["recordings"] * bool(os.environ.get("ASKWELL_CORPORA")) + ["noise", "delay"]
    for part in [arguments.part] if arguments.part else usual:
        PARTS[part](arguments.quick)
