apiVersion: v1
kind: Namespace
metadata:
  name: slipway-system
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-b
