package io.merapi.engine.world;

import java.util.List;
import java.util.Set;

/** Cables a world with nodes of eight GPUs, and tells where gangs land. */
public record Racks(World world) {
  /** Makes the racks a, b, c and so on, with so many nodes each. */
  public void of(int... sizes) {
    for (int index = 0; index < sizes.length; index++) {
      world.rack(Character.toString('a' + index), sizes[index], "gpu=8");
    }
  }

  public void spine(String name, String... racks) {
    world.domain(name, 2, Set.of(), Set.of(racks));
  }

  /** Submits the gang and lets everything settle. Returns its {@link #racksOf racks}. */
  public List<String> place(GangDraft gang) {
    world.submit(gang);
    world.settle();
    return racksOf(gang.name());
  }

  /** The rack of each bound member, in the order of their names. */
  public List<String> racksOf(String gang) {
    return world.nodesOf(gang).stream().map(node -> node.substring(0, 1)).toList();
  }
}
