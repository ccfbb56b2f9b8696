package dev.slipway.cli.files;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.FileEntry;
import dev.slipway.transfer.stream.Frame;
import org.jspecify.annotations.Nullable;

/** Prints one file on standard output. */
final class Printout implements Receiver {
  private final String path;
  private @Nullable FileEntry entry;
  private long received;

  Printout(String path) {
    this.path = path;
  }

  @Override
  public void accept(Frame frame) {
    if (frame.kind() == Frame.Kind.ENTRY) {
      entry = FileEntry.parse(frame.text());
      if (entry.type() == FileEntry.Type.FOLDER) {
        throw new PluginException(path + " is a folder, and only a file can be printed");
      }
    } else if (frame.kind() == Frame.Kind.DATA) {
      Console.write(frame.bytes());
      received += frame.bytes().length;
    }
  }

  @Override
  public String position() {
    return entry == null ? "" : entry.position(received);
  }

  @Override
  public void finish() {
    if (entry != null && received != entry.size()) {
      throw new PluginException(path + " changed while it was copied: copy it again");
    }
  }

  @Override
  public void close() {}
}
