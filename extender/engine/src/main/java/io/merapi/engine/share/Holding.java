package io.merapi.engine.share;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;

/** So much of each resource, by position: what a tenant has, would have, or has had on average. */
interface Holding {
  double of(int resource);

  static Holding in(Tally tally) {
    return tally::get;
  }

  default Holding plus(Amounts amounts, int copies) {
    return resource -> of(resource) + (double) copies * amounts.get(resource);
  }
}
