package io.merapi.hub.data;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.merapi.api.data.DataSource;
import io.merapi.api.data.DataSourceClaim;
import io.merapi.api.schema.StandardCondition;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import io.merapi.translate.Marks;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Shows on claims and DataSources how they are bound, and reclaims a DataSource that says so. */
public final class DataStatuses implements Controller {
  private static final int MOST_LISTED = 100;
  private static final String SOUND = "Sound";

  private final Facilities facilities;
  private final DataSources data;
  private final Watch<DataSource> sources;
  private final Watch<DataSourceClaim> claims;
  private final WorkQueue<String> claimWork = new WorkQueue<>("data-claims", this::showClaim);
  private final WorkQueue<String> sourceWork = new WorkQueue<>("data-sources", this::showSource);

  public DataStatuses(Facilities facilities, DataSources data) {
    this.facilities = facilities;
    this.data = data;
    sources = facilities.watches().of(DataSource.class);
    claims = facilities.watches().of(DataSourceClaim.class);
    sources.listen(
        (before, after) -> sourceWork.add(Watch.key(Objects.requireNonNullElse(after, before))));
    data.onClaim(claim -> {
      claimWork.add(Watch.key(claim));
      data.sourcesLike(claim).forEach(source -> sourceWork.add(Watch.key(source)));
    });
  }

  @Override
  public void start() {
    claimWork.start(2);
    sourceWork.start(1);
  }

  @Override
  public void close() {
    claimWork.close();
    sourceWork.close();
  }

  private void showClaim(String key) {
    DataSourceClaim claim = claims.get(key).orElse(null);
    if (claim == null) {
      return;
    }
    String source = data.sourceOf(claim).map(Watch::key).orElse(null);
    StandardCondition bound =
        StandardCondition.after(
            claim.getStatus().conditions(),
            DataSourceClaim.BOUND,
            source != null,
            source == null ? "NoDataSource" : "BindingSuccessful",
            source == null ? data.describeLack(claim) : "it is bound to DataSource " + source,
            facilities.clock().instant());
    write(
        claim,
        claim.getStatus(),
        new DataSourceClaim.Status(
            source == null ? DataSourceClaim.PENDING : DataSourceClaim.BOUND,
            source,
            List.of(bound)));
  }

  private void showSource(String name) {
    DataSource source = sources.get(name).orElse(null);
    if (source == null) {
      return;
    }
    List<ObjectReference> bound =
        data.claimsLike(source).stream()
            .filter(claim -> data.sourceOf(claim).map(Watch::key).filter(name::equals).isPresent())
            .sorted(Comparator.comparing(Watch::key))
            .map(DataStatuses::referenceTo)
            .toList();
    if (bound.isEmpty() && isToBeReclaimed(source)) {
      facilities.client().resource(source).lockResourceVersion().delete();
      return;
    }
    List<StandardCondition> conditions =
        faultOf(source).stream()
            .map(fault ->
                StandardCondition.after(
                    source.getStatus().conditions(),
                    SOUND,
                    false,
                    "InvalidField",
                    fault,
                    facilities.clock().instant()))
            .toList();
    write(
        source,
        source.getStatus(),
        new DataSource.Status(
            bound.stream().limit(MOST_LISTED).toList(), bound.size(), conditions));
  }

  /** Only if its last claims were deleted, and not if they have gone over to another. */
  private boolean isToBeReclaimed(DataSource source) {
    List<ObjectReference> last = source.getStatus().claimRefs();
    return "Delete".equals(source.getSpec().reclaimPolicy())
        && !last.isEmpty()
        && last.stream()
            .allMatch(claim -> claims.get(claim.getNamespace(), claim.getName()).isEmpty());
  }

  private static Optional<String> faultOf(DataSource source) {
    return Optional.ofNullable(PreferredNodes.of(source).fault())
        .map(fault -> DataSource.PREFERRED_NODES + ": " + fault)
        .or(() ->
            Optional.ofNullable(source.getSpec().reclaimPolicy())
                .filter(policy -> !List.of("", "Retain", "Delete").contains(policy))
                .map(policy ->
                    "spec.reclaimPolicy: %s counts as Retain: it is not Retain or Delete"
                        .formatted(Marks.quote(policy))));
  }

  private static ObjectReference referenceTo(DataSourceClaim claim) {
    return new ObjectReferenceBuilder()
        .withApiVersion(claim.getApiVersion())
        .withKind(claim.getKind())
        .withNamespace(claim.getMetadata().getNamespace())
        .withName(claim.getMetadata().getName())
        .withUid(claim.getMetadata().getUid())
        .build();
  }

  private void write(HasMetadata object, Object before, Object after) {
    MergePatch<HasMetadata> patch = MergePatch.of(object).change(before, after, "status");
    if (!patch.isEmpty()) {
      Failures.unlessGone(() -> patch.ifUnchanged().applyToStatus(facilities.client()));
    }
  }
}
