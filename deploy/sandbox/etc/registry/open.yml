version: 0.1
storage:
  filesystem: {rootdirectory: /run/site/registry}
http:
  addr: :5000
  tls: {certificate: /run/site/pki/server.crt, key: /run/site/pki/server.key}
log: {level: warn}
