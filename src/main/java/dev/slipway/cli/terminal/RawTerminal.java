package dev.slipway.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.follow.Background;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The user's terminal while every key goes to the job. Java has no calls for it, so stty does. */
public final class RawTerminal implements AutoCloseable {
  private static final long RESIZE_POLL_MILLIS = 400;

  public interface Listener {
    void resized(String size) throws IOException;
  }

  private final String saved = stty("-g");

  public RawTerminal() throws IOException {
    this("raw");
  }

  /** Lines are edited as usual, and not shown. */
  public static RawTerminal withoutEcho() throws IOException {
    return new RawTerminal("icanon");
  }

  private RawTerminal(String mode) throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    stty(mode, "-echo");
  }

  /** "COLUMNS ROWS". */
  public static String size() throws IOException {
    String[] rowsAndColumns = stty("size").split(" ", -1);
    return rowsAndColumns.length == 2 && !rowsAndColumns[0].equals("0")
        ? rowsAndColumns[1] + " " + rowsAndColumns[0]
        : "80 24";
  }

  public void onResize(Listener listener) {
    Background.run(
        () -> {
          for (String known = ""; ; Thread.sleep(RESIZE_POLL_MILLIS)) {
            String size = size();
            if (!size.equals(known)) {
              listener.resized(size);
              known = size;
            }
          }
        });
  }

  @Override
  public void close() {
    try {
      stty(saved);
    } catch (IOException e) {
      Console.tell("could not restore the terminal: type reset");
    }
  }

  private static String stty(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("stty"));
    command.addAll(List.of(arguments));
    Process stty =
        new ProcessBuilder(command).redirectInput(ProcessBuilder.Redirect.INHERIT).start();
    return new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
  }
}
