package dev.slipway.init;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.init.input.SmallFile;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs the built init, and other programs, as real processes that end with the test. */
final class Processes implements AfterEachCallback {
  static final String INIT =
      Path.of("target/slipway-init/bin/slipway-init").toAbsolutePath().toString();

  private final List<Process> started = new ArrayList<>();
  private final Path directory;

  Processes() {
    try {
      directory = Files.createTempDirectory("init").toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A process, whose output so far can be read at any time. */
  record Running(Process process, Path outFile, Path errFile) {
    String out() {
      return read(outFile);
    }

    String err() {
      return read(errFile);
    }

    int exit() {
      return process.onExit().orTimeout(60, TimeUnit.SECONDS).join().exitValue();
    }

    /** The output of a process that must succeed. */
    String ok() {
      assertThat(exit()).as(this::err).isZero();
      return out().strip();
    }

    /** The one line of a failure of the init's own. */
    String refusal() {
      assertThat(exit()).as(this::err).isEqualTo(125);
      assertThat(out()).isEmpty();
      assertThat(err()).hasLineCount(1).startsWith("slipway-init: ");
      return err();
    }

    Running awaitOutput(String text) {
      eventually(() -> out().contains(text));
      return this;
    }
  }

  static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30)).until(condition);
  }

  static String read(Path file) {
    try {
      return Files.exists(file) ? Files.readString(file, ISO_8859_1) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A zombie that nobody has reaped yet counts as gone. */
  static boolean gone(String pid) {
    return SmallFile.orEmpty(new File("/proc/" + pid.strip() + "/cmdline")).isEmpty();
  }

  /** A path in the directory in which the processes run. */
  Path path(String name) {
    return directory.resolve(name);
  }

  String file(String name) {
    return read(path(name));
  }

  String write(String name, String text) {
    try {
      return Files.writeString(path(name), text).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the init with options that are split at spaces, and then words that are not. */
  Running init(Map<String, String> env, String options, String... words) {
    return start(
        env,
        Stream.of(
                Stream.of(INIT),
                Stream.of(options.split(" ")).filter(word -> !word.isEmpty()),
                Stream.of(words))
            .flatMap(each -> each)
            .toArray(String[]::new));
  }

  Running run(String... command) {
    return start(Map.of(), command);
  }

  void signal(String name, long pid) {
    run("sh", "-c", "kill -s " + name + " " + pid).ok();
  }

  Running start(Map<String, String> env, String... command) {
    Path out = path(".out" + started.size());
    Path err = path(".err" + started.size());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().put("HOME", directory.toString());
    builder.environment().putAll(env);
    try {
      started.add(builder.start());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Running(started.get(started.size() - 1), out, err);
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    for (Process process : started) {
      process.destroyForcibly().waitFor();
    }
    new ProcessBuilder("rm", "-rf", directory.toString()).start().waitFor();
  }
}
