package io.merapi.gpu.health;

import io.merapi.gpu.mig.MigException;
import io.merapi.nvml.NvmlException;
import org.slf4j.LoggerFactory;

/** Carries the outcome of work on a card from the driver's thread to the borrower's. */
interface Loan<T> {
  interface Attempt<T> {
    T make() throws NvmlException, MigException;
  }

  /** Gives what the work gave, or throws what it threw. */
  T result() throws MigException;

  static <T> Loan<T> of(String card, Attempt<T> attempt) {
    try {
      T result = attempt.make();
      return () -> result;
    } catch (NvmlException failure) {
      return failed(MigException.of(card, failure));
    } catch (MigException failure) {
      return failed(failure);
    } catch (RuntimeException failure) {
      LoggerFactory.getLogger(Loan.class).warn("Work on card {} failed", card, failure);
      return failed(new MigException("card " + card + ": " + failure, true));
    }
  }

  private static <T> Loan<T> failed(MigException failure) {
    return () -> {
      throw failure;
    };
  }
}
