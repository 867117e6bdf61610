package io.merapi.translate.selector;

/** What a selector makes of a device. */
public sealed interface Judgement {
  /** The selector has given an answer, or kube-scheduler is to give it. */
  enum Answer implements Judgement {
    MATCH,
    NO_MATCH
  }

  /** The selector is at fault, and will fail in kube-scheduler too. */
  record Failure(String cause) implements Judgement {}
}
