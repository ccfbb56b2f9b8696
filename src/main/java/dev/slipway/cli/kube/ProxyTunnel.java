package dev.slipway.cli.kube;

import java.io.IOException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.net.URIAuthority;
import org.jspecify.annotations.Nullable;

/** A connection to a host, directly or through an http, https or socks5 proxy. */
final class ProxyTunnel {
  private static final int CONNECT_MILLIS = 30_000;

  /** Secures the connection to an https proxy. */
  interface Handshake {
    Socket secure(Socket plain, String host, int port) throws IOException;
  }

  private ProxyTunnel() {}

  static Socket open(String host, int port, @Nullable URI proxy, Handshake handshake)
      throws IOException {
    if (proxy == null) {
      return connect(Proxy.NO_PROXY, new InetSocketAddress(host, port));
    }
    boolean socks = proxy.getScheme().startsWith("socks");
    boolean secure = proxy.getScheme().equals("https");
    int proxyPort = proxy.getPort() > 0 ? proxy.getPort() : socks ? 1080 : secure ? 443 : 80;
    InetSocketAddress address = new InetSocketAddress(proxy.getHost(), proxyPort);
    if (socks) {
      logInToSocks(proxy.getUserInfo());
      return connect(
          new Proxy(Proxy.Type.SOCKS, address), InetSocketAddress.createUnresolved(host, port));
    }
    Socket plain = connect(Proxy.NO_PROXY, address);
    try {
      Socket socket = secure ? handshake.secure(plain, proxy.getHost(), proxyPort) : plain;
      askForTunnel(socket, new URIAuthority(host, port).toString(), proxy);
      return socket;
    } catch (IOException e) {
      plain.close();
      throw e;
    }
  }

  private static Socket connect(Proxy through, InetSocketAddress address) throws IOException {
    Socket socket = new Socket(through);
    try {
      socket.connect(address, CONNECT_MILLIS);
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(CONNECT_MILLIS);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** The JDK's own tunnel knows no https proxy, and by default sends no password. */
  private static void askForTunnel(Socket socket, String target, URI proxy) throws IOException {
    ClassicHttpRequest request = new BasicClassicHttpRequest("CONNECT", null, null, target);
    request.addHeader("Host", target);
    if (proxy.getUserInfo() != null) {
      request.addHeader("Proxy-Authorization", Identity.basic(proxy.getUserInfo()));
    }
    DefaultBHttpClientConnection connection = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
    try {
      connection.bind(socket);
      connection.sendRequestHeader(request);
      connection.flush();
      ClassicHttpResponse response = connection.receiveResponseHeader();
      if (response == null || response.getCode() != 200) {
        throw new IOException(
            "the proxy "
                + proxy.getHost()
                + " answered "
                + (response == null
                    ? "nothing"
                    : response.getCode() + " " + response.getReasonPhrase()));
      }
    } catch (HttpException e) {
      throw new IOException("the proxy " + proxy.getHost() + " does not speak HTTP", e);
    }
  }

  private static void logInToSocks(@Nullable String userAndPassword) {
    if (userAndPassword != null) {
      String[] parts = userAndPassword.split(":", 2);
      Authenticator.setDefault(
          new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
              return new PasswordAuthentication(
                  parts[0], (parts.length == 2 ? parts[1] : "").toCharArray());
            }
          });
    }
  }
}
