package io.merapi.api.topology;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.ObjectName;
import io.merapi.api.schema.OpenEnum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A domain's level in the network, and what it holds. */
@Model
public record HyperNodeSpec(
    @JsonPropertyDescription("The level in the network. Lower tiers have faster links.")
        @Required
        @Min(0)
        long tier,
    @JsonPropertyDescription("A name for the level, for use as a PodGroup's highestTierName.")
        @Size(max = 253)
        @Nullable String tierName,
    @JsonPropertyDescription("The nodes or lower HyperNodes in the domain.") @Size(min = 1)
        List<Member> members) {

  public HyperNodeSpec {
    members = Absent.asEmpty(members);
  }

  /** Nodes or HyperNodes that a selector picks. The type is null if it is one we do not know. */
  @Model
  public record Member(
      @Required @OpenEnum @Nullable MemberType type, @Nullable Selector selector) {}

  /** The kind of object that a member's selector picks. */
  public enum MemberType {
    @JsonProperty("Node")
    NODE,
    @JsonProperty("HyperNode")
    HYPER_NODE
  }

  /** Exactly one way to pick members. */
  @Model
  @ValidationRule(
      value = "has(self.exactMatch) || has(self.regexMatch) || has(self.labelMatch)",
      message = "a selector needs exactMatch, regexMatch or labelMatch")
  @ValidationRule(
      value =
          "(has(self.exactMatch) ? 1 : 0) + (has(self.regexMatch) ? 1 : 0)"
              + " + (has(self.labelMatch) ? 1 : 0) <= 1",
      message = "a selector takes just one of exactMatch, regexMatch and labelMatch")
  public record Selector(
      @Nullable ExactMatch exactMatch,
      @Nullable RegexMatch regexMatch,
      @Nullable LabelSelector labelMatch) {}

  /** Picks the one object of a name. */
  @Model
  public record ExactMatch(
      @Required @Size(min = 1, max = ObjectName.MAX_LENGTH) @Pattern(ObjectName.PATTERN)
          String name) {}

  /** Picks the objects whose names contain a match of an RE2 expression. */
  @Model
  public record RegexMatch(@Required @Size(min = 1) String pattern) {}
}
