package io.merapi.api.flow;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import java.util.List;

/** What has been made from a template. */
@Model
public record JobTemplateStatus(
    @JsonPropertyDescription("The jobs that were made from it and still exist.")
        List<String> jobDependsOnList) {
  public JobTemplateStatus {
    jobDependsOnList = Absent.asEmpty(jobDependsOnList);
  }
}
