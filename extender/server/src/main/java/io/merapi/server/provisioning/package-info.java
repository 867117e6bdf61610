/** Asks for nodes through Cluster Autoscaler's ProvisioningRequest API. */
@NullMarked
package io.merapi.server.provisioning;

import org.jspecify.annotations.NullMarked;
