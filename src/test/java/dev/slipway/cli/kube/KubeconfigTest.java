package dev.slipway.cli.kube;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class KubeconfigTest {
  @TempDir Path folder;

  @Test
  void theFirstFileWithANameWinsAndItsPathsAreItsOwn() throws IOException {
    Kubeconfig config = load(new ConnectionFlags());
    assertThat(config.cluster().get("server").asText()).isEqualTo("https://first");
    assertThat(config.namespace()).isEqualTo("team-b");
    assertThat(Identity.of(config).authorization()).isEqualTo("Bearer from-file");
  }

  @Test
  void flagsOutrankTheFiles() throws IOException {
    Kubeconfig config =
        load(CommandLine.populateCommand(new ConnectionFlags(), "--context=other", "-n", "mine"));
    assertThat(config.namespace()).isEqualTo("mine");
    assertThat(Identity.of(config).authorization()).isEqualTo("Bearer from-plugin");
  }

  @Test
  void anUnknownContextIsNeverTakenForTheCurrentOne() {
    assertThatThrownBy(
            () -> load(CommandLine.populateCommand(new ConnectionFlags(), "--context=typo")))
        .hasMessageContaining("context \"typo\" does not exist");
  }

  @ParameterizedTest
  @CsvSource({"RSA, 2048", "EC, 256", "EC, 384"})
  void keysAreReadInOpenSslsOlderFormats(String algorithm, int bits) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(bits);
    KeyPair pair = generator.generateKeyPair();
    byte[] bare =
        PrivateKeyInfo.getInstance(pair.getPrivate().getEncoded()).getPrivateKey().getOctets();
    String pem =
        "-----BEGIN %s PRIVATE KEY-----\n%s\n-----END"
            .formatted(algorithm, Base64.getMimeEncoder().encodeToString(bare));
    assertThat(PemKeys.read(pem.getBytes(US_ASCII), pair.getPublic())).isEqualTo(pair.getPrivate());
  }

  @ParameterizedTest
  @CsvSource({
    "api.example.org, '', true",
    "api.example.org, '.example.org', false",
    "api.myexample.org, example.org, true",
    "192.0.2.7, 'a,192.0.2.0/24', false",
    "localhost, '', false"
  })
  void proxiesAreUsedUnlessTheHostIsExempt(String host, String exempt, boolean proxied) {
    URI proxy =
        Proxies.choose(
            host,
            "",
            Map.of("HTTPS_PROXY", "", "https_proxy", "127.0.0.1:3128", "NO_PROXY", exempt));
    assertThat(proxy).isEqualTo(proxied ? URI.create("http://127.0.0.1:3128") : null);
  }

  private Kubeconfig load(ConnectionFlags flags) throws IOException {
    Path inner = Files.createDirectories(folder.resolve("inner"));
    Files.writeString(inner.resolve("token"), "from-file\n");
    Files.writeString(
        folder.resolve("a"), "clusters: [{name: c, cluster: {server: 'https://first'}}]");
    Files.writeString(
        inner.resolve("b"),
        """
        current-context: lab
        contexts:
          - {name: lab, context: {cluster: c, user: plain, namespace: team-b}}
          - {name: other, context: {cluster: c, user: cloud}}
        clusters: [{name: c, cluster: {server: 'https://second'}}]
        users:
          - {name: plain, user: {tokenFile: token}}
          - name: cloud
            user:
              exec:
                command: sh
                args: [-c, 'echo "$ANSWER"']
                env: [{name: ANSWER, value: '{"status": {"token": "from-plugin"}}'}]
        """);
    return Kubeconfig.load(
        flags, Map.of("KUBECONFIG", folder + "/missing:" + folder + "/a:" + inner + "/b"));
  }
}
