package io.merapi.cli.terminal;

/** The exit codes. Scripts depend on their numbers. */
public enum Exit {
  DONE(0),
  /** The server refused, or something else went wrong. */
  FAILED(1),
  /** A flag or a file is wrong. */
  BAD_INPUT(2),
  NOT_FOUND(3),
  /** There is no cluster, it does not answer or know the user, or it lacks a CRD. */
  NO_CLUSTER(4),
  TIMED_OUT(5),
  /** The job ended in a phase that was not waited for. */
  ENDED_OTHERWISE(6),
  /** The doctor found a problem. */
  UNWELL(7),
  /** The doctor found no problem, but could not make every check. */
  UNCHECKED(8),
  /** The output's reader has left. A shell gives this code to a program that SIGPIPE ended. */
  BROKEN_PIPE(141);

  private final int code;

  Exit(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }
}
