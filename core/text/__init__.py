"""Project texts: embeddings, similarity and removal of personal details."""
