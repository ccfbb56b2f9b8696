"""Writes a Llama with one layer of random weights, which can only print letters."""

import string
import sys

import gguf
import numpy

WIDTH = 32
tokens = [b"<unk>", b"<s>", b"</s>"] + [b"<0x%02X>" % byte for byte in range(256)]
kinds = [gguf.TokenType.UNKNOWN] + [gguf.TokenType.CONTROL] * 2 + [gguf.TokenType.BYTE] * 256
model = gguf.GGUFWriter(sys.argv[1], "llama")
model.add_context_length(4096)
model.add_embedding_length(WIDTH)
model.add_block_count(1)
model.add_feed_forward_length(WIDTH)
model.add_head_count(1)
model.add_layer_norm_rms_eps(1e-5)
model.add_tokenizer_model("llama")
model.add_token_list(tokens)
model.add_token_scores([0.0] * len(tokens))
model.add_token_types(kinds)

random = numpy.random.default_rng(1)
output = numpy.zeros((len(tokens), WIDTH), numpy.float32)
output[[3 + ord(letter) for letter in string.ascii_lowercase]] = 1
model.add_tensor("token_embd.weight", numpy.ones_like(output))
model.add_tensor("output.weight", output)
for name in ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"]:
    model.add_tensor(f"{name}.weight", numpy.ones(WIDTH, numpy.float32))
for name in ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]:
    model.add_tensor(f"blk.0.{name}.weight", random.normal(0, 0.01, (WIDTH, WIDTH)).astype(numpy.float32))
model.write_header_to_file()
model.write_kv_data_to_file()
model.write_tensors_to_file()
model.close()
