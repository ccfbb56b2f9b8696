package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.site.LoginException;
import dev.slipway.site.sessions.IncomingFiles;
import dev.slipway.site.sessions.SnapshotStore;
import dev.slipway.transfer.ChunkList;
import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.TarHeader;
import dev.slipway.transfer.stream.FileEntry;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameInput;
import dev.slipway.translate.StoredValueFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** The subresources {@code snapshot}, {@code upload}, {@code homeupload} and {@code values}. */
final class Uploads {
  private Uploads() {}

  /** The caller lists its chunks, is told which are lacking, and sends those. */
  static void snapshot(FileArea account, Exchange exchange) throws IOException {
    exchange.requireUpgrade();
    try (Closeable unused = account.access().admitSnapshot()) {
      exchange.upload(
          outlet -> {
            InputStream listed = new FrameInput(exchange.frames());
            ChunkList snapshot = ChunkList.read(listed);
            if (listed.read() >= 0) {
              throw new IllegalArgumentException("the list of chunks is longer than was announced");
            }
            try (SnapshotStore store =
                new SnapshotStore(account.access().files(), account.stateDir(), snapshot)) {
              outlet.write(store.lacking().toByteArray());
              outlet.frames().send(Frame.Kind.END_OF_INPUT, "");
              store.fill(new FrameInput(exchange.frames()));
            } catch (LoginException e) {
              if (e.kind() != LoginException.Kind.UNREACHABLE) {
                throw e;
              }
              if (!exchange.flag("again")) {
                outlet.notice("waiting for the login node: " + e.getMessage());
              }
              return Outlet.UNFINISHED;
            }
            return 0;
          });
    }
  }

  /** The caller sends entries and their data, as a copy from the cluster does. */
  static void files(FileArea area, Exchange exchange) throws IOException {
    exchange.requireUpgrade();
    String path = area.expand(requireNonNullElse(exchange.text("path"), "."));
    String name = requireNonNullElse(exchange.text("name"), "");
    try (IncomingFiles files = new IncomingFiles(area.access(), area.fence(), path, name)) {
      exchange.upload(
          outlet -> {
            // Closed here too, so that nothing is left when the caller hears of a failure.
            try (files) {
              pass(exchange.frames(), files);
              files.finish();
            }
            return 0;
          });
    }
  }

  /** The caller sends an object with the values that a job of its is about to name. */
  static void values(FileArea account, String namespace, Exchange exchange) throws IOException {
    String name = StoredValueFile.name(namespace, requireNonNullElse(exchange.text("name"), ""));
    account
        .access()
        .storeValues(
            account.stateDir(), name, StoredValueFile.write(exchange.body(JsonNode.class)));
    exchange.succeed("stored");
  }

  private static void pass(InputStream caller, IncomingFiles files) throws IOException {
    for (Frame frame = Frame.read(caller); frame != null; frame = Frame.read(caller)) {
      switch (frame.kind()) {
        case ENTRY -> {
          FileEntry entry = FileEntry.parse(frame.text());
          TarHeader.Type type = TarHeader.Type.valueOf(entry.type().name());
          if (type == TarHeader.Type.LINK) {
            files.link(entry.path(), linkText(caller), entry.modified());
          } else {
            files.begin(type, entry.path(), entry.size(), entry.modified());
          }
        }
        case DATA -> files.write(frame.bytes());
        case END_OF_INPUT -> {
          return;
        }
        default -> {}
      }
    }
    throw new EOFException("the caller has gone");
  }

  private static String linkText(InputStream caller) throws IOException {
    Frame text = Frame.read(caller);
    if (text == null || text.kind() != Frame.Kind.DATA) {
      throw new IllegalArgumentException("a link's text must follow it");
    }
    return RawNames.decode(text.bytes());
  }
}
