# The model is on a llama-server; docs/results.md has the command.
track: agent
difficulty: easy
limit: 24
label: Q8_0
concurrency: 1
timeout: 7200
params: {temperature: 0, max_tokens: 400}

models:
  - {name: granite-4.0-350m, model: direct/ibm-granite/granite-4.0-350m, api_base: "http://127.0.0.1:8003/v1"}
