kind: SlurmJob
spec:
  build:
    inputs: [requirements.txt]
    script: |
      /opt/python/bin/python -m venv --system-site-packages --without-pip "$SLIPWAY_BUILD"
      "$SLIPWAY_BUILD/bin/python" -m pip install --no-index -r requirements.txt
      echo the environment is built
