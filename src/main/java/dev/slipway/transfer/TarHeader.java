package dev.slipway.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What precedes a member of a GNU tar archive. A snapshot's digest rests on these very bytes, and
 * names need not be text, so no library writes them.
 *
 * @param modified seconds since 1970
 * @param link a link's text, or else empty
 */
public record TarHeader(Type type, String path, long size, long modified, String link) {
  public static final int BLOCK = 512;

  private static final int NAME_FIELD = 100;

  /** The kinds of member, with tar's flag and the mode for each. */
  public enum Type {
    FOLDER('5', 0755),
    FILE('0', 0644),
    PROGRAM('0', 0755),
    LINK('2', 0777);

    private final char flag;
    private final int mode;

    Type(char flag, int mode) {
      this.flag = flag;
      this.mode = mode;
    }
  }

  /** How many zeros follow content of this size. */
  public static int padding(long size) {
    return (int) (-size & (BLOCK - 1));
  }

  public byte[] bytes() {
    ByteArrayOutputStream out = new ByteArrayOutputStream(BLOCK);
    byte[] name = RawNames.encode(path);
    byte[] target = RawNames.encode(link);
    announceLong('K', target, out);
    announceLong('L', name, out);
    out.writeBytes(block(type.flag, name, size, target));
    return out.toByteArray();
  }

  /** A text that is too long for its field comes first, as a member of its own. */
  private void announceLong(char flag, byte[] text, ByteArrayOutputStream out) {
    if (text.length > NAME_FIELD) {
      int length = text.length + 1;
      out.writeBytes(block(flag, "././@LongLink".getBytes(US_ASCII), length, new byte[0]));
      out.writeBytes(Arrays.copyOf(text, length + padding(length)));
    }
  }

  private byte[] block(char flag, byte[] name, long length, byte[] target) {
    byte[] block = new byte[BLOCK];
    System.arraycopy(name, 0, block, 0, Math.min(name.length, NAME_FIELD));
    number(type.mode, block, 100, 8);
    number(0, block, 108, 8);
    number(0, block, 116, 8);
    number(length, block, 124, 12);
    number(Math.max(0, modified), block, 136, 12);
    Arrays.fill(block, 148, 156, (byte) ' ');
    block[156] = (byte) flag;
    System.arraycopy(target, 0, block, 157, Math.min(target.length, NAME_FIELD));
    System.arraycopy("ustar  ".getBytes(US_ASCII), 0, block, 257, 7);
    int checksum = 0;
    for (byte each : block) {
      checksum += each & 0xFF;
    }
    number(checksum, block, 148, 7);
    return block;
  }

  /** In octal, or in binary where that does not fit, as for a file of 8 GiB. */
  private static void number(long value, byte[] block, int at, int width) {
    if (value >> (3 * (width - 1)) != 0) {
      block[at] = (byte) 0x80;
      ByteBuffer.wrap(block).putLong(at + width - Long.BYTES, value);
      return;
    }
    for (int digit = 0; digit < width - 1; digit++) {
      block[at + width - 2 - digit] = (byte) ('0' + ((value >> (3 * digit)) & 7));
    }
    block[at + width - 1] = 0;
  }
}
