# A tenth of the text track's test split: 10 episodes for each task and difficulty.
#   run-benchmark --config lite --model gpt-6-luna
limit: 240
