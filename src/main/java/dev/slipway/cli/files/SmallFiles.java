package dev.slipway.cli.files;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.transfer.stream.FileEntry;
import dev.slipway.transfer.stream.Frame;
import java.io.ByteArrayOutputStream;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Passes a copy's files on in memory, with their paths. */
final class SmallFiles implements Receiver {
  private static final int MOST_BYTES = 16 << 20;

  /** Takes each file, once it is whole. */
  private final BiConsumer<String, byte[]> reader;

  private final ByteArrayOutputStream content = new ByteArrayOutputStream();
  private @Nullable FileEntry entry;

  SmallFiles(BiConsumer<String, byte[]> reader) {
    this.reader = reader;
  }

  @Override
  public void accept(Frame frame) {
    if (frame.kind() == Frame.Kind.ENTRY) {
      finish();
      entry = FileEntry.parse(frame.text());
      if (entry.size() > MOST_BYTES) {
        throw new PluginException(entry.path() + " is over 16 MiB: fetch it with cp");
      }
    } else if (frame.kind() == Frame.Kind.DATA) {
      content.writeBytes(frame.bytes());
    }
  }

  @Override
  public String position() {
    return entry == null ? "" : entry.position(content.size());
  }

  @Override
  public void finish() {
    if (entry != null && entry.type() != FileEntry.Type.FOLDER) {
      reader.accept(entry.path(), content.toByteArray());
    }
    content.reset();
  }

  @Override
  public void close() {}
}
