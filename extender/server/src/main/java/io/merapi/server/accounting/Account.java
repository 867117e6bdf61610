package io.merapi.server.accounting;

import java.util.Comparator;

/** Whose GPU time it is, and on what. The model is empty where nothing names it. */
public record Account(String queue, String namespace, String model) {
  static final Comparator<Account> ORDER =
      Comparator.comparing(Account::queue)
          .thenComparing(Account::namespace)
          .thenComparing(Account::model);
}
