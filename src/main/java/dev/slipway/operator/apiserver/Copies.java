package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.site.sessions.Folder;
import dev.slipway.site.sessions.OpenFile;
import dev.slipway.site.sessions.Refusal;
import dev.slipway.site.sessions.RemoteFiles;
import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.stream.FileEntry;
import dev.slipway.transfer.stream.Frame;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The subresources {@code files} and {@code home}. */
final class Copies {
  /** The API server ends a request for files after a minute; the plugin then asks for the rest. */
  private static final Duration TURN = Duration.ofSeconds(30);

  private final Folder folder;
  private final Outlet outlet;
  private final Instant deadline = Instant.now().plus(TURN);
  private int exitCode;

  private Copies(Folder folder, Outlet outlet) {
    this.folder = folder;
    this.outlet = outlet;
  }

  static void serve(FileArea area, Exchange exchange) throws IOException {
    String path = requireNonNullElse(exchange.text("path"), ".");
    String from = exchange.text("from");
    if (from != null && !from.matches("(?s)\\d{1,18} [A-Z]+ \\d{1,18} -?\\d{1,18} .*")) {
      throw new IllegalArgumentException("from is not a position in a copy");
    }
    boolean list = exchange.flag("list");
    boolean deep = exchange.flag("deep");
    try (Closeable unused = area.access().admitReader()) {
      Folder.Selection wanted =
          new Folder.Selection(
              area.expand(path), exchange.flag("glob"), list && !deep, exchange.flag("changed"));
      Folder folder = new Folder(area.access().files(), area.fence(), wanted);
      exchange.stream(
          outlet -> {
            Copies copies = new Copies(folder, outlet);
            return list ? copies.list(deep) : copies.send(from, Set.copyOf(exchange.paths("only")));
          });
    }
  }

  /** A deep listing has the folder itself too, and each link's text. */
  private int list(boolean deep) throws IOException {
    for (RemoteFiles.Entry entry : folder.entries()) {
      if (deep || entry.type() != 'd' || !entry.path().isEmpty()) {
        outlet.queue(describe(entry), RawNames.encode(deep ? entry.link() : ""));
      }
    }
    return 0;
  }

  private int send(@Nullable String from, Set<String> only) throws IOException {
    List<RemoteFiles.Entry> entries =
        folder.entries().stream()
            .filter(entry -> only.isEmpty() || only.contains(entry.path()))
            .toList();
    if (from == null) {
      long total = entries.stream().filter(e -> e.type() == 'f').mapToLong(e -> e.size()).sum();
      outlet.frames().send(Frame.Kind.TOTAL, Long.toString(total));
    } else {
      String[] position = from.split(" ", 2);
      FileEntry last = FileEntry.parse(position[1]);
      if (!resume(last, Long.parseLong(position[0]))) {
        return Outlet.UNFINISHED;
      }
      entries = entries.stream().filter(e -> e.path().compareTo(last.path()) > 0).toList();
    }
    while (!entries.isEmpty()) {
      Folder.Bundle bundle = folder.bundle(entries);
      for (RemoteFiles.Entry entry : entries.subList(0, bundle.entries())) {
        if (!send(entry, bundle.contents().get(entry.path()))) {
          return Outlet.UNFINISHED;
        }
      }
      entries = entries.subList(bundle.entries(), entries.size());
    }
    return exitCode;
  }

  /** Whether there was time for all of it, and is time for more. */
  private boolean send(RemoteFiles.Entry entry, byte @Nullable [] content) throws IOException {
    if (content != null) {
      outlet.queue(describe(entry), content);
      return hasTime();
    }
    if (entry.type() == 'f') {
      return sendFile(entry);
    } else if (entry.type() == 'd' || entry.type() == 'l') {
      outlet.queue(describe(entry), RawNames.encode(entry.link()));
    } else if (entry.type() == '?' || entry.path().isEmpty()) {
      warnOfUnread(entry);
    } else {
      outlet.notice("Warning: left out \"" + entry.path() + "\", a socket, pipe or device");
    }
    return true;
  }

  private boolean sendFile(RemoteFiles.Entry listed) throws IOException {
    OpenFile file;
    try {
      file = folder.open(listed);
    } catch (Refusal e) {
      // A running job's temporary file may have gone since it was listed.
      warnOfUnread(listed);
      return true;
    }
    try (file) {
      outlet.frames().send(Frame.Kind.ENTRY, describe(file.entry()).text());
      return sendBytes(file, 0);
    }
  }

  private void warnOfUnread(RemoteFiles.Entry entry) throws IOException {
    outlet.notice("Warning: could not read \"" + entry.path() + '"');
    exitCode = 1;
  }

  /** Halves of two versions of a checkpoint must not be joined. */
  private boolean resume(FileEntry last, long offset) throws IOException {
    if (offset >= last.size()) {
      return true;
    }
    for (RemoteFiles.Entry entry : folder.entries()) {
      if (entry.type() == 'l' && offset == 0 && describe(entry).equals(last)) {
        outlet.write(RawNames.encode(entry.link()));
        return true;
      }
      if (entry.type() == 'f' && entry.path().equals(last.path())) {
        try (OpenFile file = folder.open(entry)) {
          if (describe(file.entry()).equals(last)) {
            return sendBytes(file, offset);
          }
        }
      }
    }
    throw new ApiError(
        ApiError.Reason.Conflict, "a file changed while it was copied: copy it again");
  }

  private boolean sendBytes(OpenFile file, long from) throws IOException {
    long size = file.entry().size();
    long offset = from;
    FutureTask<byte[]> ahead = null;
    while (offset < size) {
      byte[] bytes = ahead == null ? file.read(offset) : await(ahead);
      offset += bytes.length;
      ahead = offset < size ? readAhead(file, offset) : null;
      outlet.write(bytes);
      if (!hasTime()) {
        return false;
      }
    }
    return true;
  }

  private boolean hasTime() {
    return !outlet.isFramed() || Instant.now().isBefore(deadline);
  }

  /** The login node reads the next piece while this one is on its way to the caller. */
  private static FutureTask<byte[]> readAhead(OpenFile file, long offset) {
    FutureTask<byte[]> piece = new FutureTask<>(() -> file.read(offset));
    Daemons.start("read-ahead", piece::run);
    return piece;
  }

  private static byte[] await(FutureTask<byte[]> piece) throws IOException {
    try {
      return piece.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException known ? known : new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the operator is stopping");
    }
  }

  private static FileEntry describe(RemoteFiles.Entry entry) {
    if (entry.type() == 'd') {
      return new FileEntry(FileEntry.Type.FOLDER, 0, entry.modified(), entry.path());
    }
    if (entry.type() == 'l') {
      return new FileEntry(
          FileEntry.Type.LINK,
          RawNames.encode(entry.link()).length,
          entry.modified(),
          entry.path());
    }
    if (entry.type() != 'f') {
      return new FileEntry(FileEntry.Type.OTHER, 0, entry.modified(), entry.path());
    }
    FileEntry.Type type = entry.executable() ? FileEntry.Type.PROGRAM : FileEntry.Type.FILE;
    return new FileEntry(type, entry.size(), entry.modified(), entry.path());
  }
}
