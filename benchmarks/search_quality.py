"""Score search on the questions in cases/, in process and uncached, with its CPU time and reply size.

usage: STDLORE_HOME=HOME python benchmarks/search_quality.py [--mode bm25|hybrid|vector] [--tuning] [--save]

HOME holds the 3.11, 3.13 and 3.14 docsets of the corpus HTML. Misses are listed only for the tuning questions, so
that the others stay unseen. `--save` makes the scores the baseline that the tests hold search to.
"""

import argparse
import json
import statistics
import time

from search_cases import BASELINE, held_out_cases, hit_rates, off_topic, rank_of, tuning_cases

from stdlore.model import PYTHON
from stdlore.query.search import Question, search
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mode", default="bm25")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--tuning", action="store_true", help="score the tuning questions, and list their misses")
    choice.add_argument("--save", action="store_true")
    options = parser.parse_args()
    docsets = {docset.version: docset for docset in Catalog().docsets(PYTHON)}
    groups = {"tuning": tuning_cases()} if options.tuning else held_out_cases()
    scores = {name: report(name, cases, docsets, options.mode) for name, cases in groups.items()}
    questions = off_topic()[0 if options.tuning else 1 :: 2]
    answers = [search([docsets["3.13"]], Question(query, mode=options.mode)) for query in questions]
    empty, warned = sum(not found.hits for found in answers), sum(bool(found.hits and found.note) for found in answers)
    print(f"off topic: n={len(answers)}, {empty} get no hits, {warned} get hits with a warning")
    if options.save:
        saved = json.loads(BASELINE.read_text(encoding="utf-8")) | {options.mode: scores}
        BASELINE.write_text(json.dumps(saved, indent=2) + "\n", encoding="utf-8")


def report(name: str, cases: list[dict], docsets: dict[str, Docset], mode: str) -> dict[str, float]:
    ranks, times, sizes, warned = [], [], [], 0
    for case in cases:
        started = time.process_time()
        found = search([docsets[case["version"]]], Question(case["query"], mode=mode))
        times.append(1000 * (time.process_time() - started))
        sizes.append(len(json.dumps(found.to_dict(), separators=(",", ":"))))
        ranks.append(rank_of(case, found.hits))
        warned += bool(found.note)
        if name == "tuning" and ranks[-1] is None:
            print(f"miss: {case['query']!r} wants {case['gold'][:3]}, got {[hit.title for hit in found.hits[:3]]}")
    cuts = statistics.quantiles(times, n=20)
    print(f"{name}: n={len(cases)} {hit_rates(ranks)}, {warned} with a note")
    print(f"  p50={cuts[9]:.1f} ms p95={cuts[18]:.1f} ms mean={statistics.mean(sizes):.0f} bytes max={max(sizes)}")
    if names := [rank for rank, case in zip(ranks, cases, strict=True) if case["type"] == "name"]:
        print(f"  of type name: n={len(names)} {hit_rates(names)}")
    return hit_rates(ranks)


if __name__ == "__main__":
    main()
