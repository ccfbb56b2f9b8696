package dev.slipway.transfer;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** A snapshot: the chunks that, one after another, are a tar archive of a folder. */
public record ChunkList(List<Chunk> chunks) {
  /** The operator holds the list, and nothing else that grows with the folder. */
  public static final int MOST = 200_000;

  private static final int HASH_BYTES = 32;

  public static ChunkList read(InputStream from) throws IOException {
    DataInputStream in = new DataInputStream(from);
    int count = in.readInt();
    if (count < 1 || count > MOST) {
      throw new IllegalArgumentException(
          "a snapshot has at most " + MOST + " chunks, and this one has " + count + ": send less");
    }
    List<Chunk> chunks = new ArrayList<>();
    byte[] hash = new byte[HASH_BYTES];
    while (chunks.size() < count) {
      in.readFully(hash);
      int length = in.readInt();
      if (length < 1 || length > Chunk.LONGEST) {
        throw new IllegalArgumentException("a chunk cannot have " + length + " bytes");
      }
      chunks.add(new Chunk(HexFormat.of().formatHex(hash), length));
    }
    return new ChunkList(chunks);
  }

  public byte[] bytes() {
    ByteBuffer out =
        ByteBuffer.allocate(Integer.BYTES + chunks.size() * (HASH_BYTES + Integer.BYTES));
    out.putInt(chunks.size());
    chunks.forEach(chunk -> out.put(HexFormat.of().parseHex(chunk.hash())).putInt(chunk.length()));
    return out.array();
  }

  /** The name that {@code spec.source.snapshot} takes. */
  public String digest() {
    return "sha256:" + Chunk.sha256(bytes());
  }

  /** The positions of the chunks that must be sent: the first of each that is not stored. */
  public BitSet lacking(Set<Chunk> stored) {
    Set<Chunk> wanted = new HashSet<>();
    BitSet positions = new BitSet();
    for (int i = 0; i < chunks.size(); i++) {
      positions.set(i, !stored.contains(chunks.get(i)) && wanted.add(chunks.get(i)));
    }
    return positions;
  }
}
