package dev.slipway.operator.apiserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.Subresource;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URLEncoder;
import java.util.List;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.net.WWWFormCodec;
import org.jspecify.annotations.Nullable;

/** One request and its answer, on a connection of their own. */
final class Exchange {
  private static final int LONGEST_LINE = 1 << 20;
  private static final int LONGEST_BODY = 3 << 20;
  private static final int UPLOAD_SILENCE_MILLIS = 120_000;
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  private final Socket socket;
  private final DefaultBHttpServerConnection connection;
  private final ClassicHttpRequest request;
  private final String path;
  private final List<NameValuePair> query;
  private boolean answered;
  private boolean stays;

  /** Writes an answer that takes time, and returns its exit code. */
  interface Streamer {
    int write(Outlet outlet) throws IOException, InterruptedException;
  }

  Exchange(Socket socket) throws IOException, HttpException {
    this.socket = socket;
    this.connection =
        new DefaultBHttpServerConnection(
            "https",
            Http1Config.custom().setMaxLineLength(LONGEST_LINE).setMaxHeaderCount(1000).build());
    connection.bind(socket);
    ClassicHttpRequest received = connection.receiveRequestHeader();
    if (received == null) {
      throw new EOFException("the connection brought no request");
    }
    this.request = received;
    String[] target = request.getPath().split("\\?", 2);
    this.path = target[0];
    this.query = target.length == 1 ? List.of() : WWWFormCodec.parse(target[1], UTF_8);
  }

  String method() {
    return request.getMethod();
  }

  /** The path as it was sent, with no escape undone. */
  String path() {
    return path;
  }

  String header(String name) {
    Header header = request.getFirstHeader(name);
    return header == null ? "" : header.getValue();
  }

  List<String> parameters(String name) {
    return query.stream()
        .filter(pair -> pair.getName().equals(name))
        .map(pair -> requireNonNullElse(pair.getValue(), ""))
        .toList();
  }

  @Nullable String text(String name) {
    return parameters(name).stream().findFirst().orElse(null);
  }

  @Nullable Integer number(String name) {
    String text = text(name);
    if (text != null && !text.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(name + " must be a number from 0, not \"" + text + '"');
    }
    return text == null ? null : Integer.valueOf(text);
  }

  /** Two slashes are in no path, so they stand between them. */
  List<String> paths(String name) {
    String text = text(name);
    return text == null ? List.of() : List.of(text.split("//", -1));
  }

  boolean flag(String name) {
    return "true".equals(text(name));
  }

  /** Sends the request to another replica, and then joins the two connections. */
  void passTo(Socket other, String user) throws IOException {
    try {
      byte[] body = body();
      request.removeHeaders("Transfer-Encoding");
      request.setHeader("Content-Length", body.length);
      request.setHeader(LeaderRelay.USER_HEADER, URLEncoder.encode(user, UTF_8));
      request.setEntity(new ByteArrayEntity(body, null));
      DefaultBHttpClientConnection onward = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
      onward.bind(other);
      onward.sendRequestHeader(request);
      onward.sendRequestEntity(request);
      onward.flush();
    } catch (HttpException e) {
      throw new IOException(e);
    }
    answered = true;
    socket.setSoTimeout(0);
    Daemons.start(
        "relay",
        () -> {
          try (other) {
            frames().transferTo(other.getOutputStream());
          }
        });
    other.getInputStream().transferTo(socket.getOutputStream());
  }

  /** The same as {@link #reply}, on a connection that is to bring another request. */
  void replyAndStay(Object document) throws IOException {
    stays = true;
    reply(document);
  }

  boolean stays() {
    return stays;
  }

  private byte[] body() throws IOException, HttpException {
    connection.receiveRequestEntity(request);
    HttpEntity entity = request.getEntity();
    return entity == null ? new byte[0] : entity.getContent().readNBytes(LONGEST_BODY);
  }

