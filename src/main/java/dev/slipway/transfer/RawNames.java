package dev.slipway.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/**
 * File names, which are bytes, as text that loses none of them. A byte that is no part of valid
 * UTF-8 becomes a private-use character, which survives URLs and JSON as a lone surrogate would
 * not.
 */
public final class RawNames {
  private static final char BASE = 0xF700;

  private RawNames() {}

  public static String decode(byte[] bytes) {
    String plain = new String(bytes, UTF_8);
    if (isPlain(plain) && plain.indexOf(0xFFFD) < 0) {
      return plain;
    }
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < bytes.length; ) {
      int lead = bytes[at] & 0xFF;
      int length = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
      byte[] sequence = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + length));
      String character = new String(sequence, UTF_8);
      boolean valid = isPlain(character) && Arrays.equals(character.getBytes(UTF_8), sequence);
      text.append(valid ? character : String.valueOf((char) (BASE + lead)));
      at += valid ? sequence.length : 1;
    }
    return text.toString();
  }

  public static byte[] encode(String name) {
    if (isPlain(name)) {
      return name.getBytes(UTF_8);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    name.codePoints()
        .forEach(
            point ->
                bytes.writeBytes(
                    standsForByte(point)
                        ? new byte[] {(byte) point}
                        : Character.toString(point).getBytes(UTF_8)));
    return bytes.toByteArray();
  }

  /** Whether a path is made of names alone, and so cannot lead out of where it starts. */
  public static boolean staysInside(String path) {
    return path.indexOf('\0') < 0
        && Arrays.stream(path.split("/", -1))
            .noneMatch(name -> name.isEmpty() || name.equals(".") || name.equals(".."));
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (standsForByte(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static boolean standsForByte(int point) {
    return point >= BASE + 0x80 && point <= BASE + 0xFF;
  }
}
