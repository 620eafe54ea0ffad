"""The speed table, each row beside its peer in the same run. See docs/benchmarks/speed.md."""

from benchmarks.datasets import data_parser
from benchmarks.speed import first_model, keys, predict, refit, scale, space
from benchmarks.speed.table import markdown

PARTS = {
    "space": space,
    "first-model": first_model,
    "refit": refit,
    "predict": predict,
    "keys": keys,
    "scale": scale,
}
DETAILS = {
    "first-model": first_model.next_month,
    "predict": predict.serving,
    "refit": refit.many_labels,
    "keys": keys.memory,
    "scale": scale.details,
}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    options = parser.parse_args()
    print(markdown(row for part in options.only for row in PARTS[part].rows(options.data)))
    for part in options.only:
        if part in DETAILS:
            print(f"\n{DETAILS[part](options.data)}")


if __name__ == "__main__":
    main()
