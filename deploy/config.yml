# Every service reads this when it starts. All of it is optional: see docs/configuration.md.

# ceilings:
#   dayUsd: 200

# storage:
#   retentionDays: 90
