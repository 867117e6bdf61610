package io.merapi.api.flow;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Signs that a task of a running job is ready. All must be seen. */
@Model
public record Probe(
    List<HttpGet> httpGetList, List<TcpSocket> tcpSocketList, List<TaskStatus> taskStatusList) {
  public Probe {
    httpGetList = Absent.asEmpty(httpGetList);
    tcpSocketList = Absent.asEmpty(tcpSocketList);
    taskStatusList = Absent.asEmpty(taskStatusList);
  }

  /** Those of all three lists. */
  public List<Check> checks() {
    return Stream.of(taskStatusList, tcpSocketList, httpGetList)
        .<Check>flatMap(List::stream)
        .toList();
  }

  /** One sign, from the pods of one task. */
  public sealed interface Check {
    @Nullable String taskName();
  }

  /** The pods answer a request with a status from 200 to 299. */
  @Model
  public record HttpGet(
      @Size(max = 253) @Nullable String taskName,
      @Nullable String path,
      @Int32 @Min(0) @Max(65535) int port,
      @Nullable Header httpHeader)
      implements Check {}

  /** A header of the request. */
  @Model
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Header(@Required String name, @Required String value) {}

  /** The pods accept a connection. */
  @Model
  public record TcpSocket(
      @Size(max = 253) @Nullable String taskName, @Required @Int32 @Min(0) @Max(65535) int port)
      implements Check {}

  /** The pods have reached a phase. */
  @Model
  public record TaskStatus(
      @Size(max = 253) @Nullable String taskName,
      @JsonPropertyDescription("Pending, Running, or Succeeded (also written Completed).")
          @Size(max = 63)
          @Nullable String phase)
      implements Check {}
}
