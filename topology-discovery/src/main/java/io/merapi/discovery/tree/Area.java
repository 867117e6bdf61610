package io.merapi.discovery.tree;

import io.merapi.discovery.graph.Source;

/**
 * A domain as one source has it, before it is fitted into the tree.
 *
 * @param key what tells it from others in its tier, which may wish for the same name
 */
record Area(String key, String wishedName, String tierName, Source source) {}
