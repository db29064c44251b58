FROM python:3.11-slim

# ClerkBench is not on PyPI: the image installs the wheel that README.md says how to build.
COPY clerkbench-*.whl /wheel/
RUN pip install --no-cache-dir "$(ls /wheel/clerkbench-*.whl)[env,scan]"

# Spaces run a container as user 1000.
RUN useradd --create-home --uid 1000 clerk
USER clerk
WORKDIR /home/clerk

EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
CMD ["clerkbench", "serve", "--host", "0.0.0.0", "--port", "8000"]
