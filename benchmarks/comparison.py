"""How often `sayso compare` names a better model, in seeded simulations where the truth is known.

Run from the repository's root: python -m benchmarks.comparison
"""

from tests.metrics.made_up import CLASSES, REVIEWS, simulated_comparisons

RUNS = 200


def main() -> None:
    print("| Task | A, B | Errors | B named | A named |\n|---|---|---|---|---|")
    for schema in (CLASSES, REVIEWS):
        for a, b in ((0.88, 0.93), (0.70, 0.75), (0.88, 0.88), (0.70, 0.70)):
            for errors, shared in (("independent", 0.0), ("half shared", 0.5)):
                named = [run.better for run in simulated_comparisons(schema, a, b, RUNS, shared)]
                counts = f"{named.count('b')} | {named.count('a')}"
                print(f"| {schema.task} | {a:.0%}, {b:.0%} | {errors} | {counts} |")


if __name__ == "__main__":
    main()
