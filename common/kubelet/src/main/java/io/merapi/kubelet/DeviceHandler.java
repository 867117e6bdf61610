package io.merapi.kubelet;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What a {@link DevicePlugin} does for containers. Calls may block, and may overlap. */
public interface DeviceHandler {
  /**
   * What the kubelet adds to a container. It keeps this in its checkpoint, and adds the same at
   * every start of that container.
   *
   * @param cdiDevices as {@code vendor/class=name}
   */
  record Additions(List<String> cdiDevices, List<Mount> mounts) {}

  /** A read-only mount. */
  record Mount(Path hostPath, String containerPath) {}

  /** Called once for a container, when its pod is admitted. An exception fails the pod for good. */
  Additions allocate(Set<String> ids);

  /**
   * Called before each start of the container, except between the start of a kubelet and the
   * plugin's registration with it. After an exception the kubelet tries again.
   *
   * @throws RefusedException with words for the pod's owner
   */
  void prepare(Set<String> ids);
}
