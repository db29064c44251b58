# The three reference players on the text track's whole test split. No key, no network.
models:
  - baseline/oracle
  - baseline/naive
  - baseline/blind
