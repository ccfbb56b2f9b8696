package dev.slipway.init.rendezvous;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * HMAC (RFC 2104) with SHA-256 (FIPS 180-4). The JDK's own comes with its security providers, whose
 * loading adds half to a task's start-up time. {@code SealTest} compares the two.
 */
final class Hmac {
  private static final int BLOCK = 64;
  private static final int[] INITIAL = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19
  };
  private static final int[] ROUNDS = {
    0x428a2f98,
    0x71374491,
    0xb5c0fbcf,
    0xe9b5dba5,
    0x3956c25b,
    0x59f111f1,
    0x923f82a4,
    0xab1c5ed5,
    0xd807aa98,
    0x12835b01,
    0x243185be,
    0x550c7dc3,
    0x72be5d74,
    0x80deb1fe,
    0x9bdc06a7,
    0xc19bf174,
    0xe49b69c1,
    0xefbe4786,
    0x0fc19dc6,
    0x240ca1cc,
    0x2de92c6f,
    0x4a7484aa,
    0x5cb0a9dc,
    0x76f988da,
    0x983e5152,
    0xa831c66d,
    0xb00327c8,
    0xbf597fc7,
    0xc6e00bf3,
    0xd5a79147,
    0x06ca6351,
    0x14292967,
    0x27b70a85,
    0x2e1b2138,
    0x4d2c6dfc,
    0x53380d13,
    0x650a7354,
    0x766a0abb,
    0x81c2c92e,
    0x92722c85,
    0xa2bfe8a1,
    0xa81a664b,
    0xc24b8b70,
    0xc76c51a3,
    0xd192e819,
    0xd6990624,
    0xf40e3585,
    0x106aa070,
    0x19a4c116,
    0x1e376c08,
    0x2748774c,
    0x34b0bcb5,
    0x391c0cb3,
    0x4ed8aa4a,
    0x5b9cca4f,
    0x682e6ff3,
    0x748f82ee,
    0x78a5636f,
    0x84c87814,
    0x8cc70208,
    0x90befffa,
    0xa4506ceb,
    0xbef9a3f7,
    0xc67178f2
  };

  private Hmac() {}

  static byte[] sha256(byte[] key, byte[] message) {
    byte[] block = Arrays.copyOf(key.length > BLOCK ? hash(key) : key, BLOCK);
    return hash(keyed(block, 0x5c, hash(keyed(block, 0x36, message))));
  }

  private static byte[] keyed(byte[] key, int pad, byte[] message) {
    ByteBuffer bytes = ByteBuffer.allocate(BLOCK + message.length);
    for (byte each : key) {
      bytes.put((byte) (each ^ pad));
    }
    return bytes.put(message).array();
  }

  private static byte[] hash(byte[] message) {
    ByteBuffer padded = ByteBuffer.allocate(((message.length + Long.BYTES) / BLOCK + 1) * BLOCK);
    padded.put(message).put((byte) 0x80);
    padded.putLong(padded.capacity() - Long.BYTES, 8L * message.length).rewind();
    int[] state = INITIAL.clone();
    while (padded.hasRemaining()) {
      compress(state, schedule(padded));
    }
    ByteBuffer digest = ByteBuffer.allocate(state.length * Integer.BYTES);
    for (int word : state) {
      digest.putInt(word);
    }
    return digest.array();
  }

  private static int[] schedule(ByteBuffer blocks) {
    int[] w = new int[ROUNDS.length];
    for (int t = 0; t < 16; t++) {
      w[t] = blocks.getInt();
    }
    for (int t = 16; t < w.length; t++) {
      int s0 = rotations(w[t - 15], 7, 18) ^ (w[t - 15] >>> 3);
      int s1 = rotations(w[t - 2], 17, 19) ^ (w[t - 2] >>> 10);
      w[t] = w[t - 16] + s0 + w[t - 7] + s1;
    }
    return w;
  }

  /** The standard's variables a to h are v[0] to v[7]. */
  private static void compress(int[] state, int[] schedule) {
    int[] v = state.clone();
    for (int t = 0; t < ROUNDS.length; t++) {
      int choice = (v[4] & v[5]) ^ (~v[4] & v[6]);
      int majority = (v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]);
      int t1 = v[7] + rotations(v[4], 6, 11, 25) + choice + ROUNDS[t] + schedule[t];
      int t2 = rotations(v[0], 2, 13, 22) + majority;
      System.arraycopy(v, 0, v, 1, v.length - 1);
      v[4] += t1;
      v[0] = t1 + t2;
    }
    for (int i = 0; i < state.length; i++) {
      state[i] += v[i];
    }
  }

  private static int rotations(int word, int... distances) {
    int mixed = 0;
    for (int distance : distances) {
      mixed ^= Integer.rotateRight(word, distance);
    }
    return mixed;
  }
}
