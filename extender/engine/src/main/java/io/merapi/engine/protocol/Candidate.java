package io.merapi.engine.protocol;

import io.merapi.engine.spec.GroupSpec;
import java.util.List;
import io.merapi.engine.spec.PodSpec;
/** A gang to be tried out, with all the pods that it would wait with. */
public record Candidate(GroupSpec group, List<PodSpec> pods) {}
