package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.slipway.transfer.Chunk;
import dev.slipway.transfer.ChunkList;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One upload to an account's snapshots; gate/snapshots.sh has the layout. It takes turns on the
 * channel that serves files, so it costs submission and polling nothing.
 */
public final class SnapshotStore implements Closeable {
  private static final int PIECE_BYTES = 4 << 20;

  /** The most that must be sent again if the operator dies. */
  private static final long PACK_BYTES = 64L << 20;

  private static final int HASHES_AT_ONCE = 20_000;
  private static final Pattern INDEX_LINE =
      Pattern.compile("\\./([0-9a-f-]{36})\\.index:([0-9a-f]{64}) (\\d{1,18}) (\\d{1,9})");

  private final RemoteFiles files;
  private final String stateDir;
  private final ChunkList snapshot;
  private final Map<Chunk, PackRange> stored = new HashMap<>();
  private final ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES);
  private final StringBuilder index = new StringBuilder();
  private String pack = UUID.randomUUID().toString();
  private long written;

  /** Looks up which of the snapshot's chunks the store has. */
  public SnapshotStore(RemoteFiles files, String stateDir, ChunkList snapshot) throws IOException {
    this.files = files;
    this.stateDir = stateDir;
    this.snapshot = snapshot;
    List<Chunk> chunks = snapshot.chunks();
    for (int at = 0; at < chunks.size(); at += HASHES_AT_ONCE) {
      lookUp(chunks.subList(at, Math.min(chunks.size(), at + HASHES_AT_ONCE)));
    }
  }

  /** The positions of the chunks that {@link #fill} is going to read. */
  public BitSet lacking() {
    return snapshot.lacking(stored.keySet());
  }

  /** Stores the chunks that are lacking, and only then names the snapshot. */
  public void fill(InputStream in) throws IOException {
    try {
      store(in);
    } catch (Refusal e) {
      // The login node has dropped what had arrived, so there is nothing to keep.
      index.setLength(0);
      throw e;
    }
  }

  private void store(InputStream in) throws IOException {
    for (int position : lacking().stream().toArray()) {
      Chunk chunk = snapshot.chunks().get(position);
      byte[] bytes = new byte[chunk.length()];
      new DataInputStream(in).readFully(bytes);
      // Later snapshots take the store's word for what a chunk is.
      if (!Chunk.of(bytes).equals(chunk)) {
        throw new IllegalArgumentException("a chunk does not have the hash that was announced");
      }
      add(chunk, bytes);
    }
    seal();
    String ranges =
        PackRange.join(snapshot.chunks().stream().map(stored::get).toList()).stream()
            .map(range -> range.pack() + " " + range.offset() + " " + range.length() + "\n")
            .collect(joining());
    files.put(
        List.of("name_snapshot", stateDir, snapshot.digest().replace("sha256:", "")),
        ascii(ranges));
  }

  /** Keeps the chunks that a broken upload has brought, for the next. */
  @Override
  public void close() throws IOException {
    seal();
  }

  private void lookUp(List<Chunk> chunks) throws IOException {
    String hashes = chunks.stream().map(chunk -> chunk.hash() + "\n").collect(joining());
    // Uploads at the same time may each have stored a chunk.
    List<String> call = List.of("find_chunks", stateDir, "" + 5 * HASHES_AT_ONCE);
    for (String line : files.query(call, ascii(hashes))) {
      Matcher found = INDEX_LINE.matcher(line);
      if (found.matches()) {
        int length = Integer.parseInt(found.group(4));
        stored.putIfAbsent(
            new Chunk(found.group(2), length),
            new PackRange(found.group(1).intern(), Long.parseLong(found.group(3)), length));
      }
    }
  }

  private void add(Chunk chunk, byte[] bytes) throws IOException {
    if (written >= PACK_BYTES) {
      seal();
    } else if (piece.remaining() < bytes.length) {
      flush();
    }
    long offset = written + piece.position();
    stored.put(chunk, new PackRange(pack, offset, bytes.length));
    index
        .append(chunk.hash())
        .append(' ')
        .append(offset)
        .append(' ')
        .append(bytes.length)
        .append('\n');
    piece.put(bytes);
  }

  private void flush() throws IOException {
    files.put(List.of("fill_pack", stateDir, pack, "" + written), piece.duplicate().flip());
    written += piece.position();
    piece.clear();
  }

  private void seal() throws IOException {
    if (index.isEmpty()) {
      return;
    }
    flush();
    files.put(List.of("seal_pack", stateDir, pack, "" + written), ascii(index.toString()));
    index.setLength(0);
    pack = UUID.randomUUID().toString();
    written = 0;
  }

  private static ByteBuffer ascii(String text) {
    return ByteBuffer.wrap(text.getBytes(US_ASCII));
  }
}
