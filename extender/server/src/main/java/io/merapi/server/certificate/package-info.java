/** The certificate that the replicas make, share and renew, and the API server's trust in it. */
@NullMarked
package io.merapi.server.certificate;

import org.jspecify.annotations.NullMarked;
