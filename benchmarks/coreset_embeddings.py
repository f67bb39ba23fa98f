"""A tenth of the texts, for a linear model on sentence embeddings.

Needs `pip install onnxruntime "tokenizers<1" huggingface_hub`. Downloads Xenova/all-MiniLM-L6-v2.
Rows are chosen from the embeddings, or from the words alone, before any text is embedded.
"""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from joblib import Memory
from platformdirs import user_cache_path
from timing import dataset, is_test, mean_f1, texts
from tokenizers import Tokenizer

import mlreduce as mr

MODEL, BATCH, SEEDS = "Xenova/all-MiniLM-L6-v2", 64, 3


@Memory(user_cache_path("mlreduce") / "embeddings", verbose=0).cache
def embedded(sentences: Sequence[str]) -> np.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(
        hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options
    )
    vectors = np.zeros((len(sentences), 384), dtype=np.float32)
    # Texts of one length need the least padding.
    by_length = np.argsort(
        [len(one.ids) for one in map(tokenizer.encode, sentences)], kind="stable"
    )
    for rows in np.array_split(by_length, len(sentences) // BATCH):
        tokens = tokenizer.encode_batch([sentences[row] for row in rows])
        ids = np.array([one.ids for one in tokens])
        mask = np.array([one.attention_mask for one in tokens])
        states = model.run(
            None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        )
        vectors[rows] = np.einsum("ijk,ij->ik", states[0], mask)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def compare(name: str) -> None:
    data, vectors = dataset(name), embedded(texts(name)["text"].tolist())
    test = is_test(name, len(data.Y))
    X, words, Y = vectors[~test], data.X[~test], data.Y[~test]

    def quality(rows: np.ndarray | slice) -> float:
        model = mr.LinearClassifier(random_state=0).fit(X[rows], Y[rows], scaled_like=X)
        return mean_f1(data.Y[test], model.predict(vectors[test]))

    print(f"{name}: all rows {quality(slice(None)):.3f}", flush=True)
    for title, kind, features in (
        ("random rows", mr.RandomSelection, X),
        ("coreset from the words", mr.Coreset, words),
        ("coreset from the embeddings", mr.Coreset, X),
    ):
        kept = (kind(keep=0.1, random_state=seed).reduce(features, Y).rows for seed in range(SEEDS))
        scores = list(map(quality, kept))
        print(f"  {title:<28} {np.mean(scores):.3f} ± {np.std(scores, ddof=1):.3f}", flush=True)


if __name__ == "__main__":
    compare("cooking")
    compare("goemotions")
