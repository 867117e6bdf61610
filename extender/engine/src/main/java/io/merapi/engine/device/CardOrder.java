package io.merapi.engine.device;

/** Which of the cards that would do comes first. */
public enum CardOrder {
  /**
   * The one with the least memory left, which keeps others whole for large requests. In MIG mode,
   * it is first the one where the largest profiles stay possible.
   */
  PACK,
  /** The one with the fewest sharers. */
  SPREAD,
  /**
   * The one that could take the most such containers, whatever its links. Only so do as many fit as
   * can, where each takes several cards.
   */
  ROOMIEST,
  /** The one on which a percentage or a MIG profile comes to least, whatever its links. */
  SMALLEST
}
