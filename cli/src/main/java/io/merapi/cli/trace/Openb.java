package io.merapi.cli.trace;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The lists of nodes and pods that Alibaba has published as "openb". */
public final class Openb {
  private static final Set<String> NODE_COLUMNS =
      Set.of("sn", "cpu_milli", "memory_mib", "gpu", "model");
  private static final long SECOND = 1_000;

  private Openb() {}

  /** Empty if the file is no such table. */
  public static Optional<List<Machine>> nodesIn(Source source) {
    return Sheet.find(source, NODE_COLUMNS)
        .map(sheet -> {
          sheet.require("sn", "cpu_milli", "memory_mib", "gpu");
          Map<String, Machine> byName = new LinkedHashMap<>();
          for (Row row : sheet.rows()) {
            Machine machine = machineOf(row);
            if (machine.name().isEmpty() || byName.put(machine.name(), machine) != null) {
              throw row.fault("sn", "is blank or is given again");
            }
            if (machine.name().equalsIgnoreCase("total")) {
              throw row.fault("sn", "names a sum and no node; take that row out");
            }
          }
          return List.copyOf(byName.values());
        });
  }

  static Trace podsIn(Source source, Sheet sheet, boolean needsTimes) {
    sheet.require("cpu_milli", "memory_mib", "num_gpu", "gpu_milli");
    if (needsTimes && !sheet.has("creation_time")) {
      throw source.fault("it has no times, so it can be used only with --inflate");
    }
    if (needsTimes) {
      sheet.require("deletion_time", "scheduled_time");
    }
    Harvest harvest = new Harvest();
    for (Row row : sheet.rows()) {
      String name = row.text("name").isEmpty() ? "line-" + row.line() : row.text("name");
      Need need = needOf(row);
      if (!needsTimes) {
        harvest.add(new TraceJob(name, "", 0, 1, need, 0, 0, null));
        continue;
      }
      long created = row.known("creation_time", SECOND, Limits.TIME).orElse(-1L);
      long started = row.known("scheduled_time", SECOND, Limits.TIME).orElse(-1L);
      long deleted = row.known("deletion_time", SECOND, Limits.TIME).orElse(-1L);
      if (created < 0 || started < 0 || deleted < started) {
        harvest.leaveOut("of pods that never ran, or whose times are unknown");
      } else {
        harvest.add(new TraceJob(name, "", 0, 1, need, created, deleted - started, null));
      }
    }
    return harvest.finish(source);
  }

  private static Machine machineOf(Row row) {
    return new Machine(
        row.text("sn"),
        row.count("cpu_milli", Limits.AMOUNT),
        row.count("memory_mib", Limits.AMOUNT),
        (int) row.count("gpu", Limits.GPUS_ON_A_NODE),
        row.text("model").toUpperCase(Locale.ROOT));
  }

  private static Need needOf(Row row) {
    int gpus = (int) row.count("num_gpu", Limits.GPUS_ON_A_NODE);
    int milli = gpus == 0 ? 0 : (int) row.count("gpu_milli", Need.WHOLE_GPU);
    if (gpus > 0 && milli == 0) {
      throw row.fault("gpu_milli is 0, but num_gpu is " + gpus);
    }
    List<String> models =
        Stream.of(row.text("gpu_spec").toUpperCase(Locale.ROOT).split("\\|", -1))
            .map(String::strip)
            .filter(model -> gpus > 0 && !model.isEmpty() && !model.equals("NAN"))
            .distinct()
            .sorted()
            .toList();
    return new Need(
        row.count("cpu_milli", Limits.AMOUNT),
        row.count("memory_mib", Limits.AMOUNT),
        gpus,
        milli,
        models);
  }
}
