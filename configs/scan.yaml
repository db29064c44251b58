# A first look at the scan track: 2 episodes for each task and difficulty. The model must be able to see.
#   run-benchmark --config scan --model gpt-6-luna
track: scan
limit: 24
