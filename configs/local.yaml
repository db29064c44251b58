# A small model on your own OpenAI-style server: vLLM, llama.cpp, SGLang, or for example
#   transformers serve HuggingFaceTB/SmolLM2-360M-Instruct --host 127.0.0.1
# For another model on the same address: run-benchmark --config local --model direct/NAME
api_base: http://127.0.0.1:8000/v1
difficulty: easy # These prompts fit a context of 8,192 tokens.
limit: 40
params:
  max_tokens: 2000 # Small models can ramble without end. Raise it for one that reasons.

models:
  - model: direct/HuggingFaceTB/SmolLM2-360M-Instruct
    price: {input: 0, output: 0}
