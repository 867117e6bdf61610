package io.merapi.cli.trace;

import java.time.Duration;
import java.util.Set;

/** Tells a trace's format by what is in it. */
public final class Traces {
  private static final Set<String> OPENB_COLUMNS = Set.of("cpu_milli", "memory_mib", "gpu_milli");

  /**
   * What a file does not say itself.
   *
   * @param timeUnit of the plain numbers in a table of jobs
   * @param gpusOnANode the most that any node has
   */
  public record Options(boolean needsTimes, Duration timeUnit, int gpusOnANode) {}

  /** The formats. */
  public enum Format {
    OPENB,
    JOBS,
    SWF
  }

  private Traces() {}

  public static Format formatOf(Source source) {
    if (Sheet.find(source, OPENB_COLUMNS).isPresent()) {
      return Format.OPENB;
    }
    boolean isNamedSwf = source.path().toString().matches("(?i).*\\.swf(\\.gz)?");
    if (!isNamedSwf && Sheet.find(source, JobTable.COLUMNS).isPresent()) {
      return Format.JOBS;
    }
    if (isNamedSwf || Swf.seemsToBe(source)) {
      return Format.SWF;
    }
    throw source.fault(
        "it is not in the Standard Workload Format, and has no header of an openb list (cpu_milli, memory_mib,"
            + " num_gpu, gpu_milli) or of a table of jobs (submit, duration, gpus)");
  }

  public static Trace read(Source source, Options options) {
    return switch (formatOf(source)) {
      case OPENB ->
          Openb.podsIn(
              source, Sheet.find(source, OPENB_COLUMNS).orElseThrow(), options.needsTimes());
      case JOBS ->
          new JobTable(Sheet.find(source, JobTable.COLUMNS).orElseThrow(), options).read(source);
      case SWF -> Swf.read(source);
    };
  }
}
