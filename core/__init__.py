"""Ballotcast's logic. Nothing in here imports Streamlit."""
