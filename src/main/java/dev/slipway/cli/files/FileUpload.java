package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.ScriptFile;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.ProgressBar;
import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.stream.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Sends a file or a folder, as {@code cp} does.
 *
 * @param name what it is called inside the target, if that is a folder; empty to merge the two
 */
public record FileUpload(String name, List<LocalFile> files, ProgressBar bar) {
  private static final int PIECE_BYTES = 1 << 20;

  public static FileUpload of(String local) throws IOException {
    String last = ScriptFile.baseName(local.replaceFirst("/+$", ""));
    LocalFile root = LocalFile.of(Path.of(local).toRealPath(), "");
    if (root.type() == null) {
      throw new PluginException(local + " is neither a file nor a folder");
    }
    List<LocalFile> files = root.withAllBelow();
    ProgressBar bar = new ProgressBar();
    bar.setTotal(files.stream().mapToLong(LocalFile::size).sum());
    return new FileUpload(last.matches("\\.{0,2}") ? "" : last, files, bar);
  }

  public void send(Jobs jobs, RemotePath target) throws IOException {
    try (Answer answer = target.write(jobs, target.query().with("name", name))) {
      Sending sending = new Sending(answer);
      sending.start(this::writeTo);
      if (!sending.await(frame -> {})) {
        throw new PluginException("the connection to the operator was lost: copy it again");
      }
    } finally {
      Console.endProgress();
    }
  }

  private void writeTo(Sending sending) throws IOException {
    byte[] piece = new byte[PIECE_BYTES];
    for (LocalFile file : files) {
      byte[] link = RawNames.encode(file.link());
      byte[] entry = file.entry().text().getBytes(UTF_8);
      sending.send(Frame.Kind.ENTRY, entry, entry.length);
      sending.send(Frame.Kind.DATA, link, link.length);
      for (long offset = 0; offset < file.size(); offset += PIECE_BYTES) {
        int length = (int) Math.min(PIECE_BYTES, file.size() - offset);
        file.read(offset, piece, 0, length);
        sending.send(Frame.Kind.DATA, piece, length);
        bar.advance(length);
      }
      if (!file.isFolder() && !LocalFile.of(file.file(), "").modified().equals(file.modified())) {
        throw new PluginException(file.file() + " changed while it was copied: copy it again");
      }
    }
  }
}
