import numpy as np

from core.text import encoder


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
