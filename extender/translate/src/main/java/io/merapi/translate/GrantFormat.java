package io.merapi.translate;

import io.merapi.api.vgpu.Cut;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.engine.spec.CardCut;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.Grant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The engine's grants, to and from the annotation that records them. */
public final class GrantFormat {
  private GrantFormat() {}

  /** What the Binding of a pod with this grant must carry. */
  public static Map<String, String> annotationsOf(Grant grant, String node) {
    if (grant.isEmpty()) {
      return Map.of();
    }
    List<List<Share>> containers = convert(grant.containers(), GrantFormat::written);
    return Map.of(VgpuNames.GRANTS, Grants.format(containers), VgpuNames.GRANT_NODE, node);
  }

  static Grant parse(String text) {
    return new Grant(convert(Grants.parse(text), GrantFormat::read));
  }

  private static Share written(CardShare share) {
    CardCut cut = share.cut();
    return new Share(
        share.card(),
        Math.toIntExact(share.memory()),
        share.cores(),
        cut == null ? null : new Cut(cut.profile(), cut.start(), cut.size()));
  }

  private static CardShare read(Share share) {
    Cut cut = share.cut();
    return new CardShare(
        share.card(),
        share.memory(),
        share.cores(),
        cut == null ? null : new CardCut(cut.profile(), cut.start(), cut.size()));
  }

  private static <A, B> List<List<B>> convert(List<List<A>> containers, Function<A, B> each) {
    return containers.stream().map(shares -> shares.stream().map(each).toList()).toList();
  }
}
