FROM python:3.11-slim
RUN useradd --create-home ballotcast && install -d -o ballotcast -m 700 /data
COPY . /app
RUN cd /app && python start.py --version
USER ballotcast
ENV PATH=/app/.venv/bin:$PATH BALLOTCAST_HOME=/data HF_HOME=/data/huggingface \
    BALLOTCAST_HOSTED=1 STREAMLIT_SERVER_HEADLESS=true
VOLUME /data
EXPOSE 8501
CMD ["ballotcast", "--address", "0.0.0.0", "--port", "8501"]
