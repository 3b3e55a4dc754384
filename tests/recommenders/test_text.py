"""These use the real default model, which is downloaded once."""

import numpy as np
import pandas as pd
import pytest

from weaktie.data import DataOptions, load
from weaktie.recommenders import Request, find_recommender
from weaktie.recommenders.second_paper import is_trained, needs_download
from weaktie.recommenders.text import TEXT_MODEL, Encoder, TextModelUnavailable, UserTexts

pytest.importorskip("transformers")

SPLIT = 1_600_000_000
BEFORE = [
    ("ann", "bob", "My sourdough needs a hotter oven"),
    ("bob", "eve", "The striker scored twice in the final, and the second goal came deep into extra time"),
    ("cat", "eve", "Fresh bread and cakes are baking"),
    ("dan", "eve", "What a football match"),
]


def posts(after="Nothing to report", before=BEFORE, private=False):
    rows = [(SPLIT - 100 + at, *row) for at, row in enumerate(before)] + [(SPLIT, "ann", "dan", after)]
    frame = pd.DataFrame(rows, columns=["time", "author", "reply_user", "text"]).rename_axis("post").reset_index()
    return load(frame, DataOptions(split="2020-09-13T12:26:40Z"), private)


def test_nothing_after_the_split_reaches_the_vectors():
    one, other = (UserTexts(posts(after, private=True), latest=None) for after in ("Football!", "Baking all day"))
    assert one.texts.tolist() == [text for *_, text in BEFORE]
    assert (one.vectors() == other.vectors()).all()


def test_a_vector_is_the_mean_of_the_latest_posts_whatever_they_are_batched_with():
    dataset = posts(before=[("ann", "bob", "An old post"), *BEFORE, ("ann", "cat", "Rain again")])
    encoder, vectors = Encoder(TEXT_MODEL), UserTexts(dataset, latest=2).vectors()
    alone = [next(encoder.encode([text]))[1][0] for text in (BEFORE[0][2], "Rain again")]
    np.testing.assert_allclose(vectors[dataset.network.numbers["ann"]], np.mean(alone, axis=0), atol=1e-5)
    assert not vectors[dataset.network.numbers["eve"]].any()


def test_content_finds_those_who_write_about_the_same_thing(tmp_path, monkeypatch):
    monkeypatch.setenv("WEAKTIE_CACHE", str(tmp_path))
    entry, request = find_recommender("content"), Request(posts(private=True), depth=4, k=1)
    assert not is_trained(entry, request)
    ranking, ids = entry(request), request.network.ids
    assert [ids[best] if best >= 0 else None for best in ranking.candidates[:, 0]] == ["cat", "dan", "ann", "bob", None]
    assert is_trained(entry, request)
    assert not needs_download(entry, request)
    assert not list(tmp_path.iterdir())


def test_a_folder_serves_as_the_model(tmp_path):
    from huggingface_hub import hf_hub_download

    Encoder(TEXT_MODEL).tokenizer.save_pretrained(tmp_path)
    (tmp_path / "model.onnx").symlink_to(hf_hub_download(TEXT_MODEL, "onnx/model.onnx", local_files_only=True))
    assert (UserTexts(posts(), str(tmp_path)).vectors() == UserTexts(posts()).vectors()).all()


def test_a_model_that_cannot_be_had_is_refused_with_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    entry, request = find_recommender("frediech"), Request(posts())
    assert needs_download(entry, request, {"text-model": "example/absent"})
    assert not needs_download(entry, request, {"text-model": "example/absent", "text": False})
    for model in ("example/absent", tmp_path):
        with pytest.raises(TextModelUnavailable, match=r"could not be fetched.*text=false"):
            entry(request, {"text-model": model})
