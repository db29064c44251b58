# The three reference players on the whole test split. No key, no network.
models:
  - baseline/oracle
  - baseline/naive
  - baseline/blind
