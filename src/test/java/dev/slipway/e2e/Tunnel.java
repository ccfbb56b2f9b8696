package dev.slipway.e2e;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Joins each connection to a loopback port to the standard streams of a new process. */
public final class Tunnel {
  private Tunnel() {}

  /** Returns the port, which stays open for the life of the JVM. */
  static int open(ProcessBuilder relay) {
    try {
      ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
      relay.redirectError(ProcessBuilder.Redirect.DISCARD);
      inBackground(() -> serve(listener, relay));
      return listener.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void serve(ServerSocket listener, ProcessBuilder relay) {
    try (listener) {
      while (true) {
        Socket socket = listener.accept();
        socket.setTcpNoDelay(true);
        InputStream in = socket.getInputStream();
        OutputStream out = socket.getOutputStream();
        Process process = relay.start();
        inBackground(() -> copy(in, process.getOutputStream(), process.getOutputStream()));
        inBackground(() -> copy(process.getInputStream(), out, socket));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void copy(InputStream from, OutputStream to, Closeable afterwards) {
    byte[] buffer = new byte[1 << 16];
    try (afterwards) {
      for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
        to.write(buffer, 0, count);
        to.flush();
      }
    } catch (IOException expected) {
      // One end has gone, and closing tells the other.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "tunnel");
    thread.setDaemon(true);
    thread.start();
  }
}
