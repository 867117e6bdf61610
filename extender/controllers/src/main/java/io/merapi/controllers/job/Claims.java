package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobVolume;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/** The PersistentVolumeClaims of a job's volumes. */
final class Claims {
  static final String ERROR = "PVCError";

  private static final int SUFFIX_LENGTH = 12;

  private Claims() {}

  /**
   * That of each volume. One to be created gets the same name every time, so it is never created
   * twice.
   */
  static List<String> names(Job job) {
    List<JobVolume> volumes = job.getSpec().volumes();
    return IntStream.range(0, volumes.size())
        .mapToObj(index ->
            Optional.ofNullable(volumes.get(index).volumeClaimName())
                .filter(name -> !name.isEmpty())
                .orElseGet(() -> generatedName(job, index)))
        .toList();
  }

  /** The missing claims that someone else must create. */
  static List<String> awaited(Observation observed) {
    List<String> names = names(observed.job());
    return IntStream.range(0, names.size())
        .filter(index -> !isOurs(observed.job(), index, names.get(index)))
        .mapToObj(names::get)
        .filter(observed.missingClaims()::contains)
        .toList();
  }

  static List<Effect> effects(Observation observed) {
    Job job = observed.job();
    List<String> names = names(job);
    List<Effect> effects = new ArrayList<>();
    List<JobVolume> named = new ArrayList<>();
    for (int index = 0; index < names.size(); index++) {
      JobVolume volume = job.getSpec().volumes().get(index);
      String name = names.get(index);
      named.add(new JobVolume(volume.mountPath(), name, volume.volumeClaim()));
      if (observed.missingClaims().contains(name) && isOurs(job, index, name)) {
        effects.add(
            new Effect.CreateClaim(
                new PersistentVolumeClaimBuilder()
                    .withNewMetadata()
                    .withNamespace(job.getMetadata().getNamespace())
                    .withName(name)
                    .withOwnerReferences(job.asOwner())
                    .endMetadata()
                    .withSpec(volume.claimSpec())
                    .build()));
      }
    }
    if (!named.equals(job.getSpec().volumes())) {
      effects.add(new Effect.NameClaims(named));
    }
    return effects;
  }

  /** The entries of {@code controlledResources}, with one for each claim that exists. */
  static Map<String, String> recordedIn(Map<String, String> entries, Observation observed) {
    Map<String, String> result = new TreeMap<>(entries);
    names(observed.job()).stream()
        .filter(name -> !observed.missingClaims().contains(name))
        .forEach(name -> result.put("volume-pvc-" + name, name));
    return result;
  }

  private static boolean isOurs(Job job, int index, String name) {
    return job.getSpec().volumes().get(index).volumeClaim() != null
        && name.equals(generatedName(job, index));
  }

  private static String generatedName(Job job, int index) {
    String hash =
        UUID.nameUUIDFromBytes(
                (job.getMetadata().getUid() + "/" + index).getBytes(StandardCharsets.UTF_8))
            .toString();
    return job.getMetadata().getName() + "-pvc-" + hash.substring(hash.length() - SUFFIX_LENGTH);
  }
}
