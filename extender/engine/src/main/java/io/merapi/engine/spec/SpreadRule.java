package io.merapi.engine.spec;

/**
 * A topology spread constraint that must hold.
 *
 * @param nodes the nodes whose pods and label values count
 */
public record SpreadRule(PodTerm term, NodeRule nodes, int maxSkew, int minDomains) {}
