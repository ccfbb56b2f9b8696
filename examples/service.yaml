# A model behind the Service "chat". Successors take over before each time limit.
#   kubectl create secret generic chat-token --from-literal=token="$(openssl rand -hex 16)"
apiVersion: slipway.dev/v1alpha1
kind: SlurmService
metadata:
  name: chat
spec:
  tokenSecretName: chat-token
  readinessProbe: {httpGet: {path: /health}}
  template:
    spec:
      timeLimit: 12h
      command: [llama-server, --model, $(HOME)/chat.gguf, --host, $(SOCKET)]
