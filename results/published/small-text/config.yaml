# Each model on a llama-server of its own; docs/results.md has the commands.
difficulty: easy
limit: 48
label: Q8_0
concurrency: 1
timeout: 7200
params: {temperature: 0, max_tokens: 800}

models:
  - {name: SmolLM2-135M-Instruct, model: direct/HuggingFaceTB/SmolLM2-135M-Instruct, api_base: "http://127.0.0.1:8001/v1"}
  - {name: SmolLM2-360M-Instruct, model: direct/HuggingFaceTB/SmolLM2-360M-Instruct, api_base: "http://127.0.0.1:8002/v1"}
  - {name: granite-4.0-350m, model: direct/ibm-granite/granite-4.0-350m, api_base: "http://127.0.0.1:8003/v1"}
