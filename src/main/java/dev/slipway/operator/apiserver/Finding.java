package dev.slipway.operator.apiserver;

/** One line of {@code doctor}. Users paste these into tickets, so none may hold a secret. */
record Finding(String check, boolean ok, String detail, String fix) {
  static Finding passed(String check, String detail) {
    return new Finding(check, true, detail, "");
  }

  static Finding failed(String check, String detail, String fix) {
    return new Finding(check, false, detail, fix);
  }
}
