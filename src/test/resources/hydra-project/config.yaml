rate: 0.1
steps: 20
crash_at: null
model:
  width: 4
