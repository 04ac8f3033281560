import numpy as np
import pytest

from core.text import encoder

pytestmark = pytest.mark.usefixtures("encoder")


def test_it_agrees_with_sentence_transformers(town):
    from sentence_transformers import SentenceTransformer

    texts = [*town[0].projects["title"], "Ścieżka rowerowa wzdłuż kanału", "Une boîte à livres 📚", "very long " * 400]
    stock = SentenceTransformer(encoder.MODEL, device="cpu").encode(texts, normalize_embeddings=True)
    cosines = (encoder.encode(texts) * stock).sum(axis=1)
    assert cosines.mean() > 0.997 and cosines.min() > 0.98


def test_a_vector_does_not_depend_on_its_batch(town):
    titles, model = town[0].projects["title"].tolist(), encoder.load()
    assert np.allclose(model(titles), np.vstack([model([title]) for title in titles]), atol=1e-3)


def test_stored_vectors_need_no_encoder(town, monkeypatch):
    first = encoder.encode(["A text that only this test has", ""])
    monkeypatch.setattr(encoder, "_remembered", {})
    monkeypatch.setattr(encoder, "load", None)
    assert np.array_equal(encoder.encode(["A text that only this test has", ""]), first)
    assert first[0].any() and not first[1].any()


def test_damaged_files_are_built_again(built_encoder, tmp_path, monkeypatch):
    (whole,), text = (built_encoder / "models").iterdir(), ["A bench by the canal"]
    expected = encoder.load()(text)
    folder = tmp_path / "other" / "models" / whole.name
    folder.mkdir(parents=True)
    monkeypatch.setenv("BALLOTCAST_HOME", str(tmp_path / "other"))
    names = ["layers.onnx", "vocabulary.npy", "tokenizer.json"]
    for damaged in names:
        for name in names:
            (folder / name).unlink(missing_ok=True)
            if name != damaged:
                (folder / name).symlink_to(whole / name)
        with (whole / damaged).open("rb") as file:
            (folder / damaged).write_bytes(file.read(5000))
        assert encoder._opened(folder) is None
    assert np.array_equal(encoder.load()(text), expected)
