# Hosted models side by side. Copy this file, keep those you have keys for, and see the cost first:
#   run-benchmark --config providers --dry-run
limit: 240

models:
  - gpt-6-luna # OPENAI_API_KEY

  - model: gpt-6.1-terra
    name: gpt-6.1-terra (low effort)
    params: {reasoning_effort: low}

  - anthropic/claude-haiku-4-5 # ANTHROPIC_API_KEY

  - model: gemini/gemini-3.5-flash-lite # GEMINI_API_KEY
    rpm: 1000 # Optional: your account's requests and tokens a minute.
    tpm: 1000000

  - model: deepinfra/Qwen/Qwen2.5-72B-Instruct # DEEPINFRA_API_KEY
    name: Qwen/Qwen2.5-72B-Instruct

  - deepseek/deepseek-flash # DEEPSEEK_API_KEY

  - mistral/mistral-large-latest # MISTRAL_API_KEY

  - baseline/naive
  - baseline/blind
