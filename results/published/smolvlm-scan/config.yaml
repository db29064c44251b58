# The model is on a llama-server; docs/results.md has the command.
track: scan
difficulty: easy
limit: 24
twins: true
label: Q8_0
concurrency: 1
timeout: 7200
json_schema: true
params: {temperature: 0, max_tokens: 500}

models:
  - {name: SmolVLM-500M-Instruct, model: direct/HuggingFaceTB/SmolVLM-500M-Instruct, api_base: "http://127.0.0.1:8004/v1"}
