package io.merapi.dra.claim;

import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.WholeFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The prepared claims. Each has a file of its own that outlasts a reboot, and fails alone. */
public final class Checkpoint {
  private static final String ENDING = ".json";

  private final Path folder;
  private final Map<String, Claim> byUid = new ConcurrentSkipListMap<>();
  private final List<String> damage = new ArrayList<>();

  /** Reads the folder, and sets aside what cannot be read. */
  public Checkpoint(Path folder) {
    this.folder = folder;
    WholeFiles.makeFolder(folder, "rwx------");
    WholeFiles.list(folder).stream()
        .filter(file -> file.toString().endsWith(ENDING))
        .forEach(this::load);
  }

  public List<Claim> claims() {
    return List.copyOf(byUid.values());
  }

  /** A sentence for each file that was set aside. */
  public List<String> damage() {
    return List.copyOf(damage);
  }

  Optional<Claim> find(String uid) {
    return Optional.ofNullable(byUid.get(uid));
  }

  void put(Claim claim) {
    WholeFiles.write(fileOf(claim), JsonMapper.shared().writeValueAsString(claim));
    byUid.put(claim.uid(), claim);
  }

  void remove(Claim claim) {
    WholeFiles.delete(fileOf(claim));
    byUid.remove(claim.uid());
  }

  private void load(Path file) {
    try {
      // A null counts as a missing field.
      Claim claim = Documents.stored(file, Claim.class, ObjectNode::removeNulls);
      if (claim.parts().isEmpty() || !fileOf(claim).equals(file)) {
        setAside(file, "it does not describe that claim");
      } else {
        byUid.put(claim.uid(), claim);
      }
    } catch (JacksonException failure) {
      setAside(file, failure.getOriginalMessage());
    }
  }

  private void setAside(Path file, String cause) {
    Path aside = file.resolveSibling(file.getFileName() + ".damaged");
    WholeFiles.rename(file, aside);
    damage.add(
        "a damaged checkpoint is set aside as %s, and its claim read from the API server: %s"
            .formatted(aside, cause));
  }

  private Path fileOf(Claim claim) {
    return folder.resolve(claim.uid() + ENDING);
  }
}
