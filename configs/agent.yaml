# A first look at the agent track: 2 episodes for each task and difficulty. The model must be able to call tools.
#   run-benchmark --config agent --model gpt-6-luna
track: agent
limit: 12
