package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;

/**
 * One request to the aggregated API, as the released plugin sends it and reads the answer. It
 * shares no name or number with the main code, so that it stays as it is when that changes.
 */
final class ReleasedPlugin implements AutoCloseable {
  static final Map<String, String> JSON = Map.of("Accept", "application/json");
  static final Map<String, String> FRAMES =
      Map.of("Accept", "application/vnd.slipway.frames, application/json");
  static final Map<String, String> UPGRADE =
      Map.of("Connection", "Upgrade", "Upgrade", "slipway.v1", "Content-Length", "0");

  private static final String JOBS =
      "/apis/subresources.slipway.dev/v1alpha1/namespaces/default/slurmjobs/";
  private static final List<String> KINDS =
      List.of("PING DATA END_OF_INPUT STDERR NOTICE RESIZE TOTAL ENTRY EXIT FAILURE".split(" "));

  private final Socket socket;
  private final ClassicHttpResponse response;
  private final InputStream body;

  record Frame(String kind, String text) {}

  ReleasedPlugin(String method, String target, Map<String, String> headers) throws IOException {
    this(method, target, headers, "");
  }

  ReleasedPlugin(String method, String target, Map<String, String> headers, String json)
      throws IOException {
    ClassicHttpRequest request = new BasicClassicHttpRequest(method, JOBS + target);
    request.addHeader("Host", "127.0.0.1");
    request.addHeader("User-Agent", "kubectl-slurm");
    headers.forEach(request::addHeader);
    if (!json.isEmpty()) {
      request.addHeader("Content-Type", "application/json");
      request.addHeader("Content-Length", json.getBytes(UTF_8).length);
      request.setEntity(new ByteArrayEntity(json.getBytes(UTF_8), null));
    }
    try {
      socket =
          SSLUtils.sslContext(Sandbox.client().getConfiguration())
              .getSocketFactory()
              .createSocket("127.0.0.1", Sandbox.forward("127.0.0.1", 6443));
      socket.setSoTimeout((int) Job.PATIENCE.toMillis());
      var connection = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
      connection.bind(socket);
      connection.sendRequestHeader(request);
      connection.sendRequestEntity(request);
      connection.flush();
      response = connection.receiveResponseHeader();
      if (response.getCode() != 101) {
        connection.receiveResponseEntity(response);
      }
    } catch (HttpException | GeneralSecurityException e) {
      throw new IOException(e);
    }
    body = response.getCode() == 101 ? socket.getInputStream() : response.getEntity().getContent();
  }

  ClassicHttpResponse response() {
    return response;
  }

  JsonNode json() throws IOException {
    return new ObjectMapper().readTree(body);
  }

  void send(String kind, String text) throws IOException {
    byte[] content = text.getBytes(UTF_8);
    ByteBuffer frame = ByteBuffer.allocate(5 + content.length);
    frame.put((byte) KINDS.indexOf(kind)).putInt(content.length).put(content);
    socket.getOutputStream().write(frame.array());
  }

  /** The next frame that is more than a sign of life. */
  Frame next() throws IOException {
    assertThat(response.getCode()).isIn(101, 200);
    DataInputStream in = new DataInputStream(body);
    int kind = in.readUnsignedByte();
    int length = in.readInt();
    assertThat(kind).as("the kind of a frame").isLessThan(KINDS.size());
    assertThat(length).as("the length of a frame").isBetween(0, 1 << 16);
    Frame frame = new Frame(KINDS.get(kind), new String(in.readNBytes(length), UTF_8));
    return List.of("PING", "NOTICE").contains(frame.kind()) ? next() : frame;
  }

  /** The frames up to the last, each as "KIND text", with data joined wherever it was cut. */
  List<String> rest() throws IOException {
    List<String> frames = new ArrayList<>();
    for (String before = ""; !List.of("EXIT", "FAILURE").contains(before); ) {
      Frame frame = next();
      boolean continues = before.equals("DATA") && frame.kind().equals("DATA");
      String start = continues ? frames.remove(frames.size() - 1) : frame.kind() + " ";
      frames.add(start + frame.text());
      before = frame.kind();
    }
    return frames;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
