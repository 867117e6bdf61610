package io.merapi.discovery.tree;

import io.merapi.discovery.graph.Source;
import java.util.List;

/**
 * One HyperNode to be. Its lists are sorted.
 *
 * @param children the names of the lower domains in it
 * @param deadRails those of its own nodes that have lost a rail
 */
public record Domain(
    String name,
    int tier,
    String tierName,
    Source source,
    List<String> nodes,
    List<String> children,
    List<String> deadRails) {}
