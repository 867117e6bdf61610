package io.merapi.controllers.flow;

import io.merapi.api.flow.Probe;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * One probe of one pod.
 *
 * @param podUid so that no answer counts for a later pod of the same address
 * @param request null to connect and no more
 */
record Call(String podUid, InetSocketAddress address, Probe.@Nullable HttpGet request) {}
