package dev.slipway.cli.kube;

import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** The Kubernetes API server, as one user sees it. Each request has a connection of its own. */
public final class ApiServer {
  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(90);
  private static final int HEAD_BYTES = 1 << 16;

  private final Kubeconfig config;
  private final URI server;
  private final Duration silenceLimit;
  private Identity identity;
  private Tls tls;
  private volatile boolean accepted;

  ApiServer(Kubeconfig config, @Nullable Duration requestTimeout) throws IOException {
    String url = config.cluster().path("server").asText().replaceFirst("/+$", "");
    this.config = config;
    this.server = URI.create(url.contains("://") ? url : "https://" + url);
    this.silenceLimit = requireNonNullElse(requestTimeout, SILENCE_LIMIT);
    this.identity = Identity.of(config);
    this.tls = new Tls(config.cluster(), identity);
  }

  /** Starts, in the background, the part of a first request that needs no arguments. */
  public static void warmUp() {
    Thread thread =
        new Thread(
            new FutureTask<>(
                () -> {
                  Tls.warmUp();
                  return true;
                }));
    thread.setDaemon(true);
    thread.start();
  }

  public String namespace() {
    return config.namespace();
  }

  /** Fetches the credentials again, since a token may not last as long as a job. */
  public void renewIdentity() throws IOException {
    identity = Identity.of(config);
    tls = new Tls(config.cluster(), identity);
  }

  /** Sends a request; a status of 300 or more is thrown. Upgrades need a header of that name. */
  Answer send(String method, String target, Map<String, String> headers, @Nullable JsonNode body)
      throws IOException {
    try {
      Answer answer = sendOnce(method, target, headers, body);
      accepted = true;
      return answer;
    } catch (PluginException e) {
      // Credentials that have worked and now do not have expired. Nothing was carried out.
      if (e.httpStatus() != HTTP_UNAUTHORIZED || !accepted) {
        throw e;
      }
      renewIdentity();
      return sendOnce(method, target, headers, body);
    }
  }

  private Answer sendOnce(
      String method, String target, Map<String, String> headers, @Nullable JsonNode body)
      throws IOException {
    Socket socket = open();
    try {
      DefaultBHttpClientConnection connection =
          new DefaultBHttpClientConnection(Http1Config.custom().setBufferSize(HEAD_BYTES).build());
      connection.bind(socket);
      ClassicHttpRequest request = request(method, target, headers, body);
      connection.sendRequestHeader(request);
      connection.sendRequestEntity(request);
      connection.flush();
      ClassicHttpResponse response = connection.receiveResponseHeader();
      if (response == null) {
        throw new IOException("the server " + server + " closed the connection without an answer");
      }
      if (response.getCode() == 101) {
        return new Answer(socket, new BufferedInputStream(socket.getInputStream()));
      }
      connection.receiveResponseEntity(response);
      InputStream content = response.getEntity().getContent();
      if (response.getCode() >= 300) {
        throw Refusals.explain(target, response, new String(content.readAllBytes(), UTF_8));
      }
      return new Answer(socket, content);
    } catch (HttpException e) {
      socket.close();
      throw new IOException(server + " does not speak HTTP: " + e.getMessage(), e);
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  private ClassicHttpRequest request(
      String method, String target, Map<String, String> headers, @Nullable JsonNode body) {
    ClassicHttpRequest request = new BasicClassicHttpRequest(method, server.getRawPath() + target);
    request.addHeader("Host", server.getRawAuthority());
    request.addHeader("User-Agent", "kubectl-slurm");
    headers.forEach(request::addHeader);
    if (!identity.authorization().isEmpty() && isSecure()) {
      request.addHeader("Authorization", identity.authorization());
    }
    config.impersonation().forEach(header -> request.addHeader(header.getKey(), header.getValue()));
    if (body != null) {
      byte[] json = Documents.writeJson(body).getBytes(UTF_8);
      request.addHeader("Content-Type", "application/json");
      request.addHeader("Content-Length", json.length);
      request.setEntity(new ByteArrayEntity(json, null));
    }
    return request;
  }

  private boolean isSecure() {
    return server.getScheme().equals("https");
  }

  private Socket open() throws IOException {
    if (server.getHost() == null) {
      throw new PluginException("the kubeconfig's server, \"" + server + "\", names no host");
    }
    String host = server.getHost().replaceAll("[\\[\\]]", "");
    int port = server.getPort() > 0 ? server.getPort() : isSecure() ? 443 : 80;
    URI proxy =
        Proxies.choose(host, config.cluster().path("proxy-url").asText(""), System.getenv());
    try {
      Socket socket = ProxyTunnel.open(host, port, proxy, tls::secureProxy);
      socket.setSoTimeout((int) Math.min(Integer.MAX_VALUE, silenceLimit.toMillis()));
      return isSecure() ? tls.secure(socket, host, port) : socket;
    } catch (IOException e) {
      String why = e instanceof UnknownHostException ? "no such host" : e.getMessage();
      throw new IOException("cannot connect to the server " + server + ": " + why, e);
    }
  }
}
