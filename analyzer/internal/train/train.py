"""Trains the model of main text on the examples that the Go program wrote, and measures it.

    train.py EXAMPLES MODEL

The data is the dev split of WCXB, by Murrough Foley (CC BY 4.0).
"""
import json
import re
import struct
import sys
import zlib
from collections import Counter

import lightgbm
import numpy as np

FOLDS, TREES = 4, 260
# How many words are known of each sort, by the sign before them: those of a part, and those of the whole page.
VOCABULARY = {"": 400, "^": 80}
PARAMETERS = dict(objective="cross_entropy", learning_rate=0.06, num_leaves=48, min_data_in_leaf=100, feature_fraction=0.25,
                  max_bin=63, lambda_l2=10, deterministic=True, force_col_wise=True, seed=1, verbose=-1, num_threads=1)


def words(text):
    return re.findall(r"\w+", text.lower())


def triples(sequence):
    return list(zip(sequence, sequence[1:], sequence[2:]))


def labels(page):
    """Returns the share of each block's words that are in the marked text. Copies of a text share the credit."""
    found = triples([word for block in page["blocks"] for word in block])
    wanted, copies = Counter(triples(words(page["Truth"]))), Counter(found)
    credit = np.array([0, 0] + [min(1, wanted[t] / copies[t]) for t in found] + [0, 0, 0, 0])
    of_word = np.maximum.reduce([credit[:-2], credit[1:-1], credit[2:]])
    lines, like = Counter(tuple(words(line)) for line in page["Truth"].splitlines()), Counter(map(tuple, page["blocks"]))
    shares, start = [], 0
    for block in page["blocks"]:
        share = of_word[start:start + len(block)].mean() if block else 0
        shares.append(max(share, min(1, lines[tuple(block)] / like[tuple(block)])))
        start += len(block)
    return shares


def choose_vocabulary(pages):
    """Returns the words of each sort that the most sites use."""
    sites = {}
    for page in pages:
        for word in {word for words in page["Words"] for word in words or [] if len(word.lstrip("^")) > 2}:
            sites.setdefault(word, set()).add(page["Site"])
    common = sorted(sites, key=lambda word: (-len(sites[word]), word))
    return [word for sign, count in VOCABULARY.items() for word in [w for w in common if re.match(r"\W?", w)[0] == sign][:count]]


def word_features(pages, vocabulary):
    column = {word: i for i, word in enumerate(vocabulary)}
    rows = [words or [] for page in pages for words in page["Words"]]
    features = np.zeros((len(rows), len(vocabulary)), np.float32)
    for row, present in enumerate(rows):
        features[row, [column[word] for word in present if word in column]] = 1
    return features


def measure(pages, is_main):
    """Returns precision, recall and F1 by words, averaged over pages, as the benchmark does."""
    scores, start = [], 0
    for page in pages:
        found = Counter(word for i, block in enumerate(page["blocks"]) if is_main[start + i] for word in block)
        start += len(page["blocks"])
        shared, n, wanted = (found & page["wanted"]).total(), found.total(), page["wanted"].total()
        scores.append((shared / n, shared / wanted, 2 * shared / (n + wanted)) if n and wanted else (n == wanted,) * 3)
    return np.mean(scores, axis=0).round(3)


def thresholds(pages, likelihood, size):
    """Returns each block's threshold, the usual ones scaled by its page's certainty as in classify.go."""
    threshold = np.array([threshold for page in pages for threshold in page["Thresholds"] or []])
    of_page = np.array([i for i, page in enumerate(pages) for _ in page["blocks"]])
    chosen = size * (likelihood >= 0.3)
    expected_f1 = 2 * np.bincount(of_page, likelihood * chosen) / np.maximum(1, np.bincount(of_page, likelihood * size + chosen))
    return np.where(np.isclose(threshold, 0.4) | np.isclose(threshold, 0.35), threshold * expected_f1[of_page] ** 1.5, threshold)


def write_model(model, vocabulary, name):
    """Writes a line with the vocabulary, and then the format that package boosted reads."""
    nodes = []

    def add(node):
        at = len(nodes)
        nodes.append(None)
        if "leaf_value" in node:
            nodes[at] = (node["leaf_value"], 0, 0)
        else:
            add(node["left_child"])
            nodes[at] = (node["threshold"], node["split_feature"], add(node["right_child"]) - at)
        return at

    roots = [add(tree["tree_structure"]) for tree in model.dump_model()["tree_info"]]
    with open(name, "wb") as out:
        out.write(" ".join(vocabulary).encode() + b"\n")
        out.write(struct.pack(f"<III{len(roots)}I", model.num_feature(), len(roots), len(nodes), *roots))
        out.write(b"".join(struct.pack("<fHH", *node) for node in nodes))


def train(features, target, weight, fold):
    """Returns a model, and for each example the likelihood that a model gave which had seen no page of its site."""
    data = lightgbm.Dataset(features, target, weight=weight / weight.mean(), params=PARAMETERS, free_raw_data=False)
    likelihood = np.zeros(len(target))
    for held_out in range(FOLDS):
        model = lightgbm.train(PARAMETERS, data.subset(np.flatnonzero(fold != held_out)), TREES)
        likelihood[fold == held_out] = model.predict(features[fold == held_out])
    return lightgbm.train(PARAMETERS, data, TREES), likelihood


def main(examples, model_file):
    pages = [json.loads(line) for line in open(examples + ".jsonl")]
    for page in pages:
        page.update(blocks=[words(text) for text in page["Texts"] or []], wanted=Counter(words(page["Truth"])), Words=page["Words"] or [])
    target = np.array([share for page in pages for share in labels(page)])
    # Each page counts the same, as it does in the measure. One without any marked text teaches nothing.
    weight = np.array([min(len(block), 150) / max(page["wanted"].total(), 300) * bool(page["wanted"])
                       for page in pages for block in page["blocks"]])
    fold = np.array([zlib.crc32(page["Site"].encode()) % FOLDS for page in pages for _ in page["blocks"]])
    vocabulary = choose_vocabulary(pages)
    features = np.hstack([np.fromfile(examples + ".features", "<f4").reshape(len(target), -1), word_features(pages, vocabulary)])
    model, likelihood = train(features, target, weight, fold)
    write_model(model, vocabulary, model_file)
    print("Cross-validated by site: precision %s, recall %s, F1 %s" % tuple(measure(pages, likelihood >= thresholds(pages, likelihood, size=features[:, 0]))))


if __name__ == "__main__":
    main(*sys.argv[1:])
