package dev.slipway.site.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.shell.Shell;
import dev.slipway.site.OtherGate;
import dev.slipway.site.sessions.LoginAccess;
import dev.slipway.site.sessions.Preflight;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real gate as a site's copy, which is started whatever the operator asks for. */
class ForcedGateTest {
  @TempDir Path home;

  private Gate forced(String program, String options) throws IOException {
    LocalSite site = new LocalSite(home);
    Files.writeString(home.resolve("gate"), program);
    site.prelude =
        "export HOME=%s; exec bash ~/gate %s; ".formatted(Shell.quote(home.toString()), options);
    return new Gate(site, false, Gate.PATIENCE);
  }

  private static String answer(Gate gate, Gate.Mode mode, String... call) throws IOException {
    try (GateChannel channel = gate.open(mode, null)) {
      // Not through request, which would keep a refused verb from the gate.
      for (Object word :
          Stream.concat(Stream.of(60, call.length + 1, call.length), Stream.of(call)).toList()) {
        channel.write(word.toString());
      }
      channel.stdin().close();
      return new String(channel.stdout().readAllBytes(), UTF_8);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GATE_PROTOCOL=1         | GATE_PROTOCOL=0      | ''            | has protocol 0, and this operator needs 1; have the site replace
      mark]='path name name'  | mark]='path name'    | ''            | takes other arguments for the verb mark; have the site replace
      [jobs / update]         | [jobs / other]       | ''            | has no verb update; have the site replace
      GATE_PROTOCOL           | GATE_PROTOCOL        | --deny=submit | switched off the verb submit
      GATE_PROTOCOL           | GATE_PROTOCOL        | --deny=exec   | there is no verb exec
      """)
  void aGateThatCannotServeSaysWhy(String ours, String theirs, String options, String message)
      throws IOException {
    Gate gate = forced(Gate.text().replace(ours, theirs), options);

    assertThatThrownBy(() -> gate.open(Gate.Mode.JOBS, null)).hasMessageContaining(message);
  }

  @Test
  void anOlderGateRefusesOnlyTheVerbThatItLacks() throws IOException {
    LoginAccess login =
        new LoginAccess(
            forced(Gate.text().replace("[session / test_only]", "[session / other]"), ""));

    assertThat(new Preflight(login).readScript("~", "gate", 2)).asString().isEqualTo("#!");
    assertThatThrownBy(() -> new Preflight(login).testOnly("~", "", List.of()))
        .isInstanceOf(VerbRefused.class)
        .hasMessageContaining("has no verb test_only; have the site replace");
  }

  @Test
  void theGateItselfRefusesAVerbThatIsOff() throws IOException {
    String[] call = {"read_script", "~", "gate", "11"};

    assertThat(answer(forced(Gate.text(), ""), Gate.Mode.SESSION, call))
        .isEqualTo("ok\n#!/bin/bash");
    assertThat(answer(forced(Gate.text(), "--deny=read_script"), Gate.Mode.SESSION, call))
        .isEmpty();
  }

  @Test
  void theInitIsInstalledNowhereElse() throws IOException {
    assertThat(answer(forced(Gate.text(), ""), Gate.Mode.JOBS, "install_init", home + "/.ssh"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'', home, notes, forbidden",
    "--allow-home-uploads, home, notes, ok",
    "'', workdir, notes, ok",
    "'', workdir, .bashrc, forbidden",
    "'', workdir, gate, forbidden"
  })
  void noUploadBecomesAProgramOfTheLoginNode(
      String options, String area, String path, String verdict) throws IOException {
    Files.createSymbolicLink(
        Files.createDirectories(home.resolve("state/records/a")).resolve("workdir"), home);

    assertThat(
            answer(
                forced(Gate.text(), options),
                Gate.Mode.SESSION,
                "receive",
                home + "/state",
                "a",
                area,
                path,
                ""))
        .startsWith(verdict);
  }

  @Test
  void doctorRunsNoUploadedInit() throws IOException {
    Path init = home.resolve("init/0");
    Path program =
        Files.createDirectories(
                init.resolve(System.getProperty("os.arch").replace("amd64", "x86_64") + "/bin"))
            .resolve("slipway-init");
    Files.writeString(program, "#!/bin/sh\ntouch ~/ran\n").toFile().setExecutable(true);
    Files.writeString(
        init.resolve("SHA256SUMS"),
        DigestUtils.sha256Hex(Files.readAllBytes(program)) + "  " + program + "\n");
    String[] call = {"examine", home.toString(), init.toString()};

    assertThat(answer(forced(Gate.text(), ""), Gate.Mode.SESSION, call)).contains("\ninit 0");
    assertThat(home.resolve("ran")).doesNotExist();
    answer(forced(Gate.text(), "--installed"), Gate.Mode.SESSION, call);
    assertThat(home.resolve("ran")).exists();
  }

  /** As a gate was before verbs had revisions. */
  private static String unrevised() {
    return Gate.text().replaceAll("(?m)^ *(say forcedGate|say revisions|list_revisions$).*\n", "");
  }

  private OtherGate probed(String program) throws IOException {
    Gate gate = forced(program, "");
    Files.writeString(home.resolve("init/ARCH"), "any");
    GateNode node =
        new GateNode(
            gate,
            InitBundle.read(home.resolve("init")),
            (verbs, took) -> {},
            InstantSource.system());
    try {
      return node.probe(home + "/state").facts().otherGate();
    } finally {
      node.renew();
    }
  }

  @Test
  void aProbeFindsAGateOfAnotherReleaseAndItsLeakyVerbs() throws IOException {
    assertThat(probed(Gate.text())).isNull();
    assertThat(probed(Gate.text() + "# edited")).isEqualTo(new OtherGate(List.of()));
    assertThat(probed(unrevised())).isEqualTo(new OtherGate(List.of("part", "search")));
  }

  @Test
  void aVerbWithAKnownLeakIsUsedOnlyForLogs() throws IOException {
    Files.writeString(Files.createDirectories(home.resolve("state/jobs/a/logs")).resolve("f"), "x");
    try (GateChannel channel = forced(unrevised(), "").open(Gate.Mode.FILES, null)) {
      assertThatThrownBy(
              () ->
                  channel.request(
                      Gate.PATIENCE,
                      List.of(List.of("part", home + "/state", "a", "workdir", "f", "0", "1"))))
          .isInstanceOf(VerbRefused.class)
          .hasMessageContaining("older release, whose verb part");
      channel.request(
          Gate.PATIENCE, List.of(List.of("part", home + "/state", "a", "logs", "f", "0", "1")));
      assertThat(channel.readWord(100)).isEqualTo("ok");
    }
  }
}
