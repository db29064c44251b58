spec_version: 1
name: clerkbench
version: 0.2.0
type: space
runtime: fastapi
port: 8000
validation:
  reward:
    range: [-1.01, 1.0] # Only single-field steps go below 0.
    oracle_tolerance: 0.0
    floor_margin: 0.5
  resources:
    cpu: 2.0
    memory_mb: 2048
    disk_mb: 2048
    episode_timeout_s: 3600.0
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [reasoning, documents]
