package io.schemacache.trial;

/** How a trial ended. */
enum Verdict {
  IDENTICAL(0),
  DIFFERENT(1),
  COULD_NOT_RUN(2);

  final int exitCode;

  Verdict(int exitCode) {
    this.exitCode = exitCode;
  }
}
