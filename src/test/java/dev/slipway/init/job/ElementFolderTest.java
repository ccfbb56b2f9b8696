package dev.slipway.init.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ElementFolderTest {
  @TempDir Path root;

  private String bash(String script) throws Exception {
    Process bash =
        new ProcessBuilder("bash", "-ec", script)
            .directory(root.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(bash.getInputStream().readAllBytes(), UTF_8);
    assertThat(bash.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void onlyWhatTheElementMadeOrChangedIsLeft() throws Exception {
    bash(
        """
        mkdir -p source/{lib/deep,out,data} outside; cd source; echo kept >../outside/x; echo kept >data/x
        for name in lib/deep/same edited rewritten moved target run; do echo ${name:0:1} >$name; done
        ln -s ../outside link; find . ../outside -exec touch -h -d @1000 {} +; cp -a . ../0; cd ../0
        echo E >edited; echo r >rewritten; mv moved target; chmod +x run; echo new >out/made; mkdir empty
        rm -r data; ln -s ../outside data
        """);
    ElementFolder.prune(new SharedDisk(), root + "/0", root + "/source");
    assertThat(bash("cd 0; find . -mindepth 1 -printf '%P\\n'; cat ../outside/x").lines())
        .containsExactlyInAnyOrder(
            "edited", "rewritten", "target", "run", "out", "out/made", "empty", "data", "kept");
  }
}
