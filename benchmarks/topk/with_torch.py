"""The parts of the top-k benchmark that need PyTorch."""

import argparse
import csv
import re
import statistics

import torch

CASE = re.compile(r"(\d+)x(\d+)/k(\d+)/(f32|bf16)(_unordered)?/(normal|logits)")
VOCABULARY = 50257


def save_logits(arguments: argparse.Namespace) -> None:
    """Write GPT-2's logits after each of a text's first tokens, as rows of 32-bit floats."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    name = "openai-community/gpt2"
    tokens = AutoTokenizer.from_pretrained(name)(arguments.text, return_tensors="pt", truncation=True, max_length=64)
    with torch.no_grad():
        AutoModelForCausalLM.from_pretrained(name)(**tokens).logits[0].float().numpy().tofile(arguments.file)


def median_us(keys: torch.Tensor, k: int, is_sorted: bool) -> float:
    junk = torch.empty(256 << 20, dtype=torch.uint8, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times = []
    for _ in range(4):
        junk.zero_()
        start.record()
        torch.topk(keys, k, sorted=is_sorted)
        end.record()
        end.synchronize()
        times.append(1000 * start.elapsed_time(end))
    return statistics.median(times[1:])


def time_cases(arguments: argparse.Namespace) -> None:
    """Time torch.topk on the cases in the benchmark's CSV that it can express."""
    print("case,coop_us,torch_us")
    with open(arguments.csv, encoding="utf-8-sig", newline="") as file:
        for line in csv.DictReader(file):
            case = CASE.fullmatch(line["case"])
            if not case or (case[6] == "logits" and not arguments.logits):
                continue
            rows, width, k = map(int, case.group(1, 2, 3))
            if case[6] == "logits":
                with open(arguments.logits, "rb") as logits:
                    pool = torch.frombuffer(bytearray(logits.read()), dtype=torch.float32).view(-1, VOCABULARY)
                keys = pool[torch.arange(rows) % len(pool)].cuda()
            else:
                keys = torch.randn(rows, width, device="cuda", dtype=torch.float32 if case[4] == "f32" else torch.bfloat16)
            print(f"{line['case']},{line['coop_us']},{median_us(keys, k, not case[5]):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    logits = commands.add_parser("logits", help=save_logits.__doc__)
    logits.add_argument("text")
    logits.add_argument("file")
    logits.set_defaults(run=save_logits)
    timing = commands.add_parser("time", help=time_cases.__doc__)
    timing.add_argument("csv")
    timing.add_argument("--logits")
    timing.set_defaults(run=time_cases)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
