package io.merapi.engine.protocol;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.List;

/** A gang to be tried out, with all the pods that it would wait with. */
public record Candidate(GroupSpec group, List<PodSpec> pods) {}
