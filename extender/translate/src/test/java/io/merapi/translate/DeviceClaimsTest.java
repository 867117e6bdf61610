package io.merapi.translate;

import static io.merapi.translate.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaimStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import org.junit.jupiter.api.Test;

class DeviceClaimsTest {
  private final DeviceClaims claims = new DeviceClaims();
  private final Pod user = pod("resourceClaims: [{name: gpu, resourceClaimName: cards}]");

  @Test
  void aPodWaitsWhileItsClaimDoesNotExist() {
    Storage.ClaimRef claim = DeviceClaims.namedBy(user).getFirst();
    claims.describe(claim, true);
    assertThat(claims.obstacleOf(user)).isEmpty();
    claims.describe(claim, false);
    assertThat(claims.obstacleOf(user)).hasValue("needs ResourceClaim cards, which does not exist");
  }

  @Test
  void claimsThatCannotBeWatchedAreLeftToKubeScheduler() {
    claims.assumeAllExist();
    assertThat(claims.obstacleOf(user)).isEmpty();
  }

  @Test
  void aPodWaitsUntilItsClaimIsMadeFromTheTemplate() {
    Pod pod = pod("resourceClaims: [{name: gpu, resourceClaimTemplateName: cards}]");
    assertThat(claims.obstacleOf(pod).orElseThrow()).contains("ResourceClaimTemplate cards");
    pod.setStatus(
        new PodStatusBuilder()
            .withResourceClaimStatuses(new PodResourceClaimStatus("gpu", "made"))
            .build());
    assertThat(claims.obstacleOf(pod)).isEmpty();
  }
}
