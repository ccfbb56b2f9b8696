package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.slipway.e2e.Sandbox.Result;
import dev.slipway.translate.container.ContainerRuntime;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the sandbox's registry cannot do: hand out tokens as the public ones do, and fail. The pull
 * itself is replaced, so that it can fail and race on demand.
 */
class RegistryIT {
  private static final String FIRST = "sha256:" + "1".repeat(64);
  private static final String PULL = "echo whole >\"$2/image\"";

  @TempDir Path directory;
  private HttpsServer server;
  private volatile String digest = FIRST;
  private volatile int status = 200;
  private volatile int tokenStatus = 200;
  private final AtomicInteger busyAnswers = new AtomicInteger();

  @BeforeEach
  void startRegistry() throws Exception {
    bash("""
        openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out crt
        openssl pkcs12 -export -in crt -inkey key -passout pass:p -out store
        echo '{"auths":{"x":{"auth":"dTpw"}}}' >registry-auth.json
        """)
        .ok();
    char[] password = {'p'};
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(directory.resolve("store").toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext("/v2/lab/train/manifests/2", this::serveManifest);
    server.createContext("/token", this::serveToken);
    server.start();
  }

  @AfterEach
  void stopRegistry() {
    server.stop(0);
  }

  @Test
  void aPasswordIsTradedForATokenAndARunKeepsItsFirstDigest() {
    assertThat(find("run", PULL).ok()).endsWith("whole " + FIRST);
    digest = "sha256:" + "2".repeat(64);
    assertThat(find("run", PULL).ok()).endsWith(FIRST);
    assertThat(find("next", PULL).ok()).endsWith(digest);
  }

  @Test
  void withoutThePasswordThereIsNoImageEvenIfItIsCached() throws IOException {
    find("run", PULL).ok();
    Files.delete(directory.resolve("registry-auth.json"));
    assertThat(find("next", PULL).stdout()).contains("refuses access");
  }

  @ParameterizedTest
  @CsvSource({"429, 200, HTTP 429", "521, 200, HTTP 521", "200, 503, no token at present"})
  void whileTheRegistryIsAwayATagIsNotRunFromTheCacheButItsDigestIs(
      int ofManifest, int ofToken, String why) {
    find("run", PULL).ok();
    status = ofManifest;
    tokenStatus = ofToken;
    String pinned = address() + "/lab/train@" + FIRST;

    Result result = find("next", "false");

    assertThat(result.exitCode()).isEqualTo(125);
    assertThat(result.stdout()).contains("cannot be asked", why, "set image to " + pinned);
    assertThat(find(pinned, "pinned", "false").ok()).endsWith("whole " + FIRST);
  }

  @Test
  void aBusyRegistryIsAskedAgain() {
    busyAnswers.set(3);
    assertThat(find("run", PULL).ok()).endsWith("whole " + FIRST);
  }

  @Test
  void aPullThatFailsOrIsKilledLeavesNoEntry() {
    String half = "echo half >\"$2/image\"; ";
    assertThat(find("a", half + "echo disk full; false").stdout())
        .contains("could not be pulled: disk full");
    assertThat(find("b", half + "kill -KILL $BASHPID").exitCode()).isEqualTo(125);
    assertThat(find("c", PULL).ok()).endsWith("whole " + FIRST);
  }

  @Test
  void anEntryThatAppearsDuringAPullIsLeftAlone() {
    String rival = "echo rival >\"$image_path\"; ";
    assertThat(find("run", rival + PULL).ok()).endsWith("rival " + FIRST);
  }

  private Result find(String run, String pull) {
    return find(address() + "/lab/train:2", run, pull);
  }

  private Result find(String image, String run, String pull) {
    return bash(
        """
        export CURL_CA_BUNDLE=$PWD/crt no_proxy=127.0.0.1
        image=%s state=$PWD secrets=$PWD own=$PWD/%s
        attempt=$own
        mkdir -p "$own"
        fail() { echo "$1"; exit 125; }
        %s
        pull_image() { %s; }
        prepare_runtime() { find_image .sif; echo "$(<"$image_path") $digest"; }
        prepare_container
        """
            .formatted(
                image,
                run,
                ContainerRuntime.choose("Apptainer", List.of()).orElseThrow().script(image, true),
                pull));
  }

  private Result bash(String script) {
    return Sandbox.execute(
        "", new ProcessBuilder("bash", "-c", script).directory(directory.toFile()));
  }

  private String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void serveManifest(HttpExchange exchange) throws IOException {
    if ("Bearer t0k.en".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      exchange.getResponseHeaders().add("Docker-Content-Digest", digest);
      exchange.getResponseHeaders().add("Retry-After", "1");
      exchange.sendResponseHeaders(busyAnswers.getAndDecrement() > 0 ? 429 : status, -1);
    } else {
      String challenge = "Bearer realm=\"https://%s/token\",service=\"hub\"".formatted(address());
      exchange.getResponseHeaders().add("WWW-Authenticate", challenge);
      exchange.sendResponseHeaders(401, -1);
    }
    exchange.close();
  }

  private void serveToken(HttpExchange exchange) throws IOException {
    boolean allowed =
        "Basic dTpw".equals(exchange.getRequestHeaders().getFirst("Authorization"))
            && exchange
                .getRequestURI()
                .getQuery()
                .equals("service=hub&scope=repository:lab/train:pull");
    byte[] body = (allowed ? "{\"token\": \"t0k.en\"}" : "{}").getBytes(UTF_8);
    exchange.getResponseHeaders().add("Retry-After", "1");
    exchange.sendResponseHeaders(allowed ? tokenStatus : 401, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}
