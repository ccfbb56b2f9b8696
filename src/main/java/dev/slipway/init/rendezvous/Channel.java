package dev.slipway.init.rendezvous;

/** A way for one line of text to get from rank 0 to every other task. */
interface Channel {
  void publish(String line, Deadline deadline);

  String fetch(Deadline deadline);
}