  <T> T body(Class<T> type) throws IOException {
    try {
      byte[] bytes = body();
      return requireNonNull(JSON.unmarshal(new String(bytes, UTF_8), type), "it is empty");
    } catch (HttpException | RuntimeException e) {
      throw new IllegalArgumentException(
          "the body is not a %s of up to 3 MiB: %s"
              .formatted(type.getSimpleName(), requireNonNullElse(e.getCause(), e).getMessage()),
          e);
    }
  }

  void reply(Object document) throws IOException {
    reply(200, document);
  }

  void succeed(String message) throws IOException {
    reply(new StatusBuilder().withStatus("Success").withCode(200).withMessage(message).build());
  }

  /** Once an answer has begun, all that is left is to cut it off. */
  void refuse(ApiError error) throws IOException {
    if (!answered) {
      reply(error.reason().code, error.status());
    }
  }

  /** Answers in frames, or with the data alone for a caller that does not ask for frames. */
  void stream(Streamer streamer) throws IOException {
    boolean framed = header("Accept").contains(Frame.MEDIA_TYPE);
    ClassicHttpResponse response = response(200);
    response.addHeader("Content-Type", framed ? Frame.MEDIA_TYPE : "text/plain");
    response.addHeader("Transfer-Encoding", "chunked");
    socket.setSoTimeout(0);
    response.setEntity(
        new EntityTemplate(-1, null, null, out -> watched(new Outlet(out, framed)).run(streamer)));
    send(response);
  }

  /** The caller has nothing more to say, so a read returns only when it has gone. */
  private Outlet watched(Outlet outlet) {
    Daemons.start(
        "hang-up",
        () -> {
          try {
            frames().transferTo(OutputStream.nullOutputStream());
          } finally {
            outlet.noteCallerGone();
          }
        });
    return outlet;
  }

  void requireUpgrade() {
    if (!header("Upgrade").equals(Frame.PROTOCOL)) {
      throw new IllegalArgumentException(
          "this is a " + Frame.PROTOCOL + " stream: use kubectl slurm");
    }
  }

  /**
   * Turns the connection into frames in both directions. The caller's are in {@link #frames}.
   * Returns false if the stream is left unfinished.
   */
  boolean upgrade(Streamer streamer) throws IOException {
    ClassicHttpResponse response = response(101);
    response.setHeader("Connection", "Upgrade");
    response.addHeader("Upgrade", Frame.PROTOCOL);
    send(response);
    // The caller speaks first, so that no frame ends up in a buffer that was meant for headers.
    Frame.read(frames());
    socket.setSoTimeout(0);
    return new Outlet(socket.getOutputStream(), true).run(streamer);
  }

  /** An upgrade in which the caller does the talking, and so may not fall silent. */
  void upload(Streamer streamer) throws IOException {
    boolean ended =
        upgrade(
            outlet -> {
              socket.setSoTimeout(UPLOAD_SILENCE_MILLIS);
              return streamer.write(outlet);
            });
    // Closing with bytes unread would reset the connection, and lose the reason for a failure.
    if (ended) {
      frames().transferTo(OutputStream.nullOutputStream());
    }
  }

  InputStream frames() throws IOException {
    return socket.getInputStream();
  }

  private void reply(int code, Object document) throws IOException {
    byte[] json = JSON.asJson(document).getBytes(UTF_8);
    ClassicHttpResponse response = response(code);
    response.addHeader("Content-Type", "application/json");
    response.addHeader("Content-Length", json.length);
    response.setEntity(new ByteArrayEntity(json, null));
    send(response);
  }

  private ClassicHttpResponse response(int code) {
    ClassicHttpResponse response = new BasicClassicHttpResponse(code);
    response.addHeader("Connection", stays ? "keep-alive" : "close");
    response.addHeader(Subresource.SERVED_BY_HEADER, Subresource.VERSION);
    return response;
  }

  private void send(ClassicHttpResponse response) throws IOException {
    answered = true;
    try {
      connection.sendResponseHeader(response);
      connection.flush();
      if (response.getEntity() != null) {
        connection.sendResponseEntity(response);
        connection.flush();
      }
    } catch (HttpException e) {
      throw new IOException(e);
    }
  }
}
