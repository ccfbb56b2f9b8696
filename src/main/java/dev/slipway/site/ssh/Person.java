package dev.slipway.site.ssh;

import java.io.IOException;

/** The user at the other end of {@code kubectl slurm login}. Her key never leaves her machine. */
public interface Person {
  /** Her SSH agent's reply to a message of the agent protocol, both without their lengths. */
  byte[] askAgent(byte[] message) throws IOException;

  void show(String text) throws IOException;

  String answer(String prompt, boolean echo) throws IOException;
}
