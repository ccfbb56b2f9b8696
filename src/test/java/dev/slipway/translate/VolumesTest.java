package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.run.JobDirectory;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VolumesTest {
  private static final Sources SOURCES =
      new Sources() {
        @Override
        public Map<String, byte[]> secret(String name) {
          return Map.of("TOKEN", "hush-hush".getBytes(UTF_8));
        }

        @Override
        public Map<String, byte[]> configMap(String name) {
          return name.equals("conf") ? Map.of("a", new byte[1], "b", new byte[1]) : null;
        }
      };

  private static Map<String, byte[]> staged(String fields) {
    SlurmJobSpec spec = Manifests.job("{" + fields + "}").getSpec();
    Validation.check(spec);
    return Inputs.gather(spec, null, new JobDirectory("/state", "lab.train.0"), SOURCES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {configMap: conf, mountPath: /c}                                         | volumes/0/a volumes/0/b
      {configMap: conf, mountPath: /c, path: c}                                | env files/c/a files/c/b
      {configMap: conf, mountPath: /c, items: [{key: b, path: deep/x}]}        | volumes/0/deep/x
      {configMap: conf, mountPath: /c, optional: true, items: [{key: z, path: z}]} | ''
      {configMap: absent, mountPath: /c, optional: true}                       | ''
      """)
  void aSourceIsStagedWithTheKeysThatItNames(String source, String files) {
    assertThat(String.join(" ", staged("image: a, files: [" + source + "]").keySet()))
        .isEqualTo(files);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      command: [a], files: [{secret: s, mountPath: /s}]                              | mountPath needs an image
      image: a, files: [{secret: s, mountPath: /s, subPath: ../env}]                 | "../env" must stay inside
      image: a, files: [{secret: s, path: s, items: [{key: TOKEN, path: ../../x}]}]  | "../../x" must stay inside
      image: a, mounts: [{path: /s}], scratch: [{mountPath: /s}]                     | two of them have the mountPath /s
      script: {inline: a}, env: [{name: A, value: a, substitute: true}]              | substitute does not apply
      image: a, envFrom: [{secretRef: {name: s}}], env: [{name: URL, value: x$(TOKEN), substitute: true}], args: [$(URL)] | $(URL) would put a secret
      """)
  void aMistakeIsNamed(String fields, String message) {
    assertThatThrownBy(() -> staged(fields))
        .isInstanceOf(InvalidJob.class)
        .hasMessageContaining(message);
  }
}
