package io.merapi.kubelet;

import io.grpc.stub.StreamObserver;
import io.merapi.kubelet.wire.dra.ClaimEntry;
import io.merapi.kubelet.wire.dra.ClaimList;
import io.merapi.kubelet.wire.dra.DRAPluginGrpc;
import io.merapi.kubelet.wire.dra.DeviceEntry;
import io.merapi.kubelet.wire.dra.Preparation;
import io.merapi.kubelet.wire.dra.Preparations;
import io.merapi.kubelet.wire.dra.Release;
import io.merapi.kubelet.wire.dra.Releases;
import java.io.UncheckedIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers for each claim of a call by itself, so that a bad one fails alone. */
final class ClaimService extends DRAPluginGrpc.DRAPluginImplBase {
  private static final Logger LOG = LoggerFactory.getLogger(ClaimService.class);

  private final ClaimHandler handler;

  ClaimService(ClaimHandler handler) {
    this.handler = handler;
  }

  @Override
  public void nodePrepareResources(ClaimList request, StreamObserver<Preparations> reply) {
    Preparations.Builder answers = Preparations.newBuilder();
    request.getClaimsList().forEach(claim -> answers.putByUid(claim.getUid(), prepare(claim)));
    reply.onNext(answers.build());
    reply.onCompleted();
  }

  @Override
  public void nodeUnprepareResources(ClaimList request, StreamObserver<Releases> reply) {
    Releases.Builder answers = Releases.newBuilder();
    request.getClaimsList().forEach(claim -> answers.putByUid(claim.getUid(), unprepare(claim)));
    reply.onNext(answers.build());
    reply.onCompleted();
  }

  private Preparation prepare(ClaimEntry claim) {
    try {
      return Preparation.newBuilder()
          .addAllDevices(
              handler.prepare(reference(claim)).stream().map(ClaimService::entry).toList())
          .build();
    } catch (RuntimeException failure) {
      return Preparation.newBuilder().setError(explain("prepare", claim, failure)).build();
    }
  }

  private Release unprepare(ClaimEntry claim) {
    try {
      handler.unprepare(reference(claim));
      return Release.getDefaultInstance();
    } catch (RuntimeException failure) {
      return Release.newBuilder().setError(explain("unprepare", claim, failure)).build();
    }
  }

  private static ClaimHandler.Reference reference(ClaimEntry claim) {
    return new ClaimHandler.Reference(claim.getNamespace(), claim.getName(), claim.getUid());
  }

  private static DeviceEntry entry(ClaimHandler.Prepared device) {
    return DeviceEntry.newBuilder()
        .addRequests(device.request())
        .setPool(device.pool())
        .setName(device.device())
        .addAllCdiDevices(device.cdiDevices())
        .build();
  }

  private static String explain(String verb, ClaimEntry claim, RuntimeException failure) {
    if (failure instanceof RefusedException || failure instanceof UncheckedIOException) {
      LOG.warn("Cannot {} claim {}: {}", verb, reference(claim), failure.getMessage());
      return String.valueOf(failure.getMessage());
    }
    LOG.error("Cannot {} claim {}", verb, reference(claim), failure);
    return failure.toString();
  }
}
