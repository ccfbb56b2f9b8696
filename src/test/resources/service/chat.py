"""chat.py URL TOKEN: streams one chat completion after another, until its input ends."""

import select
import sys

import openai

client = openai.OpenAI(base_url=sys.argv[1] + "/v1", api_key=sys.argv[2], max_retries=0)
while True:
    chunks = list(
        client.chat.completions.create(
            model="chat", messages=[{"role": "user", "content": "Hello"}], max_tokens=30, stream=True
        )
    )
    text = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    assert chunks[-1].choices[0].finish_reason == "length" and len(text) == 30, text
    print("streamed", text, flush=True)
    if select.select([sys.stdin], [], [], 0.2)[0]:
        break
