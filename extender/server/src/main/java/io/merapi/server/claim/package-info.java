/** Gives back the devices that kube-scheduler allocated to pods which were then not bound. */
@NullMarked
package io.merapi.server.claim;

import org.jspecify.annotations.NullMarked;
