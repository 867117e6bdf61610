package io.merapi.hub.dispatch;

import io.merapi.api.hub.Room;
import io.merapi.hub.member.Inquirer;
import org.jspecify.annotations.Nullable;

/**
 * A member, as one workload's search sees it.
 *
 * @param objection why it is not even asked, or null
 */
record Candidate(String name, Room room, Inquirer inquirer, @Nullable String objection) {}
