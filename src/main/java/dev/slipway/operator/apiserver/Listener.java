package dev.slipway.operator.apiserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.HttpException;
import org.jboss.logging.Logger;

/**
 * Accepts the API server's connections, with a thread for each. Blocking streams give the copying
 * between it and a login node its back-pressure, and allow the upgrade of a POST, which RBAC's verb
 * {@code create} calls for and Vert.x refuses.
 */
final class Listener implements Closeable {
  private static final Logger LOG = Logger.getLogger(Listener.class);
  private static final int MOST_CONNECTIONS = 512;
  private static final int REQUEST_MILLIS = 10_000;
  private static final int IDLE_MILLIS = 100_000;

  interface Handler {
    void handle(Exchange exchange, String user) throws IOException;
  }

  private record Trust(ServingCertificate serving, FrontProxy proxy, SSLContext context) {
    /** Callers are the API server's front proxy, and the other replicas. */
    static Trust of(ServingCertificate serving, FrontProxy proxy)
        throws GeneralSecurityException, IOException {
      String callers = proxy.authorities().strip() + "\n" + serving.certificate();
      return new Trust(serving, proxy, serving.context(callers));
    }
  }

  private final ServerSocket server;
  private final Handler handler;
  private final Semaphore places = new Semaphore(MOST_CONNECTIONS);
  private volatile Trust trust;

  Listener(int port, ServingCertificate serving, FrontProxy proxy, Handler handler)
      throws GeneralSecurityException, IOException {
    this.handler = handler;
    this.trust = Trust.of(serving, proxy);
    this.server = new ServerSocket(port, MOST_CONNECTIONS);
    Daemons.start("accept", this::accept);
  }

  /** Takes rotated certificates for new connections. */
  void use(ServingCertificate serving, FrontProxy proxy)
      throws GeneralSecurityException, IOException {
    if (!serving.equals(trust.serving()) || !proxy.equals(trust.proxy())) {
      trust = Trust.of(serving, proxy);
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void accept() throws InterruptedException {
    while (!server.isClosed()) {
      places.acquire();
      try {
        Socket plain = server.accept();
        Daemons.start("connection", () -> serve(plain));
      } catch (IOException e) {
        places.release();
        Thread.sleep(100); // Out of descriptors, or closed.
      }
    }
  }

  private void serve(Socket plain) throws IOException {
    Trust current = trust;
    try (plain;
        SSLSocket socket =
            (SSLSocket) current.context().getSocketFactory().createSocket(plain, null, true)) {
      plain.setTcpNoDelay(true);
      socket.setSoTimeout(REQUEST_MILLIS);
      socket.setWantClientAuth(true);
      while (answer(new Exchange(socket), socket, current)) {
        // The API server closes a webhook's idle connection after 90 s, and must be the first to.
        socket.setSoTimeout(IDLE_MILLIS);
      }
    } catch (HttpException e) {
      throw new IOException(e);
    } finally {
      places.release();
    }
  }

  /** Returns whether the connection may bring another request. */
  private boolean answer(Exchange exchange, SSLSocket socket, Trust current) throws IOException {
    try {
      if (exchange.path().equals(SubmitterWebhook.PATH)) {
        SubmitterWebhook.serve(exchange);
      } else if (current.serving().isShownBy(socket)) {
        handler.handle(
            exchange, URLDecoder.decode(exchange.header(LeaderRelay.USER_HEADER), UTF_8));
      } else {
        handler.handle(exchange, current.proxy().user(socket, exchange));
      }
    } catch (IOException | RuntimeException e) {
      ApiError error = ApiError.of(e);
      if (error.reason() == ApiError.Reason.InternalError) {
        LOG.errorf(e, "%s %s failed", exchange.method(), exchange.path());
      }
      exchange.refuse(error);
    }
    return exchange.stays();
  }
}
