package dev.slipway.transfer;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * A run of bytes in a snapshot's archive, known by its content.
 *
 * @param hash its SHA-256, in hexadecimal
 */
public record Chunk(String hash, int length) {
  public static final int LONGEST = 1 << 19;

  public static Chunk of(byte[] bytes) {
    return new Chunk(sha256(bytes), bytes.length);
  }

  public static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
