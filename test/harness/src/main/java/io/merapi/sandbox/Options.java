package io.merapi.sandbox;

import org.jspecify.annotations.Nullable;

/**
 * What was asked of {@code up}.
 *
 * @param schedulerConf an absolute path, or null for the chart's ConfigMap
 * @param crds an absolute path, or null for the chart's CRDs
 */
record Options(boolean empty, @Nullable String schedulerConf, @Nullable String crds) {}
